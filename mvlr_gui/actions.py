"""Actions and menus. An action's text, keys, menu and enabling stand together, where it is added."""

from bisect import bisect_right
from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

MENUS = ("&File", "&Edit", "&View", "&Run", "&Lessons", "&Help")


class Actions(QObject):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._menus = {title.replace("&", ""): window.menuBar().addMenu(title) for title in MENUS}
        self._entries: dict[str, list[tuple[int, QAction]]] = {name: [] for name in self._menus}
        self._rules: list[tuple[Callable[[bool], None], Callable[[], object]]] = []
        self.by_name: dict[str, QAction] = {}

    def __getitem__(self, name: str) -> QAction:
        return self.by_name[name]

    def add(
        self,
        name: str,
        text: str,
        run: Callable[[], object],
        *,
        menu: str = "",
        group: int = 0,
        keys: Sequence[str | QKeySequence.StandardKey] = (),
        tip: str = "",
        enabled: Callable[[], object] | None = None,
        checked: Callable[[], object] | None = None,
    ) -> QAction:
        """A menu lists its groups in rising order, with a line between them."""
        action = self.by_name[name] = QAction(text, self._window, statusTip=tip)
        action.setObjectName(name)
        action.setShortcuts([QKeySequence(key) for key in keys])
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip((tip or action.iconText()) + (f" ({key})" if key else ""))
        action.triggered.connect(lambda: self._trigger(run))
        if enabled:
            self._rules.append((action.setEnabled, enabled))
        if checked:
            action.setCheckable(True)
            self._rules.append((action.setChecked, checked))
        # On the window too, so that its keys work where it is in no menu.
        self._window.addAction(action)
        if menu:
            self.place(action, menu, group)
        return action

    def submenu(self, parent: str, title: str, group: int) -> QMenu:
        """Later actions name it as their `menu` by its title, without the &."""
        name = title.replace("&", "")
        self._menus[name], self._entries[name] = QMenu(title, self._menus[parent]), []
        self.place(self._menus[name].menuAction(), parent, group)
        return self._menus[name]

    def place(self, action: QAction, menu: str, group: int) -> None:
        entries = self._entries[menu]
        added = [action]
        if all(group != known for known, _ in entries):
            # Qt hides a line at the top of a menu.
            added.insert(0, QAction(self._menus[menu]))
            added[0].setSeparator(True)
        place = bisect_right(entries, group, key=lambda entry: entry[0])
        if place < len(entries):
            self._menus[menu].insertActions(entries[place][1], added)
        else:
            self._menus[menu].addActions(added)
        entries[place:place] = [(group, each) for each in added]

    def refresh(self) -> None:
        for apply, rule in self._rules:
            apply(bool(rule()))

    def _trigger(self, run: Callable[[], object]) -> None:
        run()
        self.refresh()
