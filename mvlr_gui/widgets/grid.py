"""A read-only table of text that works out only the cells on show."""

from collections.abc import Callable, Sequence
from heapq import nlargest
from typing import TypeAlias

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableView

from mvlr_gui.widgets.text import described, keyboard_focus_only, plain_tip

AnyIndex: TypeAlias = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
MEASURED_ROWS = 30
MEASURED_COLUMNS = 60
MEASURED_OF_MORE = 20  # Where there are more columns than that, a screenful will do.
UNMEASURED_DIGITS = 15  # The width of the further columns, in which no number is cut short.
LEAST_WORD_DIGITS = 11

# Qt asks for seven roles a cell at each paint, and looking an enum up costs more than the answer.
_DISPLAY, _ALIGNMENT = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.TextAlignmentRole.value
_SWATCH, _TIP = Qt.ItemDataRole.DecorationRole.value, Qt.ItemDataRole.ToolTipRole.value
_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QObject, words: Sequence[int]) -> None:
        super().__init__(parent)
        self.headers: list[str] = []
        self.count = 0
        self.words = words
        self.colours: Sequence[str] = ()
        self.make_row: Callable[[int], Sequence[str]] = lambda row: ()
        self.row_title: Callable[[int], str] | None = None
        self.is_veiled = False
        self.made: dict[int, Sequence[str]] = {}
        self._longest: tuple[int, list[list[str]]] | None = None

    def texts(self, row: int) -> Sequence[str]:
        if row not in self.made:
            texts = self.make_row(row)
            self.made[row] = self._veiled(texts) if self.is_veiled else texts
        return self.made[row]

    def forget(self) -> None:
        self.made, self._longest = {}, None

    def longest_from(self, top: int) -> list[list[str]]:
        """A few texts of each measured column: that with the most characters may not be the widest."""
        if not self._longest or self._longest[0] != top:
            rows = [*map(self.texts, range(top, min(top + MEASURED_ROWS, self.count)))]
            count = MEASURED_COLUMNS if len(self.headers) <= MEASURED_COLUMNS else MEASURED_OF_MORE
            texts = [
                [self.set_off(j, text) for text in (header, *nlargest(3, (row[j] for row in rows), key=len))]
                for j, header in enumerate(self.headers[:count])
            ]
            self._longest = top, texts
        return self._longest[1]

    def _veiled(self, texts: Sequence[str]) -> list[str]:
        """Only the words that name the row stay."""
        return [text if place == 0 and 0 in self.words else "?" for place, text in enumerate(texts)]

    def set_off(self, column: int, text: str) -> str:
        """Words would otherwise touch the numbers on their left."""
        return f"  {text}" if column in self.words and column and column - 1 not in self.words else text

    def rowCount(self, parent: AnyIndex = ROOT) -> int:
        return self.count

    def columnCount(self, parent: AnyIndex = ROOT) -> int:
        return len(self.headers)

    def data(self, index: AnyIndex, role: int = _DISPLAY) -> object:
        if role == _DISPLAY:
            return self.set_off(index.column(), self.texts(index.row())[index.column()])
        if role == _ALIGNMENT:
            return _LEFT if index.column() in self.words else _RIGHT
        if role == _SWATCH and self.colours and index.column() == 0:
            return QColor(self.colours[index.row()])
        return plain_tip(self.texts(index.row())[index.column()]) if role == _TIP else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if orientation == Qt.Orientation.Vertical:
            return self.row_title(section) if self.row_title and role == _DISPLAY else None
        if role == _ALIGNMENT:
            return _LEFT if section in self.words else _RIGHT
        return self.set_off(section, self.headers[section]) if role == _DISPLAY else None


class _Headings(QHeaderView):
    def sizeHint(self) -> QSize:
        """Its height is fixed. Qt would measure two hundred headings at every change of size."""
        return QSize(0, self.minimumHeight() or super().sizeHint().height())


