"""A sheet as Qt's item model. A `line` is a row's place on screen, which sorting changes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from engine.types import Indices
from mvlr_gui.study.data.table import Table
from mvlr_gui.study.sheet.cells import Excerpt
from mvlr_gui.study.sheet.sheet import Heading, Sheet
from mvlr_gui.widgets.grid import ROOT, AnyIndex
from mvlr_gui.widgets.text import plain_tip

PAGE_LINES = 16
KEPT_PAGES = 12

_Role = Qt.ItemDataRole
_TEXT_ROLES = (_Role.DisplayRole.value, _Role.AccessibleTextRole.value)
_DISPLAY, _EDIT, _TIP = _Role.DisplayRole.value, _Role.EditRole.value, _Role.ToolTipRole.value
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable


@dataclass(frozen=True, eq=False)
class Order:
    rows: Indices
    """For each line."""
    lines: Indices
    """For each row."""

    @staticmethod
    def of(rows: Indices) -> "Order":
        lines = np.empty_like(rows)
        lines[rows] = np.arange(len(rows))
        return Order(rows, lines)


class ShownRow(NamedTuple):
    row: int
    switched_off: bool = False
    left_out: bool = False
    held_out: bool = False


class ShownRows:
    """Neighbouring lines, whose texts are made a column at a time."""

    def __init__(self, sheet: Sheet, rows: Indices) -> None:
        self.excerpt = excerpt = Excerpt(sheet, rows)
        states = rows, excerpt.switched_off, excerpt.left_out, excerpt.held_out
        self.lines = list(map(ShownRow, *(each.tolist() for each in states)))
        self.texts: dict[int, list[str]] = {}


class SheetModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.sheet = Sheet(Table(()))
        self.step: int | None = None
        self.order: Order | None = None
        self.promised_rows = 0
        """Rows that were typed into, and that an edit in the background is about to add."""
        self._shape = [0, 0]
        self._pages: dict[int, ShownRows] = {}
        self._headings: dict[int, Heading] = {}

    def show(self, sheet: Sheet, order: Order | None) -> None:
        """The model is never reset, since that would close a cell that is being typed into."""
        self.sheet, self.order, self._pages, self._headings = sheet, order, {}, {}
        rows = max(sheet.table.row_count, self.promised_rows)
        has_spare_line = sheet.width and not sheet.design
        lines = rows + 1 if has_spare_line else sheet.table.row_count
        self._resize(
            0, lines, self.beginInsertRows, self.endInsertRows, self.beginRemoveRows, self.endRemoveRows
        )
        self._resize(
            1,
            sheet.width,
            self.beginInsertColumns,
            self.endInsertColumns,
            self.beginRemoveColumns,
            self.endRemoveColumns,
        )

    def _resize(self, axis: int, size: int, *signals: Callable[..., None]) -> None:
        if size != (old := self._shape[axis]):
            begin, end = signals[:2] if size > old else signals[2:]
            begin(ROOT, min(old, size), max(old, size) - 1)
            self._shape[axis] = size
            end()

    def show_step(self, step: int | None) -> None:
        self.step = step
        for place in range(len(self.sheet.names), self.sheet.width):
            self._headings.pop(place, None)
            for page in self._pages.values():
                page.texts.pop(place, None)

    def rows_at(self, first: int, end: int) -> Indices:
        """The table's rows on these lines."""
        return self.order.rows[first:end] if self.order else np.arange(first, min(end, self.row_count))

    def lines_of(self, rows: Indices) -> Indices:
        return self.order.lines[rows] if self.order else rows

    @property
    def row_count(self) -> int:
        return self.sheet.table.row_count

    def line(self, line: int) -> ShownRow:
        return self._page(line).lines[line % PAGE_LINES] if line < self.row_count else ShownRow(line)

    def text(self, line: int, place: int) -> str:
        if line >= self.row_count or place >= self.sheet.width:
            return ""
        page = self._page(line)
        if place not in page.texts:
            page.texts[place] = page.excerpt.shown(place, self.step)
        return page.texts[place][line % PAGE_LINES]

    def heading(self, place: int) -> Heading:
        if place not in self._headings:
            self._headings[place] = self.sheet.heading(place, self.step)
        return self._headings[place]

    def _page(self, line: int) -> ShownRows:
        number = line // PAGE_LINES
        if number not in self._pages:
            if len(self._pages) >= KEPT_PAGES:
                del self._pages[next(iter(self._pages))]
            self._pages[number] = ShownRows(
                self.sheet, self.rows_at(number * PAGE_LINES, (number + 1) * PAGE_LINES)
            )
        return self._pages[number]

    def rowCount(self, parent: AnyIndex = ROOT) -> int:
        return self._shape[0]

    def columnCount(self, parent: AnyIndex = ROOT) -> int:
        return self._shape[1]

    def flags(self, index: AnyIndex) -> Qt.ItemFlag:
        return _EDITABLE if self.sheet.editable(index.column()) else _FIXED

    def data(self, index: AnyIndex, role: int = _DISPLAY) -> object:
        line, place = index.row(), index.column()
        if role in _TEXT_ROLES:
            return self.text(line, place)
        if role == _EDIT:
            column = self.sheet.stored(place)
            return column.text(self.line(line).row) if column and line < self.row_count else ""
        return plain_tip(self._tip(line, place)) if role == _TIP else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if role not in _TEXT_ROLES and role != _TIP:
            return None
        if orientation == Qt.Orientation.Vertical:
            if role == _TIP:
                return plain_tip(self._tip(section, -1))
            return f"{self.line(section).row + 1:,}" if section < self.row_count else "+"
        if section >= self.sheet.width:
            return None
        heading = self.heading(section)
        name = " ".join(filter(None, [heading.symbol, heading.title]))
        if role != _TIP:
            return name
        return plain_tip(
            "\n".join(filter(None, [name, str(heading.facts), heading.remark, "Click to sort."]))
        )

    def _tip(self, line: int, place: int) -> str:
        if line >= self.row_count:
            return "Type here to add a row."
        row, about_cell = self.line(line).row, ""
        if column := self.sheet.stored(place):
            text = column.text(row)[:1000]
            if row in column.strays:
                about_cell = f"“{text}” does not fit this {column.kind} column, so it counts as missing."
            elif column.values[row] in column.missing_codes:
                about_cell = f"{text} is marked as missing in this column."
            elif len(text) > 10:
                about_cell = text
        return "\n".join(filter(None, [about_cell, self.sheet.why_left_out(row)]))
