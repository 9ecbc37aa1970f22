"""xlsx, xls and ods workbooks: which sheet to read, and its cells as a grid."""

import io
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import polars as pl

from engine.errors import InputError
from engine.progress import Progress, no_progress
from mvlr_gui.files.reading.assembly import Origin
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.cells.lexicon import Lexicon
from mvlr_gui.files.reading.finding.grid import CellGrid
from mvlr_gui.files.reading.formats.books.sheet import UNSAVED, Book, Damaged, Locked, Sheet, cell_name
from mvlr_gui.files.reading.formats.delimited import table_in
from mvlr_gui.files.reading.formats.source import ZIP
from mvlr_gui.files.reading.limits import check_bytes
from mvlr_gui.files.reading.options import Note, Reading, ReadOptions
from mvlr_gui.study.data.table import level_key
from mvlr_gui.study.text.numbers import counted

SAMPLE_ROWS = 100


def open_book(data: bytes, progress: Progress = no_progress) -> Book:
    """Only the library that this file needs is loaded."""
    if not data.startswith(ZIP):
        from mvlr_gui.files.reading.formats.books.xls import XlsBook

        return XlsBook(data)
    archive = ZipFile(io.BytesIO(data))
    check_bytes(sum(member.file_size for member in archive.infolist()))
    parts = archive.namelist()
    if "content.xml" in parts:
        from mvlr_gui.files.reading.formats.books.ods import OdsBook

        return OdsBook(archive, progress)
    if "xl/workbook.xml" in parts:
        from mvlr_gui.files.reading.formats.books.xlsx import XlsxBook

        return XlsxBook(archive, progress)
    if "xl/workbook.bin" in parts:
        raise InputError("This is a binary Excel workbook (xlsb). In Excel, save it as xlsx or CSV.")
    raise Locked if "encrypted-package" in parts else Damaged


def settle_sheet(book: Book, wanted: str | None) -> str:
    """The sheet asked for, or the first that holds a fair share of numbers, which notes do not."""
    names = book.sheet_names
    if wanted is not None:
        for name in (wanted, *names):
            if name in names and level_key(name) == level_key(wanted):
                return name
        raise InputError(f"There is no sheet named “{wanted}”. The sheets are: {', '.join(names)}.")
    if not names:
        raise InputError("This workbook has no sheets.")
    visible = [name for name in names if book.is_visible(name)] or names
    if len(visible) == 1:
        return visible[0]
    counts = {}
    for name in visible:
        counts[name] = sum(row.str.contains(r"^\W*[0-9]").sum() for row in top_rows(book, name, SAMPLE_ROWS))
        if counts[visible[0]] >= SAMPLE_ROWS:
            break
    return next(name for name in counts if counts[name] >= min(max(counts.values()) / 3, SAMPLE_ROWS))


def top_rows(book: Book, name: str, count: int) -> list[pl.Series]:
    sheet = book.sheet(name, count)
    height = sheet.numbers.shape[1]
    return [sheet.texts.gather_every(height, row).fill_null("") for row in range(min(height, count))]


def first_rows(data: bytes, options: ReadOptions, count: int) -> list[list[str]]:
    book = open_book(data)
    return [row.to_list() for row in top_rows(book, settle_sheet(book, options.sheet), count)]


def read(data: bytes, options: ReadOptions, progress: Progress) -> Reading:
    book = open_book(data, lambda share: progress(0.6 * share))
    name = settle_sheet(book, options.sheet)
    sheet = book.sheet(name)
    if not len(sheet.texts):
        raise InputError(f"The sheet “{name}” is empty.")
    grid = grid_of(sheet, Lexicon(options.verbatim), lambda share: progress(0.6 + 0.2 * share))
    notes = unsaved_formulas(sheet)
    try:
        reading = table_in(grid, Origin(f"the sheet “{name}”"), replace(options, sheet=name), progress)
    except InputError as error:
        error.args = (" ".join([str(error), *(note.text for note in notes)]),)
        raise
    return replace(reading, sheets=tuple(book.sheet_names), notes=(*notes, *reading.notes))


def grid_of(sheet: Sheet, lexicon: Lexicon, progress: Progress) -> CellGrid:
    numbers = sheet.numbers
    # A whole number keeps its text, which may be a long key.
    fractions = np.isfinite(numbers) & (numbers != np.round(numbers))
    texts = sheet.texts.set(pl.Series(fractions.ravel()) | sheet.texts.eq_missing(UNSAVED), None)
    grid = CellGrid.of_texts(texts, len(numbers), lexicon, progress)
    stored = fractions | (np.isfinite(numbers) & forms.is_number(grid.forms))
    grid.values[stored], grid.forms[stored], grid.places[fractions] = numbers[stored], forms.NUMBER, 0
    merged = (
        block._replace(left=block.left - sheet.left, right=block.right - sheet.left) for block in sheet.merged
    )
    return replace(grid, merged=tuple(merged))


def unsaved_formulas(sheet: Sheet) -> list[Note]:
    places = sheet.texts.eq_missing(UNSAVED).arg_true()
    if not len(places):
        return []
    column, row = divmod(places[0], sheet.numbers.shape[1])
    return [
        Note(
            f"The workbook holds no saved value for {counted(len(places), 'formula')}, starting in cell "
            f"{cell_name(row, column + sheet.left)}, so these cells are missing. "
            "Open it in a spreadsheet program and save it again, which calculates them."
        )
    ]
