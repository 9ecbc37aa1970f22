"""A table whose cells are tinted by how an answer fared, and in which a mark can be typed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QAbstractTableModel, QEvent, QObject, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QStyledItemDelegate, QTableView

from mvlr_gui.state.lab import Lab
from mvlr_gui.study.lessons.coursework.markbook import Markbook
from mvlr_gui.study.lessons.coursework.marking import Script
from mvlr_gui.study.text.messages import Level
from mvlr_gui.study.text.numbers import format_number
from mvlr_gui.theme import blend
from mvlr_gui.widgets.grid import ROOT, AnyIndex
from mvlr_gui.widgets.text import described, plain_tip

Role = Qt.ItemDataRole
TINT = 0.17
LONGEST_TIP = 600
_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
_CENTRE = Qt.AlignmentFlag.AlignCenter.value


@dataclass(frozen=True)
class Cell:
    text: str
    tone: Level | None = None
    tip: str = ""


def mark_cell(book: Markbook, script: Script, number: int) -> Cell:
    response, mark = script.responses[number], book.mark(script, number)
    sign = " *" if response.revealed else ""
    facts = {
        f"Answer: {response.text[:LONGEST_TIP]}": response.text,
        f"Expected: {response.expected}": response.expected,
    }
    tip = "\n".join([*(words for words, holds in facts.items() if holds), *notes_on(book, script, number)])
    if mark is None:
        return Cell(f"?{sign}", "warning", tip)
    if not response.text and not mark:
        return Cell("–", None, tip)
    is_full = mark >= book.lesson.steps[number - 1].ask.marks and (mark > 0 or response.is_right)
    return Cell(format_number(mark) + sign, "good" if is_full else "info" if mark else "error", tip)


def notes_on(book: Markbook, script: Script, number: int) -> list[str]:
    response, earlier = script.responses[number], book.earlier_mark(script, number)
    notes = {
        response.note: response.note,
        "Revealed first.": response.revealed,
        "Marked by you.": response.is_right is not None and book.by_hand(script, number) is not None,
        f"You gave {format_number(earlier)} before a change.": earlier is not None,
    }
    return [words for words, holds in notes.items() if holds]


class _Model(QAbstractTableModel):
    def __init__(self, parent: QObject, lab: Lab) -> None:
        super().__init__(parent)
        self._lab = lab
        self.headers: Sequence[Cell] = ()
        self.count = 0
        self.centred: Sequence[int] = ()
        self.editable: int | None = None
        self.take: Callable[[int, str], bool] = lambda row, text: False
        self.was_taken = True
        self.make_row: Callable[[int], Sequence[Cell]] = lambda row: ()
        self.made: dict[int, Sequence[Cell]] = {}

    def cells(self, row: int) -> Sequence[Cell]:
        if row not in self.made:
            self.made[row] = self.make_row(row)
        return self.made[row]

    def rowCount(self, parent: AnyIndex = ROOT) -> int:
        return self.count

    def columnCount(self, parent: AnyIndex = ROOT) -> int:
        return len(self.headers)

    def _part(self, cell: Cell, column: int, role: int) -> object:
        if role == Role.DisplayRole:
            return cell.text
        if role == Role.TextAlignmentRole:
            return _CENTRE if column in self.centred else _LEFT
        if role == Role.BackgroundRole and cell.tone:
            return QColor(blend(self._lab.look.card, self._lab.look.level_colour(cell.tone), TINT))
        return plain_tip(cell.tip) if role == Role.ToolTipRole else None

    def data(self, index: AnyIndex, role: int = Role.DisplayRole) -> object:
        cell = self.cells(index.row())[index.column()]
        if role == Role.EditRole:
            return cell.text.strip("?–* ")
        return self._part(cell, index.column(), role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        is_ours = orientation == Qt.Orientation.Horizontal and section < len(self.headers)
        return self._part(self.headers[section], section, role) if is_ours else None

    def flags(self, index: AnyIndex) -> Qt.ItemFlag:
        plain = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return plain | Qt.ItemFlag.ItemIsEditable if index.column() == self.editable else plain

    def setData(self, index: AnyIndex, value: object, role: int = Role.EditRole) -> bool:
        self.was_taken = value == self.data(index, role) or self.take(index.row(), str(value))
        return self.was_taken


class _PromptEntry(QStyledItemDelegate):
    """Qt acts on Enter only after the keys that are waiting, and so would add the next mark to this one."""

    def __init__(self, table: "MarkTable") -> None:
        super().__init__(table)
        self._enter = table.enter_mark

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        is_press = event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._enter()
            return True
        return super().eventFilter(editor, event)


class MarkTable(QTableView):
    def __init__(self, lab: Lab, name: str, title: str, *, wraps: bool = False) -> None:
        super().__init__(wordWrap=wraps)
        described(self, name, title, "")
        self.rows = _Model(self, lab)
        self.setModel(self.rows)
        self.setItemDelegate(_PromptEntry(self))
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self._grows = 0
        self.horizontalHeader().geometriesChanged.connect(self._share_out)
        self._widths: Sequence[int] = ()

    def show_rows(
        self,
        columns: Sequence[tuple[Cell, int]],
        count: int,
        make_row: Callable[[int], Sequence[Cell]],
        *,
        grows: int,
        centred: Sequence[int] = (),
        editable: int | None = None,
    ) -> None:
        """Each column has a heading, and a width in digits. The one that `grows` takes the spare room."""
        rows = self.rows
        rows.beginResetModel()
        rows.headers, rows.count, rows.make_row, rows.made = (
            [each for each, _ in columns],
            count,
            make_row,
            {},
        )
        rows.centred, rows.editable = centred, editable
        self._widths, self._grows = [width for _, width in columns], grows
        rows.endResetModel()
        self._share_out(afresh=True)

    def refresh(self) -> None:
        """The same rows, with the cursor where it is."""
        self.rows.made = {}
        self.viewport().update()

    def texts(self, row: int) -> list[str]:
        return [cell.text for cell in self.rows.cells(row)]

    def finish_typing(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)

    def enter_mark(self) -> None:
        """Then go down to the next student, unless the mark was refused."""
        self.rows.was_taken = True
        self.finish_typing()
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if self.rows.was_taken and below.isValid():
            self.setCurrentIndex(below)

    def _share_out(self, afresh: bool = False) -> None:
        widths = [digits * self.fontMetrics().horizontalAdvance("0") + 12 for digits in self._widths]
        if not widths:
            return
        if self.wordWrap() and sum(widths) > self.viewport().width():
            widths = [width * self.viewport().width() // sum(widths) for width in widths]
        widths[self._grows] += max(self.viewport().width() - sum(widths), 0)
        if afresh or widths != list(map(self.columnWidth, range(len(widths)))):
            for place, width in enumerate(widths):
                self.setColumnWidth(place, width)
            self.verticalHeader().setMinimumSectionSize(self.fontMetrics().height() + 8)
            self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
            if self.wordWrap():
                self.resizeRowsToContents()
