"""A line in a dialog that says how the last thing went."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from mvlr_gui.state.lab import Lab
from mvlr_gui.study.text.messages import Level


class OutcomeLine(QLabel):
    def __init__(self, lab: Lab, name: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setObjectName(name)
        self._lab = lab
        self._level: Level | None = None
        lab.look_changed.connect(self._colour)

    def say(self, text: str, level: Level | None = None) -> None:
        self._level = level
        self.setText(text)
        self._colour()

    def complain(self, fault: object) -> None:
        self.say(str(fault), "error")

    def _colour(self) -> None:
        look = self._lab.look
        self.setStyleSheet(f"color: {look.level_colour(self._level) if self._level else look.muted}")
