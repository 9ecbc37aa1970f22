"""Workbooks of Excel 2007 and later. The library gives values only, so the sheet's XML is surveyed first."""

import io
import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any
from xml.etree import ElementTree
from zipfile import ZipFile

import fastexcel
import numpy as np
import polars as pl

from engine.progress import Progress
from engine.types import Array, Indices
from mvlr_gui.files.reading.ahead import WORKERS
from mvlr_gui.files.reading.finding.grid import Block
from mvlr_gui.files.reading.formats.books.sheet import (
    COLUMN_COST,
    DAY_SECONDS,
    FREE_SPAN,
    UNSAVED,
    Damaged,
    Sheet,
    cell_name,
    check_span,
    clock,
)
from mvlr_gui.files.reading.formats.source import PIECE
from mvlr_gui.study.data.table import MAX_ROWS

WORKBOOK = "xl/workbook.xml"
CELL_NAME = "[A-Z]{1,3}[0-9]{1,9}"
FILLED_CELL = r' r=["\'](?:%s)["\'](?:[^>]*[^/>])?>\s*<(?:\w+:)?[vfi]'
BYTES_PER_CELL = 20
"""No filled cell takes less XML than this."""
MERGED = rf"mergeCell ref=\W{CELL_NAME}:{CELL_NAME}"
ERROR_KIND = ' t="e"'
FORMULA = r"<f(?: [^>]*)?(?:/>|>[^<]*</f>)"
NO_VALUE = rf'<c (r="\w+")(?: s="\d+"| t="n")*>{FORMULA}(?:<v ?/>|<v></v>)?</c>'
ZERO_VALUE = rf'<c (r="\w+")[^>]*>{FORMULA}<v>0</v></c>'
LONG_NUMBER = r"v(?: [^<>]*)?>[^<]*(?:\.[0-9]{10}|[0-9.][eE])[^<]*"
TEXT_DECIMALS = 9
"""As a text, the library rounds a number to so many."""
EARLY_DATE = r"^(?:18|19[0-2])[0-9]+-[0-9]{2}-[0-9]{2} [0-9:.]{8,}$"
"""The library gives a time or a duration as the date that long after the start of the workbook's calendar."""


@dataclass(frozen=True)
class Survey:
    data: bytes
    merged: list[Block]
    is_rounded: bool


