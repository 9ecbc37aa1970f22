"""Fit by hand: a slider for each parameter. Where the user leaves them is where descent starts."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QSizePolicy

from mvlr_gui.state.lab import Lab
from mvlr_gui.study.descent.units import hand_reach, in_original_units, in_scaled_units, is_scaled
from mvlr_gui.study.fit.analysis import FIRST_FEW
from mvlr_gui.study.text.numbers import format_number, rounded
from mvlr_gui.widgets.fields import NumberField
from mvlr_gui.widgets.panel import Card
from mvlr_gui.widgets.sliders import Slider
from mvlr_gui.widgets.text import LineLabel, Scroller, button, column, holding, label, row

TIP = "Set this parameter, in the data’s original units, as in the equation. Descent then starts from here."


class HandPanel(Card):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "hand", "Fit by hand")
        self.rows: list[tuple[LineLabel, Slider, NumberField]] = []
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(2)
        self._grid.setColumnStretch(0, 3)
        self._grid.setColumnStretch(1, 2)
        self._reach = np.empty(0)
        self.cost = label(wrap=True, heading=True)
        self.cost.setObjectName("hand_cost")
        self.go = button(
            "Let descent go on", "hand_go", "Play descent from these parameters.", lab.playhead.play
        )
        self.units = label("In original units, as in the equation.", wrap=True, muted=True)
        self.body.addWidget(self.units)
        self.body.addWidget(Scroller().hold(holding(column(self._grid, None, margin=2))), 1)
        self.body.addLayout(row(self.cost, self.go, grow=self.cost))

    def refresh(self) -> None:
        results = self.lab.results
        count = min(results.problem.size, FIRST_FEW) if results else 0
        while len(self.rows) < count:
            self._add_row(len(self.rows))
        for j, widgets in enumerate(self.rows):
            for widget in widgets:
                widget.setVisible(j < count)
                if results and j < count:
                    widget.setAccessibleName(results.label(j, self.lab.notation))
                    # A term that never varies can take no weight.
                    widget.setEnabled(
                        j < results.problem.intercept
                        or not results.problem.constant[j - results.problem.intercept]
                    )
        self._reach = hand_reach(results) if results else np.empty(0)
        self.go.setEnabled(bool(results and results.run.steps))
        self.go.setVisible("descent" not in self.lab.hidden)
        self.units.setVisible(bool(results and is_scaled(results.problem)))

    def advance(self) -> None:
        if results := self.lab.results:
            gaps = results.problem.original(self.lab.theta_of(results)) - results.exact.model.parameters
            for (_, slider, _), place in zip(
                self.rows, np.clip(0.5 + gaps / self._reach / 2, 0, 1), strict=False
            ):
                slider.show_place(place)

    def show_step(self) -> None:
        if not (results := self.lab.results):
            self.cost.clear()
            return
        step = self.lab.step_of(results)
        problem, theta = results.problem, results.run.theta_at(step)
        for (name, _, field), value, scaled in zip(
            self.rows, in_original_units(problem, theta), theta, strict=False
        ):
            field.show_value(rounded(value, 6))
            aside = f"  ·  scaled, it is {format_number(scaled)}" if is_scaled(problem) else ""
            name.setText(field.accessibleName() + aside)
        cost, least = format_number(results.run.costs[step]), format_number(results.exact.cost)
        self.cost.setText(
            f"J = {cost}." if "optimum" in self.lab.hidden else f"J = {cost}.\nThe best is {least}."
        )

    def _add_row(self, j: int) -> None:
        name, slider, field = (
            LineLabel(),
            Slider(self.lab, f"hand_slider_{j}", "", TIP),
            NumberField(f"hand_{j}", "", TIP),
        )
        field.setMaximumWidth(round(1.25 * field.sizeHint().width()))
        field.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        slider.slid.connect(partial(self._slide, j))
        slider.sliderReleased.connect(self.lab.document.end_gesture)
        field.entered.connect(partial(self._set, j))
        self._grid.addWidget(name, 2 * j, 0, 1, 2)
        self._grid.addWidget(slider, 2 * j + 1, 0)
        self._grid.addWidget(field, 2 * j + 1, 1)
        self.rows.append((name, slider, field))

    def _slide(self, j: int, place: float) -> None:
        if results := self.lab.results:
            value = results.exact.model.parameters[j] + (2 * place - 1) * self._reach[j]
            self._set(j, rounded(value, 4), merge=True)

    def _set(self, j: int, value: float, merge: bool = False) -> None:
        results, document = self.lab.results, self.lab.document
        if not results or results.settings.surface_key != document.settings.surface_key:
            return
        # At step 0 the document's start is newer than the results, which may still be on their way.
        chosen = document.settings.start if self.lab.playhead.position == 0 else None
        problem = results.problem
        theta = np.array(chosen) if chosen and len(chosen) == problem.size else self.lab.theta_of(results)
        parameters = in_original_units(problem, theta)
        parameters[j] = value
        self.lab.playhead.seek(0)
        document.set(
            "Fit by hand",
            merge=merge,
            start=tuple(in_scaled_units(problem, parameters).tolist()),
            alpha_changes=(),
        )
