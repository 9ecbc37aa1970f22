"""A grid whose headings explain themselves, and in one column of which the user may type."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QAbstractItemModel, QIdentityProxyModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPalette
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QComboBox,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from mvlr_gui.widgets.grid import AnyIndex, TextGrid
from mvlr_gui.widgets.text import described, plain_tip

LEAST_ENTRY_DIGITS = 9
_Hint = QAbstractItemDelegate.EndEditHint


class _Explained(QIdentityProxyModel):
    def __init__(self, parent: QObject, tips: Mapping[str, str]) -> None:
        super().__init__(parent)
        self.tips = tips
        self.editable = -1

    def flags(self, index: AnyIndex) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() == self.editable else flags

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        heading = partial(self.sourceModel().headerData, section, orientation)
        return (
            plain_tip(self.tips.get(heading().strip(), ""))
            if role == Qt.ItemDataRole.ToolTipRole
            else heading(role)
        )


class ExplainedGrid(TextGrid):
    picked = Signal()

    def __init__(self, name: str, title: str, tips: Mapping[str, str], words: Sequence[int] = (0,)) -> None:
        """`tips` is by heading."""
        super().__init__(name, title, words)
        self.explained = _Explained(self, tips)
        self.explained.setSourceModel(self.cells)
        self.setModel(self.explained)
        self.selectionModel().currentRowChanged.connect(self.picked)


@dataclass(frozen=True)
class TypedEntry:
    typed: str
    """Empty where the cell shows only what stands in for an entry."""
    choices: Sequence[str] = ()


class _Field(QStyledItemDelegate):
    def __init__(self, grid: "EntryGrid") -> None:
        super().__init__(grid)
        self.grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        """Drawn as a field, so that it plainly can be typed in."""
        grid, role = self.grid, QPalette.ColorRole
        box, entry = grid.visualRect(index).adjusted(2, 1, -6, -2), grid.entry(index.row())
        is_current = grid.hasFocus() and grid.currentIndex().row() == index.row()
        painter.save()
        painter.setPen(grid.palette().color(role.Highlight if is_current else role.Mid))
        painter.setBrush(grid.palette().base())
        painter.drawRect(box)
        font = grid.font()
        font.setBold(bool(entry.typed))
        painter.setFont(font)
        painter.setPen(grid.palette().color(role.Text if entry.typed else role.PlaceholderText))
        box.adjust(4, 0, -4, 0)
        text = painter.fontMetrics().elidedText(index.data(), Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: AnyIndex) -> QWidget:
        entry = self.grid.entry(index.row())
        name = self.grid.texts(index.row())[0]
        if not entry.choices:
            return described(QLineEdit(parent, placeholderText=index.data()), "entry", name, "")
        editor = described(QComboBox(parent), "entry", name, "")
        editor.addItems(["(no choice)", *entry.choices])
        editor.activated.connect(lambda: self.commitData.emit(editor))
        return editor

    def setEditorData(self, editor: QWidget, index: AnyIndex) -> None:
        typed = self.grid.entry(index.row()).typed
        if isinstance(editor, QComboBox):
            editor.setCurrentIndex(max(editor.findText(typed), 0))
        elif isinstance(editor, QLineEdit):
            editor.setText(typed)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: AnyIndex) -> None:
        if isinstance(editor, QComboBox):
            text = editor.currentText() if editor.currentIndex() else ""
        else:
            text = editor.property("text").strip()
        if text != self.grid.entry(index.row()).typed:
            self.grid.entered.emit(index.row(), text)


class EntryGrid(ExplainedGrid):
    """Its second column takes entries. Enter and Tab go on to the next row, and Delete empties a cell."""

    entered = Signal(int, str)
    COLUMN = 1

    def __init__(
        self,
        name: str,
        title: str,
        tips: Mapping[str, str],
        entry: Callable[[int], TypedEntry],
        words: Sequence[int] = (0,),
    ) -> None:
        super().__init__(name, title, tips, words)
        self.entry = entry
        self.explained.editable = self.COLUMN
        self.setItemDelegateForColumn(self.COLUMN, _Field(self))
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setEditTriggers(self.EditTrigger.AnyKeyPressed | self.EditTrigger.EditKeyPressed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.clicked.connect(self._open_clicked)

    def least_widths(self) -> dict[int, int]:
        return {self.COLUMN: LEAST_ENTRY_DIGITS}

    def _go_to(self, row: int) -> QModelIndex:
        index = self.model().index(row, self.COLUMN)
        if index.isValid():
            self.setCurrentIndex(index)
        return index

    def _open_clicked(self, clicked: QModelIndex) -> None:
        index = self._go_to(clicked.row())
        if self.state() != self.State.EditingState:
            self.edit(index)
        if isinstance(editor := self.indexWidget(index), QComboBox):
            editor.showPopup()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._go_to(max(self.currentIndex().row(), 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index, key = self._go_to(max(self.currentIndex().row(), 0)), event.key()
        if not index.isValid() or self.state() == self.State.EditingState:
            return
        if key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.entered.emit(index.row(), "")
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.edit(index)
        elif key not in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, _Hint.NoHint)
        step = {_Hint.SubmitModelCache: 1, _Hint.EditNextItem: 1, _Hint.EditPreviousItem: -1}.get(hint, 0)
        self._go_to(self.currentIndex().row() + step)
