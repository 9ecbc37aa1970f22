"""The field in which a formula is typed. It completes the names of columns and functions."""

from PySide6.QtCore import QEvent, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from mvlr_gui.study.data.formulas import FUNCTIONS
from mvlr_gui.study.project.feature_edits import completions
from mvlr_gui.widgets.text import described

TIP = (
    f"Columns and numbers, with + − * / ^, brackets and {', '.join(FUNCTIONS)}. log is the natural one.\n"
    'bmi>30 and smoker="yes" give 1 or 0. category(code) reads numbers as levels, and bmi*smoker gives '
    "each level a slope.\n"
    "A name with spaces or signs goes between backticks: `lot size`. Tab completes a name."
)
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class FormulaField(QLineEdit):
    def __init__(self) -> None:
        super().__init__()
        described(self, "formula", "Formula", TIP)
        self.names: list[str] = []
        self.offers = QStringListModel(self)
        self.completions = QCompleter(self.offers, self)
        self.completions.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completions.setWidget(self)
        self.completions.activated.connect(self._complete)
        if popup := self.completions.popup():
            popup.setStyleSheet("QListView { border: 1px solid palette(highlight); }")
        self._start = 0
        self.textEdited.connect(self._offer)

    def event(self, event: QEvent) -> bool:
        is_key = event.type() == QEvent.Type.KeyPress
        if (
            is_key
            and isinstance(event, QKeyEvent)
            and (popup := self.completions.popup())
            and popup.isVisible()
        ):
            chosen = popup.selectionModel().selectedIndexes()
            if event.key() == Qt.Key.Key_Tab or (event.key() in _ENTER and chosen):
                popup.hide()
                self._complete(chosen[0].data() if chosen else self.offers.stringList()[0])
                event.accept()
                return True
            if event.key() in _ENTER:
                popup.hide()
        return super().event(event)

    def _split(self) -> tuple[str, str]:
        """The text before the cursor and after it. Qt counts in UTF-16."""
        units, cursor = self.text().encode("utf-16-le"), 2 * self.cursorPosition()
        return units[:cursor].decode("utf-16-le"), units[cursor:].decode("utf-16-le")

    def _offer(self) -> None:
        self._start, offers = completions(self.names, self._split()[0])
        self.offers.setStringList(offers)
        if offers:
            self.completions.complete()
        if popup := self.completions.popup():
            popup.selectionModel().clear()
            popup.setVisible(bool(offers))

    def _complete(self, offer: str) -> None:
        before, after = self._split()
        self.setText(before[: self._start] + offer)
        cursor = self.cursorPosition()
        self.setText(self.text() + after)
        self.setCursorPosition(cursor)
