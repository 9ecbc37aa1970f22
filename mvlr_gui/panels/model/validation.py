"""The Validation page: error on unseen rows against the degree and against λ, and a choice of each."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from engine.progress import Progress
from engine.types import Array
from mvlr_gui.panels.model.parts.calculated_plots import CalculatedPlot
from mvlr_gui.state.calculation import Calculation
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.fit.analysis import Solution
from mvlr_gui.study.model.tuning import Tuning, curve_key, folds_for, method_text, tune_degree, tune_ridge
from mvlr_gui.study.text.notation import display_name
from mvlr_gui.study.text.numbers import rounded
from mvlr_gui.widgets.fields import NumberField
from mvlr_gui.widgets.panel import Panel
from mvlr_gui.widgets.paragraph import paragraph
from mvlr_gui.widgets.plot import Dots, Line, Mark, Marker, Polygons, Rule, Segments, padded
from mvlr_gui.widgets.text import LineLabel, button, column, label, row, splitter

NAMED_WEIGHTS = 5
PLOTTED_WEIGHTS = 30


class _ErrorPlot(CalculatedPlot[Tuning]):
    """Training and validation error against one setting, with a button that takes the recommended value."""

    def __init__(self, lab: Lab, setting: str, title: str, source: Calculation[Tuning]) -> None:
        tip = (
            "RMSE on the rows fitted (training) and on rows that the fit has not seen (validation), give or "
            "take one standard error. The band reaches one standard error above the least, and the star is "
            "the simplest model in it. The dashed line is the model now."
        )
        super().__init__(lab, f"{setting}_curve", title, tip, source)
        self.setting = setting
        self.verdict = paragraph(f"{setting}_verdict")
        self.offer = button("Use it", f"use_best_{setting}", "Take the recommended value.", self._use)
        self.body.addLayout(row(self.verdict, self.offer, grow=self.verdict))

    def plot_nothing(self, why: str) -> None:
        super().plot_nothing(why)
        self.verdict.clear()
        self.offer.hide()

    def plot_errors(self, value: Tuning, x: Array, now: float) -> dict[str, Mark]:
        """`x` places the last so many of the curve's values."""
        look, curve, first = self.lab.look, value.curve, len(value.curve.values) - len(x)
        errors = {"training": curve.training[first:], "validation": curve.validation[first:]}
        low, high = (errors["validation"] + side * curve.std_errors[first:] for side in (-1, 1))
        bound = value.least_error + value.std_error
        y = padded(np.clip([*errors.values(), low, high], 0, value.ceiling), value.least_error, bound)
        is_degree = self.setting == "degree"
        titles = "degree" if is_degree else "λ", "RMSE"
        frame = self.plot.set_axes(padded(x), y, titles, log=(not is_degree, False), whole_x=is_degree)
        marks: dict[str, Mark] = {"now": Rule(now, look.muted, vertical=True)}
        if np.isfinite(bound):
            corners = np.column_stack(
                [np.repeat(frame.x, 2), [value.least_error, bound, bound, value.least_error]]
            )
            marks["within one"] = Polygons([corners], [look.runs[0]], opacity=0.15)
            ends = (np.column_stack([x, end]) for end in (low, high))
            marks["std errors"] = Segments(next(ends), next(ends), look.runs[0], 1.5 if is_degree else 1)
        colours = {"training": look.accent, "validation": look.runs[0]}
        for name, colour in colours.items():
            marks[name] = Line(points := np.column_stack([x, errors[name]]), colour)
            marks[f"{name} dots"] = Dots(points, colour, 6 if is_degree else 3)
        for place in x[curve.values[first:] == value.recommended]:
            point = np.array([place, value.error_at(value.recommended)])
            marks["recommended"] = Marker(point, look.runs[0], "star", 18)
        self.plot.set_key([(colour, name) for name, colour in colours.items()])
        is_in_use = getattr(self.lab.document.settings, self.setting) == value.recommended
        self.verdict.setText(value.verdict)
        self.offer.setText("In use" if is_in_use else "Use it")
        self.offer.setEnabled(not is_in_use)
        self.offer.show()
        return marks

    def _use(self) -> None:
        if tuning := self.source.get():
            choice: dict[str, Any] = {self.setting: tuning.recommended}
            self.lab.document.set(f"Use the recommended {self.setting}", **choice)


