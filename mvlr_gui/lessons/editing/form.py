"""What the pages of the step's form share."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Signal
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


class TextBox(QPlainTextEdit):
    """It asks for only a few lines, so that a page of them fits a low window."""

    def __init__(self, name: str, title: str, tip: str, lines: int) -> None:
        super().__init__(placeholderText=tip, tabChangesFocus=True)
        described(self, name, title, tip)
        self._lines = lines

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self._lines * self.fontMetrics().lineSpacing() + 14)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()
