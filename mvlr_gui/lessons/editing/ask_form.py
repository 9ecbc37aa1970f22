"""The kind of answer that a step's question takes, what is expected, and its marks."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit

from mvlr_gui.lessons.editing.form import Form, TextBox
from mvlr_gui.study.lessons.ask import KINDS, USUAL_TOLERANCES, Kind
from mvlr_gui.study.lessons.lesson import LessonStep
from mvlr_gui.widgets.fields import Choice, NumberField
from mvlr_gui.widgets.text import described

PLOTS = {"contours": "Cost contours", "fit": "The fit"}
"""Those whose axes stay the same whatever is drawn on them."""
EXPECTED: dict[Kind, tuple[str, str]] = {
    "number": ("Expected", "A number or a formula, such as 100 * {weight 1}"),
    "choice": ("Right one", "Its number, counted from 1"),
    "point": ("Expected", "Two lines, across and up, such as {theta 0 at step 1}"),
    "goal": ("Conditions", "One on each line, such as {converged} and {steps} <= 30"),
}


def _lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.splitlines())))


class AskForm(Form):
    def __init__(self) -> None:
        super().__init__()
        self.kind = Choice(
            "ask_kind", "Kind of answer", "Free text is marked by hand.", KINDS.items()
        ).narrow(10)
        self.kind.chosen.connect(self._choose_kind)
        self.choices = TextBox("ask_choices", "Choices", "One on each line", 3)
        self.choices.textChanged.connect(lambda: self._ask(choices=_lines(self.choices.toPlainText())))
        self.expected = TextBox("ask_expected", "Expected", "", 3)
        self.expected.textChanged.connect(lambda: self._ask(expected=_lines(self.expected.toPlainText())))
        tip = "A share such as 5%, a number or a formula. For a point it is a distance, or else across; up."
        self.within = described(QLineEdit(placeholderText="exactly"), "ask_within", "Within", tip)
        self.within.textEdited.connect(lambda: self._ask(within=self._tolerances()))
        self.plot = Choice("ask_plot", "Plot", "Where the point is clicked.", PLOTS.items()).narrow(10)
        self.plot.chosen.connect(lambda plot: self._ask(plot=plot))
        self.marks = NumberField("ask_marks", "Marks", "What a right answer earns.", low=0, high=1000)
        self.marks.entered.connect(lambda marks: self._ask(marks=marks))
        self._rows = rows = QFormLayout(self)
        rows.setContentsMargins(4, 4, 4, 4)
        rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        rows.addRow("Kind", self.kind)
        for field in (self.choices, self.plot, self.expected, self.within, self.marks):
            rows.addRow(field.accessibleName(), field)

    def fill(self, step: LessonStep) -> None:
        ask = step.ask
        self.kind.show_value(ask.kind)
        self.choices.setPlainText("\n".join(ask.choices))
        self.expected.setPlainText("\n".join(ask.expected))
        self.within.setText("; ".join(ask.within))
        self.plot.show_value(ask.plot)
        self.marks.show_value(ask.marks)
        self._show_rows(ask.kind)

    def _show_rows(self, kind: Kind) -> None:
        title, tip = EXPECTED.get(kind, ("Expected", ""))
        self._rows.labelForField(self.expected).setProperty("text", title)
        described(self.expected, "ask_expected", title, tip).setPlaceholderText(tip)
        self._rows.setRowVisible(self.choices, kind == "choice")
        self._rows.setRowVisible(self.plot, kind == "point")
        self._rows.setRowVisible(self.expected, kind != "text")
        self._rows.setRowVisible(self.within, kind in ("number", "point"))

    def _choose_kind(self, kind: Kind) -> None:
        self._show_rows(kind)
        if self.within.text() in USUAL_TOLERANCES.values():
            self.within.setText(USUAL_TOLERANCES.get(kind, self.within.text()))
        self._ask(kind=kind, within=self._tolerances())

    def _tolerances(self) -> tuple[str, ...]:
        return _lines(self.within.text().replace(";", "\n"))

    def _ask(self, **changes: Any) -> None:
        if self.step:
            self.change(ask=replace(self.step.ask, **changes))
