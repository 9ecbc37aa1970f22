"""A step's title, text, question and answer."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QTextCharFormat
from PySide6.QtWidgets import QLineEdit, QTextEdit

from mvlr_gui.lessons.editing.form import Form, TextBox
from mvlr_gui.study.lessons.lesson import LessonStep
from mvlr_gui.widgets.text import column, described, label

WORDS = {
    "text": "With **bold**, `code`, $mathematics$ and {figures}",
    "question": "If there is one",
    "answer": "Shown after Next",
}


class WordsForm(Form):
    writing = Signal(str)
    """The part that the cursor has moved in."""

    def __init__(self) -> None:
        super().__init__()
        self.title = described(
            QLineEdit(placeholderText="The step’s title"),
            "step_title",
            "Step title",
            "A few words, set in large type.",
        )
        self.title.textEdited.connect(lambda text: self.change(title=text))
        self.words = {name: TextBox(f"step_{name}", name.capitalize(), tip, 2) for name, tip in WORDS.items()}
        layout = column(self.title, margin=4)
        layout.setSpacing(2)
        for name, field in self.words.items():
            field.textChanged.connect(partial(self._write, name))
            field.cursorPositionChanged.connect(partial(self._follow_cursor, name))
            layout.addWidget(label(name.capitalize(), muted=True))
            layout.addWidget(field, 2 if name == "text" else 1)
        self.setLayout(layout)

    def fill(self, step: LessonStep) -> None:
        self.title.setText(step.title)
        for name, field in self.words.items():
            if field.toPlainText() != getattr(step, name):
                field.setPlainText(getattr(step, name))

    def underline(self, texts: Sequence[str], colour: str) -> None:
        style = QTextCharFormat()
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        style.setForeground(QColor(colour))
        for field in self.words.values():
            marks = []
            for text in texts:
                cursor = field.document().find(text, 0, field.document().FindFlag.FindCaseSensitively)
                while not cursor.isNull():
                    marks.append(mark := QTextEdit.ExtraSelection())
                    mark.cursor, mark.format = cursor, style
                    cursor = field.document().find(
                        text, cursor, field.document().FindFlag.FindCaseSensitively
                    )
            field.setExtraSelections(marks)

    def _write(self, name: str) -> None:
        self.change(**{name: self.words[name].toPlainText()})

    def _follow_cursor(self, name: str) -> None:
        if self.step:
            self.writing.emit(name)
