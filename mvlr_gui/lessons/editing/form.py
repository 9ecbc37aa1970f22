"""What the pages of the step's form share."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from mvlr_gui.study.lessons.lesson import LessonStep
from mvlr_gui.widgets.text import described


class Form(QWidget):
    edited = Signal(object)
    """The step as it now is."""

    def __init__(self) -> None:
        super().__init__()
        self.step: LessonStep | None = None

    def fill(self, step: LessonStep) -> None:
        raise NotImplementedError

    def show_step(self, step: LessonStep) -> None:
        """The form's own edits come back to it, and must not move its cursor."""
        if step is not self.step:
            self.step = None
            self.fill(step)
            self.step = step

    def change(self, **changes: Any) -> None:
        if self.step:
            self.step = replace(self.step, **changes)
            self.edited.emit(self.step)


def text_box(name: str, title: str, tip: str, lines: int = 2) -> QPlainTextEdit:
    box = described(QPlainTextEdit(placeholderText=tip, tabChangesFocus=True), name, title, tip)
    box.setSizePolicy(box.sizePolicy().horizontalPolicy(), box.sizePolicy().Policy.Ignored)
    box.setMinimumHeight(lines * box.fontMetrics().lineSpacing() + 12)
    return box
