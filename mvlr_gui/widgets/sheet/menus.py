"""The context menus of the table's cells, row numbers and headings."""

from collections.abc import Mapping

from PySide6.QtCore import QItemSelectionModel, QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from mvlr_gui.widgets.sheet.picking import Picking

CLIPBOARD = ("cut", "copy", "copy_with_names", "paste", "clear_cells")
ROWS = ("insert_rows_above", "insert_rows_below", "delete_rows", "switch_rows")
COLUMNS = ("rename_column", "column_kind", "insert_column_before", "insert_column_after", "delete_columns")
CODES = ("mark_missing", "mark_missing_everywhere", "unmark_missing")
SORTING = ("sort_rising", "sort_falling", "sort_none")


def add_context_menus(picking: Picking, actions: Mapping[str, QAction]) -> None:
    """A right click outside the selection moves it first."""
    view, cells, selection = picking.view, picking.cells, picking.view.selectionModel()

    def menu_of(name: str, *groups: tuple[str, ...]) -> QMenu:
        menu = QMenu(view)
        menu.setObjectName(f"{name}_menu")
        for group in groups:
            menu.addSeparator()
            menu.addActions([actions[action] for action in group])
        return menu

    for_cells = menu_of("cells", CLIPBOARD, ROWS, COLUMNS, CODES)
    for_rows = menu_of("rows", CLIPBOARD, (*ROWS, "switch_all_rows_on"))
    for_columns = menu_of("columns", SORTING, COLUMNS, CODES[2:])

    def pop_up(menu: QMenu, widget: QWidget, point: QPoint) -> None:
        view.setFocus()
        menu.popup(widget.mapToGlobal(point))

    def move_cursor(line: int, place: int, within_selection: bool) -> None:
        if within_selection:
            selection.setCurrentIndex(cells.index(line, place), QItemSelectionModel.SelectionFlag.NoUpdate)
        elif line >= 0 and place >= 0:
            view.go_to(line, place)

    def on_cell(point: QPoint) -> None:
        index = view.indexAt(point)
        move_cursor(index.row(), index.column(), selection.isSelected(index))
        pop_up(for_cells, view.viewport(), point)

    def on_row(point: QPoint) -> None:
        line = view.rowAt(point.y())
        if line >= 0 and not selection.isSelected(cells.index(line, 0)):
            view.select_line(line)
        pop_up(for_rows, view.rows, point)

    def on_column(point: QPoint) -> None:
        place, places = view.columnAt(point.x()), picking.places()
        # Whole rows span every column, which is not what a click on one heading means.
        move_cursor(max(view.rowAt(0), 0), place, place in places and len(places) < cells.sheet.width)
        pop_up(for_columns, view.columns, point)

    for widget, show in ((view, on_cell), (view.rows, on_row), (view.columns, on_column)):
        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        widget.customContextMenuRequested.connect(show)
