"""The Edit menu's table commands."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QInputDialog, QMenuBar

from mvlr_gui.actions import Menu
from mvlr_gui.study.data.table import Kind
from mvlr_gui.study.text.numbers import typed_number
from mvlr_gui.widgets.sheet.menus import add_context_menus
from mvlr_gui.window import MainWindow

KINDS: tuple[Kind, ...] = get_args(Kind)

_Keys = QKeySequence.StandardKey


def install(window: MainWindow) -> None:
    commands = _TableCommands(window)
    commands.add_clipboard()
    commands.add_rows()
    commands.add_columns()
    commands.add_codes_and_sorting()
    add_context_menus(window.table.picking, commands.actions)
    view = window.table.view
    view.rows.sectionDoubleClicked.connect(lambda: window.commands["switch_rows"].trigger())
    view.space_pressed.connect(lambda: window.commands["play"].trigger())
    window.table.changed.connect(window.commands.refresh)


class _TableCommands:
    def __init__(self, window: MainWindow) -> None:
        self.window, self.panel, self.menu = window, window.table, window.menus.edit
        self.view, self.cells = self.panel.view, self.panel.cells
        self.picking, self.editing = self.panel.picking, self.panel.editing
        self.actions: dict[str, QAction] = {}

    def add(
        self,
        name: str,
        text: str,
        run: Callable[[], object],
        enabled: Callable[[], object],
        tip: str,
        keys: Sequence[str | _Keys] = (),
        *,
        menu: Menu,
        group: int = 0,
        checked: Callable[[], object] | None = None,
    ) -> None:
        """Its keys act only while the table has the focus."""

        def can_run() -> object:
            return self.panel.isVisible() and enabled()

        def finish_and_run() -> None:
            self.view.finish_typing()
            run()

        self.actions[name] = action = self.window.commands.add(
            name,
            text,
            finish_and_run,
            menu=menu,
            group=group,
            keys=keys,
            tip=tip,
            enabled=can_run,
            checked=checked,
        )
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.window.removeAction(action)
        self.view.addAction(action)

    def is_raw(self) -> bool:
        return not self.cells.sheet.design

    def has_focus(self) -> bool:
        """The menu bar borrows it while the keyboard is in the menus."""
        focused = self.window.focusWidget()
        return self.view.isAncestorOf(focused) or isinstance(focused, QMenuBar)

    def can_paste(self) -> bool:
        return self.has_focus() and self.is_raw()

    def can_clear(self) -> bool:
        return self.has_focus() and self.has_own_cells()

    def has_own_cells(self) -> bool:
        return self.has_own_columns() and self.picking.has_rows()

    def has_own_columns(self) -> bool:
        return any(map(self.cells.sheet.editable, self.picking.places()))

    def add_clipboard(self) -> None:
        add, editing, has_rows = (
            partial(self.add, menu=self.menu, group=1),
            self.editing,
            self.picking.has_rows,
        )
        add("cut", "Cu&t", editing.cut, self.can_clear, "Copy the cells, then clear them", [_Keys.Cut])
        add("copy", "&Copy", editing.copy, has_rows, "Copy the cells with every digit", [_Keys.Copy])
        tip = "Copy the cells under a row of column names"
        add("copy_with_names", "Copy wit&h names", partial(editing.copy, named=True), has_rows, tip)
        add("paste", "&Paste", editing.paste, self.can_paste, "The table grows as needed", [_Keys.Paste])
        add("clear_cells", "C&lear", editing.clear, self.can_clear, "Empty the cells", ["Del", "Backspace"])
        tip = "Select every cell of the table"
        add(
            "select_all",
            "Select &all",
            self._select_all,
            lambda: self.cells.row_count,
            tip,
            [_Keys.SelectAll],
        )

    def _select_all(self) -> None:
        self.view.setFocus()
        self.view.selectAll()

    def add_rows(self) -> None:
        add = partial(self.add, menu=self.menu.submenu("Ro&ws", group=2))
        editing, has_rows = self.editing, self.picking.has_rows

        def can_insert() -> bool:
            return self.is_raw() and self.cells.sheet.width > 0

        tip = "Insert as many blank rows as are selected"
        for side, keys in (("above", ["Ctrl+Shift+I"]), ("below", ["Ctrl+I"])):
            insert = partial(editing.insert_rows, below=side == "below")
            add(f"insert_rows_{side}", f"Insert rows &{side}", insert, can_insert, tip, keys)
        add(
            "delete_rows",
            "&Delete rows",
            editing.delete_rows,
            has_rows,
            "Delete the selected rows",
            ["Ctrl+Del"],
        )
        tip = "A row that is switched off stays in the table, and is left out of the fit"
        add("switch_rows", "&Switch rows off or on", editing.switch_rows, has_rows, tip, ["Ctrl+K"], group=1)

        def any_is_off() -> int:
            return len(self.cells.sheet.table.switched_off)

        add("switch_all_rows_on", "Switch &every row on", editing.switch_all_on, any_is_off, tip, group=1)

    def add_columns(self) -> None:
        menu, editing = self.menu.submenu("C&olumns", group=2), self.editing
        add = partial(self.add, menu=menu)
        tip = "The model and its formulas follow the new name"
        add("rename_column", "&Rename column…", self._rename, editing.column, tip, ["Shift+F2"])
        kinds = menu.submenu("Column &kind", group=0)
        self.actions["column_kind"] = kinds.menuAction()

        def is_of(kind: Kind) -> bool:
            column = editing.column()
            return column is not None and column.kind == kind

        tip = "Cells that do not fit keep their text, and count as missing"
        for kind in KINDS:
            run, ticked = partial(editing.set_kind, kind), partial(is_of, kind)
            add(
                f"kind_{kind}", f"&{kind.title()}", run, self.has_own_columns, tip, menu=kinds, checked=ticked
            )
        for side, text in (("before", "Insert column be&fore"), ("after", "&Insert column after")):
            run = partial(editing.insert_column, after=side == "after")
            add(
                f"insert_column_{side}",
                text,
                run,
                self.is_raw,
                "Add a blank column",
                group=1,
            )
        tip = "Features and formulas that use them go too"
        add("delete_columns", "Delete colum&ns", editing.delete_columns, self.has_own_columns, tip, group=1)

    def _rename(self) -> None:
        if column := self.editing.column():
            name, is_given = QInputDialog.getText(self.window, "Rename column", "&Name:", text=column.name)
            if is_given:
                self.editing.rename(column.name, name)

    def add_codes_and_sorting(self) -> None:
        editing, sorting = self.editing, self.panel.sorting
        add = partial(self.add, menu=self.menu.submenu("&Missing codes", group=3))
        tip = "For a code such as −200 that stands for a gap"

        def has_number() -> bool:
            return editing.number() is not None

        def has_codes() -> bool:
            coded = [column for column in self.cells.sheet.table.columns if column.missing_codes]
            return bool(coded) and not set(coded).isdisjoint(editing.columns())

        def name_the_code() -> None:
            code = "this number" if (number := editing.number()) is None else typed_number(number)
            self.actions["mark_missing"].setText(f"&Mark {code} as missing in this column")
            self.actions["mark_missing_everywhere"].setText(f"Mark {code} as missing in &every column")

        for name, everywhere in (("mark_missing", False), ("mark_missing_everywhere", True)):
            add(name, "Mark as missing", partial(editing.mark_missing, everywhere), has_number, tip)
        add(
            "unmark_missing",
            "&Unmark missing codes",
            editing.unmark_missing,
            has_codes,
            "Use them as numbers again",
        )
        self.panel.changed.connect(name_the_code)

        def sort(falling: bool) -> None:
            sorting.sort(self.cells.sheet, self.view.currentIndex().column(), falling, self.cells.step)

        def has_cursor() -> bool:
            return self.view.currentIndex().isValid()

        add = partial(self.add, menu=self.menu.submenu("&Sort", group=4))
        tip = "Sorting changes the view alone: each row keeps its number"
        add("sort_rising", "Sort &ascending", partial(sort, False), has_cursor, tip)
        add("sort_falling", "Sort &descending", partial(sort, True), has_cursor, tip)
        add("sort_none", "&Original order", sorting.clear, lambda: sorting.key, tip)