class _DegreePlot(_ErrorPlot):
    def plot_value(self, value: Tuning) -> None:
        self.plot.set_still(self.plot_errors(value, value.curve.values, self.lab.document.settings.degree))


def _ridge_now(lab: Lab) -> float:
    """On the log axis, where zero has no place."""
    return float(np.log10(lab.document.settings.ridge or np.nan))


class _RidgePlot(_ErrorPlot):
    def plot_value(self, value: Tuning) -> None:
        x = np.log10(value.curve.values[1:])
        self.plot.set_still(self.plot_errors(value, x, _ridge_now(self.lab)))


class _WeightsPlot(CalculatedPlot[Tuning]):
    def plot_value(self, value: Tuning) -> None:
        look, x, weights = (
            self.lab.look,
            np.log10(value.curve.values[1:]),
            value.largest_weights(PLOTTED_WEIGHTS),
        )
        y = padded(0, *(path for _, path in weights))
        self.plot.set_axes(padded(x), y, ("λ", "scaled weight"), log=(True, False))
        named = min(NAMED_WEIGHTS, self.plot.height() // (4 * self.plot.type_metrics.height()))
        marks: dict[str, Mark] = {"now": Rule(_ridge_now(self.lab), look.muted, vertical=True)}
        keys: list[tuple[str, str]] = []
        for rank, (place, path) in reversed(list(enumerate(weights))):
            name, points = value.solution.data.parameter_names[place], np.column_stack([x, path])
            if rank < named:
                marks[f"weight {name}"] = Line(points, look.run_colour(rank + 1))
                keys.insert(0, (look.run_colour(rank + 1), display_name(name)))
            else:
                marks[f"weight {name}"] = Line(points, look.muted, 1, 0.45)
        total = len(value.solution.data.term_names)
        shown = f"Top {len(weights)} of {total:,}" if total > len(weights) else ""
        self.plot.set_key([*keys, ("", shown)])
        self.plot.set_still(marks)


class ValidationPage(Panel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "validation_page")
        tip = "Split the rows into this many parts, and predict each from a fit to the others."
        self.folds = NumberField("folds", "Folds", tip, low=2, high=10**9, whole=True, empty="none")
        tip = "Keep this percentage of the rows out of the fit altogether, to judge it by."
        self.holdout = NumberField("holdout", "The hold-out", tip, low=0, high=90, empty="none")
        tip = "Decides which rows go where. The same seed gives the same split."
        self.seed = NumberField("split_seed", "Seed", tip, low=0, high=10**9, whole=True)
        change = lab.document.set
        self.folds.entered.connect(lambda folds: change("Change the folds", folds=folds or 0))
        self.holdout.entered.connect(lambda part: change("Change the hold-out", holdout=(part or 0) / 100))
        self.seed.entered.connect(lambda seed: change("Change the seed", seed=seed))
        self.method = LineLabel(muted=True)
        self.method.setObjectName("validation_method")
        fields = label("Folds"), self.folds, label("Hold out %"), self.holdout, label("Seed"), self.seed

        degrees = self._tuning("degree", "Trying each degree", tune_degree)
        ridges = self._tuning("ridge", "Trying each λ", tune_ridge)
        parts = splitter(
            Qt.Orientation.Horizontal,
            _DegreePlot(lab, "degree", "Error against degree", degrees),
            _RidgePlot(lab, "ridge", "Error against ridge λ", ridges),
            _WeightsPlot(lab, "ridge_weights", "Weights against λ", "Ridge shrinks the weights.", ridges),
        )
        parts.setSizes([3400, 3400, 3200])
        self.setLayout(column(row(*fields, self.method, grow=self.method), parts, grow=parts))
        lab.document.changed.connect(self.invalidate)

    def _tuning(
        self, setting: str, title: str, tune: Callable[[Solution, Progress], Tuning]
    ) -> Calculation[Tuning]:
        return Calculation(self, title, lambda results: (curve_key(results, setting), partial(tune, results)))

    def refresh(self) -> None:
        settings, results = self.lab.document.settings, self.lab.results
        self.folds.show_value(settings.folds or None)
        self.holdout.show_value(rounded(100 * settings.holdout, 12) or None)
        self.seed.show_value(settings.seed)
        self.folds.setPlaceholderText(str((results and folds_for(results)) or "none"))
        for field in (self.folds, self.holdout, self.seed):
            field.setFixedWidth(self.fontMetrics().horizontalAdvance("000,000") + 8)
        self.method.setText(method_text(results) if results else "")
