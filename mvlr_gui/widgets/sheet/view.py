"""The table on screen: its size, its cursor, and typing as in a spreadsheet."""

import sys

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QFrame, QTableView, QWidget

from mvlr_gui.state.lab import Lab
from mvlr_gui.widgets.grid import AnyIndex
from mvlr_gui.widgets.sheet.cells import ENTER_KEYS, PADDING, CellDelegate, CellEditor, inks_of
from mvlr_gui.widgets.sheet.headers import ColumnHeader, RowHeader
from mvlr_gui.widgets.sheet.model import SheetModel
from mvlr_gui.widgets.text import described

MEASURED_LINES = 16
MEASURED_COLUMNS = 30
LEAST_LINES, ROOMY_LINES = 4, 12

_Hint, _Trigger, _Key = QAbstractItemDelegate.EndEditHint, QAbstractItemView.EditTrigger, Qt.Key
_Flag = QItemSelectionModel.SelectionFlag
# With Space it selects the column. macOS keeps ⌘Space for Spotlight, and ⌃Space for the keyboard's language.
COLUMN_MODIFIER = (
    Qt.KeyboardModifier.AltModifier if sys.platform == "darwin" else Qt.KeyboardModifier.ControlModifier
)


class SheetView(QTableView):
    hovered = Signal(object)
    """The index under the pointer, which is not valid once it has left."""
    sort_asked = Signal(int)
    edit_refused = Signal()
    space_pressed = Signal()

    def __init__(self, lab: Lab) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        described(self, "data_table", "Data", "")
        self.lab, self.cells = lab, SheetModel(self)
        self.delegate = CellDelegate(self, lab, self.cells)
        self.columns, self.rows = ColumnHeader(self, lab, self.cells), RowHeader(self, lab, self.cells)
        self._dragged_widths: dict[str, int] = {}
        self._widths: list[int] | None = None
        self._is_fitting = False
        self._tabbed_from: int | None = None
        self.setHorizontalHeader(self.columns)
        self.setVerticalHeader(self.rows)
        self.setModel(self.cells)
        self.setItemDelegate(self.delegate)
        self.columns.keep_own_selection()
        self.rows.keep_own_selection()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setEditTriggers(_Trigger.DoubleClicked | _Trigger.EditKeyPressed | _Trigger.AnyKeyPressed)
        # A plain click on a heading sorts, so it must not select the column as well.
        self.columns.sectionPressed.disconnect()
        self.columns.sectionEntered.disconnect()
        self.columns.sectionClicked.connect(self._click_heading)
        self.columns.sectionResized.connect(self._keep_width)
        self.columns.sectionHandleDoubleClicked.disconnect()
        lab.document.replaced.connect(self._start_afresh)

    @property
    def editor(self) -> CellEditor | None:
        found = self.indexWidget(self.currentIndex())
        return found if isinstance(found, CellEditor) else None

    def finish_typing(self) -> None:
        if editor := self.editor:
            editor.enter()
            self.closeEditor(editor, _Hint.NoHint)

    def redraw(self) -> None:
        for part in (self, self.columns, self.rows):
            part.viewport().update()

    def restyle(self) -> None:
        inks = inks_of(self.lab.look)
        self.setStyleSheet(
            f"QTableView {{ gridline-color: {inks.rule.name()}; }}"
            f"QHeaderView, QTableCornerButton::section {{ background: {inks.card.name()}; border: none; }}"
        )
        for part in (self, self.columns, self.rows):
            part.setFont(QGuiApplication.font())
            part.viewport().setFont(QGuiApplication.font())

    def minimumSizeHint(self) -> QSize:
        edges = 2 * self.fontMetrics().height() + self.horizontalScrollBar().sizeHint().height()
        return QSize(super().minimumSizeHint().width(), edges + LEAST_LINES * self.rows.defaultSectionSize())

    def fit(self) -> None:
        """Measure the columns anew."""
        self._widths = None
        self._share_out()

    def _share_out(self) -> None:
        """Size the rows and the headings, and share the width out among the columns."""
        if self._is_fitting:
            return
        self._is_fitting = True
        metrics, sheet = self.fontMetrics(), self.cells.sheet
        digit, height = metrics.horizontalAdvance("0"), metrics.height() + 4
        if self.columns.is_roomy != (is_roomy := self.height() >= ROOMY_LINES * height):
            self.columns.is_roomy, self._widths = is_roomy, None
        for header, size in ((self.rows, height), (self.columns, 14 * digit)):
            if header.defaultSectionSize() != size:
                header.setDefaultSectionSize(size)
        self.updateGeometries()
        count = min(sheet.width, MEASURED_COLUMNS)
        if self._widths is None:
            self._widths = [self._width_for(place, digit) for place in range(count)]
        widths = self._widths[:count]
        spare = min(max(self.viewport().width() - sum(widths), 0) // max(len(widths), 1), 12 * digit)
        for place, width in enumerate(widths):
            self.setColumnWidth(place, self._dragged_widths.get(sheet.name(place), width + spare))
        self._is_fitting = False

    def _width_for(self, place: int, digit: int) -> int:
        if place >= len(self.cells.sheet.names):  # These change at every step, and must not jitter.
            return max(10, len(self.cells.sheet.name(place)) + 1) * digit + 2 * PADDING
        longest = max((self.cells.text(line, place) for line in range(MEASURED_LINES)), key=len)
        width = max(self.fontMetrics().horizontalAdvance(longest + "0"), self.columns.width_for(place))
        return min(max(width, 4 * digit), 30 * digit) + 2 * PADDING + 3

    def _keep_width(self, place: int, old: int, new: int) -> None:
        if not self._is_fitting and self.columns.underMouse() and QGuiApplication.mouseButtons():
            self._dragged_widths[self.cells.sheet.name(place)] = new

    def _start_afresh(self) -> None:
        if editor := self.editor:
            editor.discard()
            self.closeEditor(editor, _Hint.NoHint)
        self._dragged_widths.clear()
        self.selectionModel().clear()
        self.scrollToTop()
        self.horizontalScrollBar().setValue(0)

    def _click_heading(self, place: int) -> None:
        self.finish_typing()
        if QGuiApplication.keyboardModifiers():
            self.setFocus()
            self.select_column(place)
        else:
            self.sort_asked.emit(place)

    def select_column(self, place: int) -> None:
        """Beside the whole columns that are selected already, if any are."""
        model, lines = self.selectionModel(), self.cells.rowCount()
        parts = model.selection().toList()
        if not all(part.height() == lines and part.width() < self.cells.columnCount() for part in parts):
            model.clearSelection()
        model.setCurrentIndex(self.cells.index(max(self.rowAt(0), 0), place), _Flag.NoUpdate)
        model.select(self.currentIndex(), _Flag.Select | _Flag.Columns)

    def select_line(self, line: int) -> None:
        index = self.cells.index(line, max(self.currentIndex().column(), 0))
        self.selectionModel().setCurrentIndex(index, _Flag.ClearAndSelect | _Flag.Rows)

    def go_to(self, line: int, place: int) -> None:
        """With no regard to Shift or Ctrl, which may still be down from a shortcut."""
        index = self.cells.index(
            min(line, self.cells.rowCount() - 1), min(place, self.cells.columnCount() - 1)
        )
        self.selectionModel().setCurrentIndex(index, _Flag.ClearAndSelect)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, _Hint.NoHint)
        if hint == _Hint.SubmitModelCache:
            self._go_down()
        elif hint in (_Hint.EditNextItem, _Hint.EditPreviousItem):
            self._go_along(forward=hint == _Hint.EditNextItem)

    def focusNextPrevChild(self, next: bool) -> bool:
        """Tab stays in the table only while a row is being typed."""
        if self._tabbed_from is None or not self.hasFocus():
            return super().focusNextPrevChild(next)
        self._go_along(next)
        return True

    def currentChanged(self, current: AnyIndex, previous: AnyIndex) -> None:
        self._tabbed_from = None
        super().currentChanged(current, previous)

    def _go_down(self) -> None:
        """And back to where Tab began."""
        cell = self.currentIndex()
        self.go_to(cell.row() + 1, cell.column() if self._tabbed_from is None else self._tabbed_from)

    def _go_along(self, forward: bool) -> None:
        """Past the last of the table's own columns, the next row begins."""
        cell, width = self.currentIndex(), max(len(self.cells.sheet.names), 1)
        began = cell.column() if self._tabbed_from is None else self._tabbed_from
        line, place = divmod(max(cell.row() * width + cell.column() + (1 if forward else -1), 0), width)
        self.go_to(line, place)
        # At the foot of the table there is nowhere to go, and the next Tab leaves it.
        self._tabbed_from = began if line == cell.row() else 0 if line < self.cells.rowCount() else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, current, modifiers = event.key(), self.currentIndex(), event.modifiers()
        is_enter = key in ENTER_KEYS
        if self.editor or not current.isValid():
            super().keyPressEvent(event)
        elif key == _Key.Key_Space and modifiers & Qt.KeyboardModifier.ShiftModifier:
            self.select_line(current.row())
        elif key == _Key.Key_Space and modifiers & COLUMN_MODIFIER:
            self.select_column(current.column())
        elif key == _Key.Key_Space:
            self.space_pressed.emit()
        elif not self.cells.sheet.editable(current.column()) and (is_enter or key == _Key.Key_F2):
            self.edit_refused.emit()
        elif is_enter and self._tabbed_from not in (None, current.column()):
            self._go_down()
        elif is_enter:
            self.edit(current)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt comes here with a key that no cell took, and would look through every row for it."""
        if self.currentIndex().isValid() and search.isprintable():
            self.edit_refused.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.hovered.emit(self.indexAt(event.position().toPoint()))
        super().mouseMoveEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.hovered.emit(QModelIndex())
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_out()
