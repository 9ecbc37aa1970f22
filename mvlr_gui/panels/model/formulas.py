"""Making formula features, and choosing how each is used."""

from collections.abc import Callable

from PySide6.QtWidgets import QGridLayout, QPushButton

from engine import InputError
from mvlr_gui.panels.model.parts.entry_grid import ExplainedGrid
from mvlr_gui.panels.model.parts.formula_field import FormulaField
from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.data.formulas import Formula
from mvlr_gui.study.project.feature_edits import (
    COMMON_FORMULAS,
    checked_formula,
    columns_needed,
    common_formula,
    formulas_of,
    operands,
    with_formula,
    without_formula,
)
from mvlr_gui.study.project.project import Project
from mvlr_gui.study.text.numbers import format_number
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.messages import NoticeList
from mvlr_gui.widgets.panel import Card
from mvlr_gui.widgets.text import LineLabel, button, label, row


class FormulasCard(Card):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "formulas", "Formula features")
        self._checking = lab.jobs.lane()
        self.formulas: list[str] = []
        self.field, self.notices = FormulaField(), NoticeList(lab)
        self.field.returnPressed.connect(self._add_typed)
        self.field.textEdited.connect(self._clear_fault)
        add = button(
            "Add", "formula_add", "Check the formula, and add it to the model (Enter).", self._add_typed
        )
        self.a, self.b = (
            Choice(f"formula_{name}", f"Column {name}", f"The column {name} of the buttons.").narrow(4)
            for name in "ab"
        )
        self.common = {name: self._common_button(name) for name in COMMON_FORMULAS}
        self.grid = ExplainedGrid("formula_grid", "Formulas", {}, words=(0, 1))
        self.grid.picked.connect(self._enable)
        self.uses = [
            self._use_button("Instead of its columns", "instead", "Use it, and untick its columns.", False),
            self._use_button("Beside them", "beside", "Use it, and tick its columns too.", True),
            button("Remove", "formula_remove", "Take it out of the model and off the list.", self._remove),
        ]
        self.score = LineLabel(muted=True)
        self.score.setObjectName("formula_score")
        self.body.setSpacing(4)
        self.body.addLayout(row(self.field, add, grow=self.field))
        self.body.addWidget(self.notices)
        self.body.addLayout(self._shortcuts())
        self.body.addWidget(self.grid, 1)
        self.body.addLayout(row(*self.uses, None))
        self.body.addWidget(self.score)
        lab.document.changed.connect(self.invalidate)
        lab.document.changed.connect(self._clear_fault)
        lab.document.replaced.connect(self._checking.cancel)

    def _shortcuts(self) -> QGridLayout:
        """A row for the formulas of one column, and a row for those of two."""
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        for line, (words, choice) in enumerate((("Or from a =", self.a), ("and b =", self.b))):
            buttons = [pushed for name, pushed in self.common.items() if columns_needed(name) == line + 1]
            for place, part in enumerate((label(words), choice, *buttons)):
                grid.addWidget(part, line, place)
        return grid

    def _common_button(self, name: str) -> QPushButton:
        def add() -> None:
            self._use(common_formula(name, self.a.currentText(), self.b.currentText()))

        return button(
            COMMON_FORMULAS[name][0], f"formula_{name}", f"Add {common_formula(name, 'a', 'b')}.", add
        )

    def _use_button(self, text: str, name: str, tip: str, use_columns: bool) -> QPushButton:
        return button(text, f"formula_{name}", tip, lambda: self._use(self._picked(), use_columns))

    def refresh(self) -> None:
        project = self.lab.document.project
        names = self.field.names = operands(project)
        usual = list(
            dict.fromkeys([*(name for name in project.settings.features[:20] if name in names), *names])
        )
        for place, choice in enumerate((self.a, self.b)):
            kept = choice.currentText()
            choice.offer((name, name) for name in names)
            choice.show_value(kept if kept in names else next(iter(usual[place:]), None))
        for name, pushed in self.common.items():
            pushed.setFixedWidth(self.fontMetrics().horizontalAdvance("log a") + 16)
            pushed.setEnabled(len(names) >= columns_needed(name))
        example = common_formula("product", *usual[:2]) if len(names) > 1 else "width*depth"
        self.field.setPlaceholderText(f"Type a formula, such as {example}")
        self.formulas, chosen = formulas_of(project), set(project.settings.features)
        rows = [(text, "yes" if text in chosen else "no") for text in self.formulas]
        self.grid.show_list(["Formula", "In the model"], rows)
        if rows and not self.grid.currentIndex().isValid():
            self.grid.selectRow(len(rows) - 1)
        self._enable()
        exact = self.lab.results.exact if self.lab.results else None
        score = exact and f"The model now has RMSE {format_number(exact.rmse)} on the rows that it fits."
        self.score.setText(score or "")

    def _picked(self) -> str:
        place = self.grid.currentIndex().row()
        return self.formulas[place] if 0 <= place < len(self.formulas) else ""

    def _enable(self) -> None:
        for pushed in self.uses:
            pushed.setEnabled(bool(self._picked()))

    def _add_typed(self) -> None:
        self._use(self.field.text(), then=self.field.clear)

    def _use(
        self, text: str, use_columns: bool | None = None, then: Callable[[], None] | None = None
    ) -> None:
        checked = self.lab.document.project

        def apply(formula: Formula) -> None:
            project = self.lab.document.project
            if (project.table, project.settings) != (checked.table, checked.settings):
                self._use(text, use_columns, then)
                return
            self._become(f"Use the formula {formula.text}", with_formula(project, formula, use_columns))
            self._clear_fault()
            if formula.text in self.formulas:
                self.grid.selectRow(self.formulas.index(formula.text))
            self.lab.document.show(effect=formula.columns[0])
            if then:
                then()

        self._checking.submit(
            "Checking the formula", lambda _: checked_formula(checked, text), apply, self._refuse
        )

    def _remove(self) -> None:
        text = self._picked()
        self._become(f"Remove the formula {text}", without_formula(self.lab.document.project, text))

    def _become(self, undo_label: str, project: Project) -> None:
        self.lab.document.edit(undo_label, formulas=project.formulas, settings=project.settings)

    def _refuse(self, error: InputError) -> None:
        self.notices.show_notices([Notice(str(error))])

    def _clear_fault(self) -> None:
        self.notices.show_notices([])
