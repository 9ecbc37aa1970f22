"""How a cell is drawn and typed into."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from mvlr_gui.state.lab import Lab
from mvlr_gui.theme import Look, blend
from mvlr_gui.widgets.grid import AnyIndex
from mvlr_gui.widgets.sheet.model import SheetModel
from mvlr_gui.widgets.text import described

PADDING = 5
LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
ELIDE = Qt.TextElideMode.ElideRight
_SELECTED, _FOCUSED = QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_HasFocus


@dataclass(frozen=True)
class Inks:
    text: QColor
    muted: QColor
    grey: QColor
    accent: QColor
    warning: QColor
    rule: QColor
    card: QColor
    shade: QColor
    picked_row: QColor
    selected: QColor
    lit: QColor


@cache
def inks_of(look: Look) -> Inks:
    colours = {
        "text": look.text,
        "muted": look.muted,
        "grey": blend(look.muted, look.card, 0.35),
        "accent": look.accent,
        "warning": look.warning,
        "rule": blend(look.card, look.border, 0.55),
        "card": look.card,
        "shade": blend(look.card, look.window, 0.75),
        "picked_row": blend(look.card, look.accent, 0.08),
        "selected": blend(look.card, look.accent, 0.22),
        "lit": blend(look.card, look.runs[4], 0.35),
    }
    return Inks(**{name: QColor(colour) for name, colour in colours.items()})


def is_picked(lab: Lab, row: int) -> bool:
    rows = lab.selection.rows
    place = rows.searchsorted(row)
    return bool(place < len(rows) and rows[place] == row)


class CellEditor(QLineEdit):
    """It remembers its own cell, so that a sort that ends meanwhile cannot send the text elsewhere."""

    typed = Signal(str, int, str)
    """The column's name, the row and the text."""

    def __init__(self, parent: QWidget, name: str, row: int, text: str) -> None:
        super().__init__(text, parent)
        described(self, "cell_editor", f"{name}, row {row + 1}", "")
        self._cell, self._entered = (name, row), self.text()

    def enter(self) -> None:
        if self.text() != self._entered:
            self._entered = self.text()
            self.typed.emit(*self._cell, self._entered)

    def discard(self) -> None:
        self._entered = self.text()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            super().event(event)
            is_command = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            # What is typed so far belongs to the work that Ctrl+S is about to save.
            if is_command and Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z and not event.isAccepted():
                self.enter()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_at_end = self.cursorPosition() == len(self.text()) and not self.hasSelectedText()
        if event.key() == Qt.Key.Key_Right and is_at_end:
            event.ignore()  # The table moves on to the next cell.
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.MenuBarFocusReason, Qt.FocusReason.PopupFocusReason):
            self.enter()
        super().focusOutEvent(event)


class CellDelegate(QStyledItemDelegate):
    typed = Signal(str, int, str)

    def __init__(self, parent: QObject, lab: Lab, model: SheetModel) -> None:
        super().__init__(parent)
        self.lab, self.model = lab, model
        self.lit: tuple[int, list[int]] = (-1, [])
        """The row and the places that another panel points at."""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: AnyIndex) -> QWidget:
        name, row = self.model.sheet.name(index.column()), self.model.line(index.row()).row
        editor = CellEditor(parent, name, row, index.data(Qt.ItemDataRole.EditRole))
        editor.typed.connect(self.typed)
        return editor

    def setEditorData(self, editor: QWidget, index: AnyIndex) -> None:
        """The editor is made with its text, which nothing may replace while it is typed into."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: AnyIndex) -> None:
        if isinstance(editor, CellEditor):
            editor.enter()

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        # Qt puts Enter off until later, and the keys of a quick typist would land in the old cell.
        is_press = event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() in ENTER_KEYS:
            self.commitData.emit(editor)
            self.closeEditor.emit(editor, self.EndEditHint.SubmitModelCache)
            return True
        return super().eventFilter(editor, event)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        model, inks, box, state = self.model, inks_of(self.lab.look), option.rect, option.state
        line, place = index.row(), index.column()
        about, text, column = model.line(line), model.text(line, place), model.sheet.stored(place)
        if about.row == self.lit[0] and place in self.lit[1]:
            painter.fillRect(box, inks.lit)
        elif state & _SELECTED:
            painter.fillRect(box, inks.selected)
        elif is_picked(self.lab, about.row):
            painter.fillRect(box, inks.picked_row)
        elif about.left_out or place >= len(model.sheet.names):
            painter.fillRect(box, inks.shade)
        if text:
            is_stray = bool(column and about.row in column.strays)
            is_code = bool(
                column and column.missing_codes and column.values[about.row] in column.missing_codes
            )
            inner = box.adjusted(PADDING, 0, -PADDING, 0)
            painter.setPen(
                inks.warning if is_stray or is_code else inks.grey if about.left_out else inks.text
            )
            side = LEFT if column and column.levels else RIGHT
            painter.drawText(inner, side, option.fontMetrics.elidedText(text, ELIDE, inner.width()))
            if is_stray or is_code:  # A flag in the corner, for those who cannot tell the colour.
                corner = box.topLeft()
                painter.setBrush(inks.warning)
                painter.drawPolygon([corner, corner + QPoint(6, 0), corner + QPoint(0, 6)])
                painter.setBrush(Qt.BrushStyle.NoBrush)
        if state & _FOCUSED:
            painter.setPen(QPen(inks.accent, 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(box.adjusted(1, 1, -1, -1))
