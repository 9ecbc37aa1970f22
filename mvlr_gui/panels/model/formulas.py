"""Making formula features, and choosing how each is used."""

from collections.abc import Callable

from PySide6.QtWidgets import QPushButton

from engine import InputError
from mvlr_gui.panels.model.parts.baseline_row import BaselineRow
from mvlr_gui.panels.model.parts.entry_grid import ExplainedGrid
from mvlr_gui.panels.model.parts.formula_builder import FormulaBuilder
from mvlr_gui.panels.model.parts.formula_field import FormulaField
from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.data.formulas import Formula
from mvlr_gui.study.project.defaults import retargeted
from mvlr_gui.study.project.feature_edits import (
    checked_formula,
    checked_target,
    formulas_of,
    operands,
    with_formula,
    without_formula,
)
from mvlr_gui.study.project.project import Project
from mvlr_gui.study.text.numbers import format_number
from mvlr_gui.widgets.messages import NoticeList
from mvlr_gui.widgets.panel import Card
from mvlr_gui.widgets.text import LineLabel, button, row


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
        target = button(
            "As target", "formula_target", "Predict this formula, such as log(price).", self._retarget
        )
        self.builder, self.baseline = FormulaBuilder(lab.document), BaselineRow(lab)
        self.builder.made.connect(self._use)
        self.builder.begun.connect(self._begin)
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
        self.body.addLayout(row(self.field, add, target, grow=self.field))
        self.body.addWidget(self.notices)
        self.body.addWidget(self.builder)
        self.body.addWidget(self.grid, 1)
        self.body.addLayout(row(*self.uses, None))
        self.body.addWidget(self.baseline)
        self.body.addWidget(self.score)
        lab.document.changed.connect(self.invalidate)
        lab.document.changed.connect(self._clear_fault)
        lab.document.replaced.connect(self._checking.cancel)

    def _use_button(self, text: str, name: str, tip: str, use_columns: bool) -> QPushButton:
        return button(text, f"formula_{name}", tip, lambda: self._use(self._picked(), use_columns))

    def refresh(self) -> None:
        project = self.lab.document.project
        self.field.names = operands(project)
        self.builder.follow_document()
        self.baseline.follow_results()
        example = self.builder.text("product") or "width*depth"
        self.field.setPlaceholderText(f"Type a formula, such as {example}")
        self.formulas, chosen = formulas_of(project), set(project.settings.features)
        rows = [(text, "yes" if text in chosen else "no") for text in self.formulas]
        self.grid.show_list(["Formula", "In the model"], rows)
        if rows and not self.grid.currentIndex().isValid():
            self.grid.selectRow(len(rows) - 1)
        self._enable()
        exact = self.lab.results.exact if self.lab.results else None
        fit = (
            exact
            and f"The model now has R² {format_number(exact.r_squared)} and RMSE {format_number(exact.rmse)}."
        )
        self.score.setText(fit or "")

    def _picked(self) -> str:
        place = self.grid.currentIndex().row()
        return self.formulas[place] if 0 <= place < len(self.formulas) else ""

    def _enable(self) -> None:
        for pushed in self.uses:
            pushed.setEnabled(bool(self._picked()))

    def _begin(self, start: str, end: str) -> None:
        self.field.setText(start)
        place = self.field.cursorPosition()
        self.field.setText(start + end)
        self.field.setFocus()
        self.field.setSelection(place, self.field.cursorPosition() - place)

    def _retarget(self) -> None:
        document, text = self.lab.document, self.field.text()
        checked = document.project

        def apply(formula: Formula) -> None:
            if document.table is not checked.table:
                self._retarget()
                return
            document.edit(
                "Change the target", settings=retargeted(document.table, document.settings, formula.text)
            )
            self.field.clear()

        self._checking.submit(
            "Checking the formula", lambda _: checked_target(checked, text), apply, self._refuse
        )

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
            self.lab.document.show(effect=(formula.numbers or formula.columns)[0])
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
