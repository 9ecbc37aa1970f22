"""Workbooks of Excel 2003 and earlier."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import chain

import numpy as np
import xlrd

from mvlr_gui.files.reading.finding.grid import Block
from mvlr_gui.files.reading.formats.books.sheet import DAY_SECONDS, Cell, Damaged, Locked, Sheet, clock

LOCKED_XLSX = "EncryptedPackage".encode("utf-16-le")
"""A locked xlsx is wrapped in the container that xls uses."""
ELAPSED = re.compile(r"\[(?:h+|m+|s+)\]", re.IGNORECASE)
LAST_DAY = (datetime.max - datetime(1904, 1, 1)).days


class XlsBook:
    def __init__(self, data: bytes) -> None:
        self._data = data
        with self._reading():
            self._book = xlrd.open_workbook(
                file_contents=data,
                logfile=io.StringIO(),
                formatting_info=True,
                on_demand=True,
                ragged_rows=True,
            )
        self.sheet_names: list[str] = self._book.sheet_names()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:  # The library meets damage with errors of many kinds.
            raise (Locked if LOCKED_XLSX in self._data or "encrypted" in str(error) else Damaged) from error

    def is_visible(self, name: str) -> bool:
        with self._reading():
            return not self._book.sheet_by_name(name).visibility

    def sheet(self, name: str, most_rows: int | None = None) -> Sheet:
        with self._reading():
            sheet = self._book.sheet_by_name(name)
            wanted = range(sheet.nrows)[:most_rows]
            lengths = np.fromiter(map(sheet.row_len, wanted), np.intp)
            kinds = np.fromiter(chain.from_iterable(map(sheet.row_types, wanted)), np.uint8)
            values = np.fromiter(chain.from_iterable(map(sheet.row_values, wanted)), object)
            rows = np.repeat(np.arange(len(lengths)), lengths)
            columns = np.arange(len(rows)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
            filled = values != ""
            for at in np.flatnonzero(filled & ~np.isin(kinds, (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_TEXT))):
                values[at] = self._spelt(sheet.cell(rows[at], columns[at]))
        blocks = np.column_stack([rows, rows + 1, columns, columns + 1])[filled]
        merged = [Block(*edges) for edges in sheet.merged_cells]
        return Sheet.of_blocks(name, blocks, values[filled].tolist(), merged)

    def _spelt(self, cell: xlrd.sheet.Cell) -> Cell:
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return "true" if cell.value else "false"
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
        days = float(cell.value)
        shown = self._book.format_map[self._book.xf_list[cell.xf_index].format_key].format_str
        if abs(days) < 1 or ELAPSED.search(shown):
            return clock(days * DAY_SECONDS)
        return str(xlrd.xldate_as_datetime(days, self._book.datemode)) if 0 < days < LAST_DAY else days
