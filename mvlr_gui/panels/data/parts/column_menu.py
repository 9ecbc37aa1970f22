"""The choice of columns that the scatterplot matrix and the correlation map share."""

from collections.abc import Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton

from mvlr_gui.state.lab import Lab
from mvlr_gui.widgets.text import described, keyboard_focus_only, no_mnemonic

LONGEST_NAME = 40


class ColumnMenu(QPushButton):
    def __init__(self, lab: Lab, name: str, most: int) -> None:
        super().__init__("Columns")
        keyboard_focus_only(described(self, f"{name}_columns", "Columns", "Choose the columns on show."))
        self._lab, self._most = lab, most
        self._offered: Sequence[str] = ()
        self._shown: Sequence[str] = ()
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill)
        self._menu.triggered.connect(self._choose)
        self.setMenu(self._menu)

    def follow(self, offered: Sequence[str], shown: Sequence[str]) -> None:
        self._offered, self._shown = offered, shown
        self.setText(f"{len(shown)} of {len(offered)} columns")

    def _fill(self) -> None:
        settings, shown = self._lab.document.settings, self._shown
        self._menu.clear()
        self._add("Automatic", ())
        self._add(
            "The model’s", [name for name in (*settings.features, settings.target) if name in self._offered]
        )
        self._add("All", self._offered)
        self._menu.addSeparator()
        for name in self._offered:
            others = [each for each in shown if each != name]
            action = self._add(name[:LONGEST_NAME], others if name in shown else [name, *others])
            action.setCheckable(True)
            action.setChecked(name in shown)

    def _add(self, text: str, names: Sequence[str]) -> QAction:
        action = self._menu.addAction(no_mnemonic(text))
        action.setData(list(names))
        action.setEnabled(len(names) != 1 and len(names) <= self._most)
        return action

    def _choose(self, action: QAction) -> None:
        self._lab.document.show(data_columns=tuple(action.data()))