class TextGrid(QTableView):
    def __init__(self, name: str, title: str, words: Sequence[int] = (0,)) -> None:
        """`words` are the columns that are not numbers, and so stand to the left."""
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        keyboard_focus_only(described(self, name, title, ""))
        self.cells = _Cells(self, words)
        self._widths: list[int] = []
        self.setHorizontalHeader(_Headings(Qt.Orientation.Horizontal, self))
        self.setModel(self.cells)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(10)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.verticalScrollBar().valueChanged.connect(self._widen)

    def show_rows(
        self,
        headers: Sequence[str],
        count: int,
        make_row: Callable[[int], Sequence[str]],
        colours: Sequence[str] = (),
        row_title: Callable[[int], str] | None = None,
    ) -> None:
        """`colours` gives each row a swatch. A row's title stays in view as the columns scroll."""
        cells = self.cells
        reshaped = list(headers) != cells.headers or count != cells.count
        if reshaped:
            cells.beginResetModel()
            unmeasured = UNMEASURED_DIGITS * self.fontMetrics().horizontalAdvance("0")
            self.horizontalHeader().setDefaultSectionSize(unmeasured)
        cells.headers, cells.count, cells.make_row = list(headers), count, make_row
        cells.forget()
        cells.colours, cells.row_title = colours, row_title
        if reshaped:
            cells.endResetModel()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setFixedHeight(self.fontMetrics().height() + 6)
        self.verticalHeader().setVisible(row_title is not None)
        self.verticalHeader().viewport().update()
        self._measure(reshaped)
        self.viewport().update()

    def show_list(
        self, headers: Sequence[str], rows: Sequence[Sequence[str]], colours: Sequence[str] = ()
    ) -> None:
        self.show_rows(headers, len(rows), rows.__getitem__, colours)

    def texts(self, row: int) -> list[str]:
        return list(self.cells.texts(row))

    def veil(self, is_veiled: bool) -> None:
        if is_veiled != self.cells.is_veiled:
            self.cells.is_veiled = is_veiled
            self.cells.forget()
            self._measure(afresh=True)
            self.viewport().update()

    def mark_row(self, row: int) -> None:
        """Select a row and bring it into view, without scrolling sideways."""
        index = self.cells.index(row, max(self.columnAt(0), 0))
        if index.row() != self.currentIndex().row():
            self.setCurrentIndex(index)

    def height_for(self, rows: int) -> int:
        return (rows + 1) * (self.fontMetrics().height() + 6) + 2

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._measure(afresh=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) and self.currentIndex().isValid():
            QGuiApplication.clipboard().setText(self.currentIndex().data().strip())
        else:
            super().keyPressEvent(event)

    def _widen(self, scrolled_to: int) -> None:
        """A number that is cut short would mislead, so columns grow as longer ones come into view."""
        self._measure(afresh=False)

    def _measure(self, afresh: bool) -> None:
        """Columns only grow while the numbers change, which keeps them from jittering."""
        width_of, cells = self.fontMetrics().horizontalAdvance, self.cells
        longest = cells.longest_from(max(self.rowAt(0), 0))
        widths = [min(max(map(width_of, texts)) + 16, 40 * width_of("0")) for texts in longest]
        if cells.colours:
            widths[0] += 24
        for place, digits in self.least_widths().items():
            if place < len(widths):
                widths[place] = max(widths[place], digits * width_of("0"))
        if not afresh:
            widths = list(map(max, widths, self._widths))
        if afresh or widths != self._widths:
            self._widths = widths
            self._share_out(list(widths))

    def least_widths(self) -> dict[int, int]:
        """By column, in digits."""
        return {}

    def _share_out(self, widths: list[int]) -> None:
        """Where room is short, words are cut, so that the numbers stay in view."""
        room, least = self.viewport().width(), LEAST_WORD_DIGITS * self.fontMetrics().horizontalAdvance("0")
        worded = [place for place in self.cells.words if place < len(widths)]
        for place in sorted(worded, key=widths.__getitem__, reverse=True):
            widths[place] = min(max(room - sum(widths) + widths[place], least), widths[place])
        spare = max(room - sum(widths), 0) // max(len(widths), 1)
        for place, width in enumerate(widths):
            self.setColumnWidth(place, width + spare)
