"""The effect of one column, with the rest held."""

from dataclasses import replace
from functools import partial

import numpy as np

from engine.types import Array
from mvlr_gui.panels.model.parts.calculated_plots import CloudPlot, points_of
from mvlr_gui.state.calculation import Calculation
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.model.effects import LEVEL_WIDTH, Curve, Effect
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.panel import Panel
from mvlr_gui.widgets.plot import Dots, Labels, Line, Mark, Polygons, Segments, padded
from mvlr_gui.widgets.text import column

TIP = (
    "The prediction as this column changes and the others stay at their means or commonest levels, "
    "with its confidence band. A category that it is multiplied by has a curve for each level. "
    "Each dot is a row’s target, adjusted to those same values of the "
    "others: its residual added to that curve."
)
AXIS_NOTES = {"date": " (days since 1970)", "category": " (levels in order)"}
MOST_LEVELS_NAMED = 40


def _bars(x: Array, aside: float, curve: Curve, colour: str) -> tuple[Mark, Mark]:
    low, high = (np.column_stack([x + aside, curve.predicted + side * curve.margin]) for side in (-1, 1))
    left, right = (np.column_stack([x + side * LEVEL_WIDTH, curve.predicted]) for side in (-1, 1))
    return Segments(low, high, colour, 2), Segments(left, right, colour, 2.5)


def _band_and_line(x: Array, curve: Curve, colour: str) -> tuple[Mark, Mark]:
    known = np.isfinite(curve.margin)
    low, high = (np.column_stack([x, curve.predicted + side * curve.margin])[known] for side in (-1, 1))
    band = Polygons([np.vstack([low, high[::-1]])], [colour], opacity=0.2)
    return band, Line(np.column_stack([x, curve.predicted]), colour, 2.5)


class _EffectPlot(CloudPlot[Effect]):
    def __init__(self, lab: Lab, source: Calculation[Effect]) -> None:
        super().__init__(lab, "effect", "Effect of", TIP, source)
        self.choice = Choice("effect_column", "Column", TIP).narrow(8)
        self.choice.chosen.connect(lambda name: lab.document.show(effect=name))
        self.header.insertWidget(1, self.choice, 2)

    def plot_value(self, value: Effect) -> None:
        look, data, varied = self.lab.look, value.solution.data, value.extent.column
        self.choice.offer((each.name, each.name) for each in data.encoding.inputs)
        self.choice.show_value(varied.name)
        x, levels, dots = value.x, value.extent.levels, points_of(value.cloud.plotted)
        title = varied.name + AXIS_NOTES.get(varied.kind, "")
        heights = padded(*(curve.predicted for curve in value.curves), dots[:, 1], margin=0.1)
        frame = self.plot.set_axes(
            padded(x, dots[:, 0]), heights, (title, value.quantity), whole_x=bool(levels)
        )
        marks: dict[str, Mark] = {}
        groups = list(zip(look.runs, value.curves, strict=False))
        if len(groups) > 1:
            plain = Dots.of_rows(dots, "")
            plain = replace(plain, opacity=plain.opacity / 2)  # Or they would hide the curve of their colour.
            marks["rows"] = replace(plain, points=dots[:0], colour=look.accent)
            for colour, curve in groups:
                marks[f"rows {curve.group}"] = replace(plain, points=dots[curve.rows], colour=colour)
        for place, (colour, curve) in enumerate(groups):
            # Side by side, or the bars of a level would hide each other.
            aside = LEVEL_WIDTH * ((2 * place + 1) / len(groups) - 1)
            band, line = _bars(x, aside, curve, colour) if levels else _band_and_line(x, curve, colour)
            marks |= {f"band {curve.group}".strip(): band, f"curve {curve.group}".strip(): line}
        if levels:
            feet = np.column_stack([x, np.full(len(x), frame.y[0])])[:MOST_LEVELS_NAMED]
            marks["levels"] = Labels(feet, levels[:MOST_LEVELS_NAMED], look.text)
        key = [(colour, curve.group) for colour, curve in groups] if len(groups) > 1 else []
        if value.holds_others and value.is_arbitrary:
            key += [("", "Redundant features:"), ("", "the data cannot decide this curve")]
        elif value.holds_others and len(groups) == 1:
            key.append(("", "Dots and curve: as if the rest were typical"))
        self.show_clouds(value.cloud, marks, key=key)


class EffectPanel(Panel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "effect_panel")
        effect = Calculation(
            self,
            "Tracing the effect",
            lambda results: (
                (results.exact, results.settings.confidence, lab.view.effect),
                partial(Effect.of, results, lab.view.effect),
            ),
        )
        self.setLayout(column(_EffectPlot(lab, effect)))