class XlsxBook:
    def __init__(self, archive: ZipFile, data: bytes, progress: Progress) -> None:
        self._archive, self._data, self._progress = archive, data, progress
        self._surveys: dict[str, Survey] = {}
        with reading():
            book = ElementTree.fromstring(archive.read(WORKBOOK))
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
            sheets = {sheet.attrib["name"]: sheet.attrib for sheet in book.iterfind(".//{*}sheet")}
            self._parts = {
                name: posixpath.normpath(posixpath.join("/xl", targets[link]))[1:]
                for name, sheet in sheets.items()
                for key, link in sheet.items()
                if key.endswith("}id") and link
            }
        self._hidden = {name for name, sheet in sheets.items() if sheet.get("state", "visible") != "visible"}
        self._awaits_calculation = bool(book.findall("{*}calcPr[@fullCalcOnLoad='1']"))
        self.sheet_names = list(self._parts)

    def is_visible(self, name: str) -> bool:
        return name not in self._hidden

    def sheet(self, name: str, most_rows: int | None = None) -> Sheet:
        with reading():
            if name not in self._surveys:
                self._surveys[name] = self._survey(name)
            survey = self._surveys[name]
            loads_twice = survey.is_rounded and not most_rows
            exact = WORKERS.submit(self._load, name, dtypes="float") if loads_twice else None
            loaded = self._load(name, dtypes="string", n_rows=most_rows)
            if not loaded.width or not loaded.height:
                return Sheet(pl.Series(dtype=pl.String), np.empty((0, 0)))
            written = loaded.to_polars()
            self._progress(0 if most_rows else 0.8)
            texts = self._with_clocks(name, pl.concat(written.get_columns()), written.height)
            floats = exact.result().to_polars() if exact else written.cast(pl.Float64, strict=False)
            numbers = floats.to_numpy(writable=True).T
            if not most_rows:
                self._forget_typed(name, written, numbers)
            return Sheet(texts, numbers, loaded.selected_columns[0].absolute_index, survey.merged)

    def _load(self, name: str, skip_rows: int = 0, **options: Any) -> fastexcel.ExcelSheet:
        reader = fastexcel.read_excel(self._surveys[name].data)
        sheet: fastexcel.ExcelSheet = reader.load_sheet(name, header_row=None, skip_rows=skip_rows, **options)
        return sheet

    def _forget_typed(self, name: str, written: pl.DataFrame, numbers: Array) -> None:
        """1.234 typed as text may mean 1234. Only a real number converts to a truth value."""
        either = pl.all().str.contains(r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$")
        pointed = pl.all().str.contains(r"^-?[0-9]+\.[0-9]+$")
        doubtful = written.select(either.any() & (either == pointed).all()).to_numpy()[0]
        if doubtful.any():
            typed = self._load(name, dtypes="boolean").to_polars().select(pl.all().is_null()).to_numpy().T
            numbers[typed & doubtful[:, None]] = np.nan

    def _with_clocks(self, name: str, texts: pl.Series, height: int) -> pl.Series:
        early = texts.str.contains(EARLY_DATE).arg_true().to_numpy()
        if not len(early):
            return texts
        spans = pl.concat(self._load(name, dtypes="duration", n_rows=height).to_polars().get_columns())
        seconds = spans.gather(early).dt.total_milliseconds().to_numpy() / 1000
        columns, rows = np.divmod(early, height)
        timed = np.abs(seconds) < DAY_SECONDS
        # Only its format tells 30 hours from a day in 1900, and only a row loaded alone shows that.
        long = np.flatnonzero(np.abs(seconds) >= DAY_SECONDS)
        firsts = long[np.unique(columns[long], return_index=True)[1]]
        for row in np.unique(rows[firsts]):
            kinds = [column.dtype for column in self._load(name, int(row), n_rows=1).selected_columns]
            timed[long] |= np.array([kind == "duration" for kind in kinds])[columns[long]]
        return texts.scatter(early[timed], pl.Series(map(clock, seconds[timed].tolist()), dtype=pl.String))

    def _survey(self, name: str) -> Survey:
        """Listing every cell is slow, so that is done only where a search finds one that may be far off."""
        part = self._parts[name]
        merged, counts, size, width, is_compact = [], np.zeros(4, int), 0, 0, True
        is_rounded = False
        for xml in self._pieces(part):
            size += xml.str.len_bytes().item()
            width = width or int(filled_cells(xml)[1].max(initial=-1)) + 1
            is_compact = is_compact and not (width and xml.str.contains(far_cell(width, size)).item())
            is_rounded = is_rounded or loses_digits(xml)
            merged.append(xml.str.extract_all(MERGED))
            if xml.str.contains(f"{ERROR_KIND}|<f[ >/]").item():
                patterns = (ERROR_KIND, FORMULA, NO_VALUE, ZERO_VALUE)
                counts += [xml.str.count_matches(pattern).item() for pattern in patterns]
        if not is_compact:
            rows, columns = np.concatenate([filled_cells(xml) for xml in self._pieces(part)], axis=1)
            check_span(name, rows, columns, int(columns.min()))
        ranges = pl.concat(merged).explode().str.slice(15)
        corners = positions(ranges.str.split(":").explode()).T.reshape(-1, 4).tolist()
        errors, formulas, valueless, zeros = counts
        # Some programs save 0 for every formula, and ask Excel to calculate on opening.
        placeholders = self._awaits_calculation and 0 < zeros == formulas
        mend = errors or valueless or placeholders
        data = self._mended(part, ZERO_VALUE if placeholders else NO_VALUE) if mend else self._data
        blocks = [Block(top, bottom + 1, left, right + 1) for top, left, bottom, right in corners]
        return Survey(data, blocks, is_rounded)

    def _pieces(self, part: str) -> Iterator[pl.Series]:
        with self._archive.open(part) as file:
            for xml in pieces(file):
                self._progress(0)
                yield xml

    def _mended(self, part: str, unsaved: str) -> bytes:
        """With errors and unsaved formulas as text. The library drops some, and fails on #SPILL!."""
        packed = io.BytesIO()
        with ZipFile(packed, "w") as copy:
            for other in set(self._archive.namelist()) - set(self._parts.values()):
                copy.writestr(other, self._archive.read(other))
            with copy.open(part, "w") as mended:
                for xml in self._pieces(part):
                    marked = xml.str.replace_all(unsaved, f'<c $1 t="str"><v>{UNSAVED}</v></c>').item()
                    mended.write(re.sub(f"{ERROR_KIND}(?=[^<>]*>)", ' t="str"', marked).encode())
        return packed.getvalue()


@contextmanager
def reading() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # Some damage makes the library panic, with an exception that cannot be imported.
        damage = (fastexcel.FastExcelError, ElementTree.ParseError, KeyError, UnicodeError)
        if isinstance(error, damage) or type(error).__name__ == "PanicException":
            raise Damaged from error
        raise


def pieces(file: IO[bytes]) -> Iterator[pl.Series]:
    """The XML, cut between rows."""
    rest = b""
    while piece := file.read(PIECE):
        whole, end, rest = (rest + piece).rpartition(b"row>")
        yield pl.Series([(whole + end).decode()])
    yield pl.Series([rest.decode()])


@np.errstate(over="ignore")
def loses_digits(xml: pl.Series) -> bool:
    """Most long numbers do not: Excel saves 37.137 as 37.136999999999999."""
    long = xml.str.extract_all(LONG_NUMBER).explode().str.replace(r"^.*>\s*", "").str.strip_chars()
    numbers = long.cast(pl.Float64, strict=False).drop_nulls().to_numpy()
    return bool((numbers.round(TEXT_DECIMALS) != numbers).any())


def filled_cells(xml: pl.Series) -> Indices:
    return positions(xml.str.extract_all(FILLED_CELL % CELL_NAME).explode().str.slice(4, 12))


def far_cell(width: int, size: int) -> str:
    """Finds a cell beyond the rectangle of this width that `size` bytes of XML make affordable."""
    height = int(np.clip(max(FREE_SPAN, size // BYTES_PER_CELL) // width - COLUMN_COST, 1, MAX_ROWS))
    # Rounded down to one digit, so that few patterns need building.
    first, zeros = str(height)[0], len(str(height)) - 1
    last = cell_name(0, width - 1)[:-1]
    later = [f"{last[:at]}[A-Z--A-{letter}][A-Z]{{{len(last) - at - 1}}}" for at, letter in enumerate(last)]
    right = "|".join([*later, f"[A-Z]{{{len(last) + 1},}}"])
    return FILLED_CELL % f"(?:{right})[0-9]+|[A-Z]+(?:[{first}-9]|[0-9]{{2,}})[0-9]{{{zeros}}}"


def positions(texts: pl.Series) -> Indices:
    """The rows and the columns, from 0, of texts that start with a cell's name, such as B7."""
    marks = texts.drop_nulls().str.pad_end(13).str.join("").item().encode("ascii", "replace")
    found = np.zeros((2, len(marks) // 13), np.intp)
    inside = np.ones(found.shape[1], bool)
    for mark in np.frombuffer(marks, np.uint8).reshape(-1, 13).T:
        is_digit, is_letter = (mark >= ord("0")) & (mark <= ord("9")), mark >= ord("A")
        inside &= is_digit | is_letter
        if not inside.any():
            break
        found[0] = np.where(inside & is_digit, found[0] * 10 + mark - ord("0"), found[0])
        found[1] = np.where(inside & is_letter, found[1] * 26 + mark - ord("A") + 1, found[1])
    return found - 1
