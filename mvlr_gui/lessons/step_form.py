"""The fields of one lesson step: its words, what Next does, and its controls."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QGridLayout, QLineEdit, QMenu, QPlainTextEdit, QPushButton, QWidget

from mvlr_gui.study.lessons.figures import GROUPS
from mvlr_gui.study.lessons.lesson import ACTIONS, LessonStep
from mvlr_gui.study.lessons.placeholders import placeholder
from mvlr_gui.study.project.settings import SETTINGS
from mvlr_gui.widgets.fields import Choice, switch
from mvlr_gui.widgets.text import described, keyboard_focus_only, row

WORDS = {
    "text": "What the class reads first. Write θ and h(x): they follow each reader’s notation.",
    "question": "What the class is to predict. Students get a field for their answer.",
    "answer": "Shown only after the run, or after Next.",
}


class StepForm(QWidget):
    edited = Signal(object)
    """The step as it now is."""

    def __init__(self) -> None:
        super().__init__()
        self._step: LessonStep | None = None
        self.title = described(QLineEdit(), "step_title", "Step title", "A few words, set in large type.")
        self.title.textEdited.connect(lambda text: self._change(title=text))
        self.words = {
            name: described(
                QPlainTextEdit(placeholderText=tip, tabChangesFocus=True),
                f"step_{name}",
                name.capitalize(),
                tip,
            )
            for name, tip in WORDS.items()
        }
        self._writing = self.words["text"]
        for name, field in self.words.items():
            field.setMinimumHeight(3 * self.fontMetrics().height())
            field.textChanged.connect(partial(self._write, name))
            field.cursorPositionChanged.connect(partial(self._follow_cursor, field))
        tip = "Put a figure at the cursor. It is filled in from this step’s own results."
        self.insert = keyboard_focus_only(
            described(QPushButton("Insert a figure"), "insert_figure", "Insert a figure", tip)
        )
        self.insert.setAutoDefault(False)
        self.figures = QMenu(self)
        self.figures.aboutToShow.connect(self._list_figures)
        self.insert.setMenu(self.figures)
        tip = "A run that is to be played stays hidden while the class predicts."
        self.action = Choice("step_action", "What Next does", tip, ACTIONS.items()).narrow(20)
        self.action.chosen.connect(lambda action: self._change(action=action))
        self.controls = {
            name: switch(setting.title, f"step_control_{name}", "Leave this control on show during the step.")
            for name, setting in SETTINGS.items()
            if setting.has_control
        }
        boxes = QGridLayout()
        for place, box in enumerate(self.controls.values()):
            box.clicked.connect(self._choose_controls)
            boxes.addWidget(box, *divmod(place, 3))
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Title", self.title)
        for name, field in self.words.items():
            form.addRow(name.capitalize(), field)
        form.addRow("", row(self.insert, None))
        form.addRow("On Next", self.action)
        form.addRow("Controls", boxes)

    def show_step(self, step: LessonStep | None) -> None:
        self.setEnabled(step is not None)
        if step is self._step:
            return
        self._step = None
        self.title.setText(step.title if step else "")
        for name, field in self.words.items():
            field.setPlainText(getattr(step, name, ""))
        self.action.show_value(step and step.action)
        for name, box in self.controls.items():
            box.setChecked(bool(step and name in step.controls))
        self._step, self._writing = step, self.words["text"]

    def _change(self, **changes: Any) -> None:
        if self._step:
            self._step = replace(self._step, **changes)
            self.edited.emit(self._step)

    def _write(self, name: str) -> None:
        self._change(**{name: self.words[name].toPlainText()})

    def _follow_cursor(self, field: QPlainTextEdit) -> None:
        self._writing = field

    def _choose_controls(self) -> None:
        self._change(controls=tuple(name for name, box in self.controls.items() if box.isChecked()))

    def _list_figures(self) -> None:
        self._writing = next((field for field in self.words.values() if field.hasFocus()), self._writing)
        for old in self.figures.findChildren(QMenu):
            old.deleteLater()
        self.figures.clear()
        self._fill(self.figures, 0)
        for pin in self._step.project.pins if self._step else ():
            self._fill(self.figures.addMenu(f"Of pin {pin.number}"), pin.number)

    def _fill(self, menu: QMenu, pin: int) -> None:
        for title, group in GROUPS.items():
            part = menu.addMenu(title)
            for name, figure in group.items():
                text = placeholder(name, pin)
                part.addAction(f"{figure.meaning}\t{text}", partial(self._insert, text))

    def _insert(self, text: str) -> None:
        self._writing.insertPlainText(text)
        self._writing.setFocus()
