"""The common formulas, made with a click from one or two operands."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from mvlr_gui.state.document import Document
from mvlr_gui.study.project.feature_edits import (
    COMMON_FORMULAS,
    common_formula,
    comparison_to_finish,
    formulas_of,
    operands,
)
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.text import button, label, row

_ROWS = (("square", "root", "log", "inverse"), ("product", "ratio"))


class FormulaBuilder(QWidget):
    made = Signal(str)
    begun = Signal(str, str)
    """The start of a formula, and an end that the user may type over."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.a, self.b = (
            Choice(
                f"formula_{name}", f"Operand {name}", f"The column or formula {name} of the buttons."
            ).narrow(4)
            for name in "ab"
        )
        self.common = {
            name: button(
                text, f"formula_{name}", f"Add {pattern.format(a='a', b='b')}.", partial(self._make, name)
            )
            for name, (text, pattern) in COMMON_FORMULAS.items()
        }
        tip = "Begin a feature that is 1 above a threshold or at a level, and 0 elsewhere."
        self.compare = button("Compare a…", "formula_compare", tip, self._begin)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        for line, (words, choice) in enumerate((("Or from a =", self.a), ("and b =", self.b))):
            for place, part in enumerate((label(words), choice, *map(self.common.__getitem__, _ROWS[line]))):
                grid.addWidget(part, line, place)
            choice.chosen.connect(self._enable)
        grid.addLayout(row(None, self.compare, self.common["category"]), 2, 0, 1, -1)

    def follow_document(self) -> None:
        project = self.document.project
        names = [*operands(project), *formulas_of(project)]
        usual = list(
            dict.fromkeys([*(name for name in project.settings.features[:20] if name in names), *names])
        )
        for place, choice in enumerate((self.a, self.b)):
            kept = choice.currentText()
            choice.offer((name, name) for name in names)
            choice.show_value(kept if kept in names else next(iter(usual[place:]), None))
        for name in (*_ROWS[0], *_ROWS[1]):
            self.common[name].setFixedWidth(self.fontMetrics().horizontalAdvance("log a") + 16)
        self._enable()

    def text(self, name: str) -> str:
        return common_formula(self.document.table, name, self.a.currentText(), self.b.currentText())

    def _enable(self) -> None:
        for name, pushed in self.common.items():
            pushed.setEnabled(bool(self.text(name)))
        self.compare.setEnabled(self.a.currentText() in self.document.table.by_name)

    def _make(self, name: str) -> None:
        self.made.emit(self.text(name))

    def _begin(self) -> None:
        self.begun.emit(*comparison_to_finish(self.document.table, self.a.currentText()))
