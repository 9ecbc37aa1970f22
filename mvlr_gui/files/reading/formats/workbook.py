"""xlsx, xls and ods workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO

import fastexcel
import numpy as np
import polars as pl

from engine.errors import InputError
from engine.progress import Progress
from mvlr_gui.files.reading.assembly import Origin
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.finding.grid import CellGrid
from mvlr_gui.files.reading.formats.delimited import table_in
from mvlr_gui.files.reading.formats.source import PIECE, ZIP
from mvlr_gui.files.reading.limits import MAX_CELLS, check_bytes, check_size
from mvlr_gui.files.reading.options import Reading, ReadOptions
from mvlr_gui.study.data.table import level_key

SAMPLE_ROWS = 100
DECLARED_CORNER = re.compile(rb'<dimension ref="\w+:([A-Z]+)([0-9]+)"')
FILLED_CELL = re.compile(rb'<c r="([A-Z]+)([0-9]+)"[^>]*(?<!/)><[vfi]')
LOCKED = "EncryptedPackage".encode("utf-16-le")


@contextmanager
def opened(data: bytes) -> Iterator[fastexcel.ExcelReader]:
    if data.startswith(ZIP):
        check_archive(data)
    try:
        yield fastexcel.read_excel(data)
    except BaseException as error:
        # Some damage makes the library panic, with an exception that cannot be imported.
        if not isinstance(error, fastexcel.FastExcelError) and type(error).__name__ != "PanicException":
            raise
        if LOCKED in data:
            raise InputError("This workbook is locked with a password. Save a copy without one.") from error
        raise InputError("This file is a damaged workbook, or a document of another kind.") from error


def check_archive(data: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell could ask for more memory than there is."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as sheet:
                    check_span(sheet)


def check_span(sheet: IO[bytes]) -> None:
    def corner(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
        letters = max((column for column, _ in cells), key=lambda column: (len(column), column), default=b"")
        width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
        return max((int(row) for _, row in cells), default=0), width

    piece = sheet.read(PIECE)
    height, width = corner(DECLARED_CORNER.findall(piece))
    if 0 < height * width <= MAX_CELLS:
        return
    # The declared span includes cells that are only formatted, and those cost nothing.
    height = width = 0
    while piece:
        rows, columns = corner(FILLED_CELL.findall(piece))
        height, width = max(height, rows), max(width, columns)
        check_size(height, width)
        piece = sheet.read(PIECE)


def load(
    book: fastexcel.ExcelReader, sheet: str, kind: fastexcel.DType, rows: int | None = None
) -> pl.DataFrame:
    """Every cell as `kind`, or null, from the sheet's first row on."""
    return book.load_sheet(sheet, header_row=None, skip_rows=0, n_rows=rows, dtypes=kind).to_polars()


def settle_sheet(book: fastexcel.ExcelReader, wanted: str | None) -> str:
    """The sheet asked for, or the first that holds a fair share of numbers, which notes do not."""
    names = book.sheet_names
    if wanted is not None:
        for name in (wanted, *names):
            if name in names and level_key(name) == level_key(wanted):
                return name
        raise InputError(f"There is no sheet named “{wanted}”. The sheets are: {', '.join(names)}.")
    if not names:
        raise InputError("This workbook has no sheets.")
    if len(names) == 1:
        return names[0]
    counts = {name: count_digit_cells(book, name) for name in names}
    return next(name for name in names if counts[name] >= min(max(counts.values()) / 3, SAMPLE_ROWS))


def count_digit_cells(book: fastexcel.ExcelReader, name: str) -> int:
    sheet = book.load_sheet(name, header_row=None, n_rows=SAMPLE_ROWS, dtypes="string")
    if sheet.visible != "visible" or not sheet.width:
        return 0
    return int(pl.concat(sheet.to_polars().get_columns()).str.contains(r"^\W*[0-9]").sum())


def first_rows(data: bytes, options: ReadOptions, count: int) -> list[tuple[str, ...]]:
    with opened(data) as book:
        return load(book, settle_sheet(book, options.sheet), "string", count).fill_null("").rows()


def read(data: bytes, options: ReadOptions, progress: Progress) -> Reading:
    with opened(data) as book:
        progress(0.05)
        sheet = settle_sheet(book, options.sheet)
        progress(0.1)
        grid = read_sheet(book, sheet, progress)
    reading = table_in(grid, Origin(f"the sheet “{sheet}”"), replace(options, sheet=sheet), progress)
    return replace(reading, sheets=tuple(book.sheet_names))


def read_sheet(book: fastexcel.ExcelReader, sheet: str, progress: Progress) -> CellGrid:
    written = load(book, sheet, "string")
    if written.is_empty():
        raise InputError(f"The sheet “{sheet}” is empty.")
    progress(0.3)
    # A time of day comes with the day on which the workbook's calendar starts.
    texts = pl.concat(written.get_columns()).str.replace(r"^(?:1899-12-3[01]|1904-01-01) ", "")
    grid = CellGrid.of_texts(texts, written.width, lambda share: progress(0.3 + 0.3 * share))

    # The texts of numbers are rounded, so their values come from a second look.
    numbers = load(book, sheet, "float").to_numpy().T
    stored = np.isfinite(numbers) & forms.is_number(grid.forms)
    progress(0.7)
    doubtful = (grid.forms == forms.EITHER_POINT).any(axis=1) & ~(grid.forms == forms.DECIMAL_POINT).any(
        axis=1
    )
    if doubtful.any():
        # 1.234 typed as text may mean 1234. Only a real number converts to a truth value.
        stored &= (
            load(book, sheet, "boolean").select(pl.all().is_not_null()).to_numpy().T | ~doubtful[:, None]
        )
    grid.values[stored] = numbers[stored]
    grid.forms[stored] = forms.NUMBER
    grid.places[stored & (numbers != np.round(numbers))] = 0
    return grid
