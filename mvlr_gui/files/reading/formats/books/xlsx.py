"""Workbooks of Excel 2007 and later.

The library reads a sheet on one core, with no way to watch or stop it, and gives values only. So it is handed
stretches of rows, several at once, each as a small workbook and after a search of its XML.
"""

import io
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from threading import Lock
from xml.etree import ElementTree
from zipfile import ZipFile

import fastexcel
import numpy as np
import polars as pl

from engine.numerics.caching import cached_property
from engine.progress import Progress
from engine.types import Indices
from mvlr_gui.files.reading.ahead import ahead
from mvlr_gui.files.reading.finding.grid import Block
from mvlr_gui.files.reading.formats.books.loading import Loaded, Loader
from mvlr_gui.files.reading.formats.books.sheet import Damaged, Sheet, check_span
from mvlr_gui.files.reading.formats.books.sheet_xml import (
    NO_VALUE,
    ZERO_VALUE,
    Oddities,
    Stretch,
    far_cell,
    filled_cells,
    loses_digits,
    stretches,
)
from mvlr_gui.files.reading.limits import check_size

WORKBOOK = "xl/workbook.xml"
SHARED_FOLDERS = ("", "_rels", "xl", "xl/_rels")
"""Those with the texts and the formats that every sheet draws on."""
STRETCH_BYTES = 3_000_000
STRETCH_PER_SHARED_BYTE = 2
"""Each stretch reads the shared texts anew."""
FIRST_CHARACTERS = 200_000


class XlsxBook:
    def __init__(self, archive: ZipFile, progress: Progress) -> None:
        self._archive, self._progress = archive, progress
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
        def watched(stretch: Stretch) -> bool:
            self._progress(0 if most_rows else min(stretch.size_so_far / size, 1))
            return not most_rows or stretch.top < most_rows

        with reading():
            size = self._archive.getinfo(self._parts[name]).file_size or 1
            sheet = SheetPart(self._archive, name, self._parts[name], self._shared, self._awaits_calculation)
            found = list(ahead(sheet.load, with_columns_in_use(takewhile(watched, sheet.stretches()))))
        merged = [block for _, oddities in found for block in oddities.merged]
        return joined([loaded for loaded, _ in found if loaded], merged)

    @cached_property
    def _shared(self) -> bytes:
        """The workbook without its sheets."""
        with ZipFile(packed := io.BytesIO(), "w") as copy:
            for name in set(self._archive.namelist()) - {*self._parts.values(), "xl/calcChain.xml"}:
                if posixpath.dirname(name) in SHARED_FOLDERS:
                    copy.writestr(name, self._archive.read(name))
        return packed.getvalue()


class SheetPart:
    def __init__(
        self, archive: ZipFile, name: str, part: str, shared: bytes, awaits_calculation: bool
    ) -> None:
        self._archive, self._name, self._part, self._shared = archive, name, part, shared
        self._awaits_calculation, self._searching = awaits_calculation, Lock()

    def stretches(self) -> Iterator[Stretch]:
        with self._archive.open(self._part) as file:
            yield from stretches(file, max(STRETCH_BYTES, STRETCH_PER_SHARED_BYTE * len(self._shared)))

    def load(self, placed: tuple[Stretch, range]) -> tuple[Loaded | None, Oddities]:
        stretch, columns = placed
        xml, oddities = stretch.xml, Oddities.of(stretch.xml)
        may_be_far = columns and xml.str.contains(far_cell(columns.stop, stretch.size_so_far)).item()
        may_await = self._awaits_calculation and 0 < oddities.zeros == oddities.formulas
        with self._searching:
            if may_be_far:
                rows, places = self._filled_cells
                check_span(self._name, rows, places, int(places.min()))
            placeholders = may_await and self._has_placeholders
        unsaved = ZERO_VALUE if placeholders else NO_VALUE if oddities.errors or oddities.valueless else None
        with ZipFile(packed := io.BytesIO(self._shared), "a") as copy, copy.open(self._part, "w") as file:
            file.writelines(stretch.as_sheet(columns.start, unsaved))
        return Loader(packed.getvalue(), self._name, stretch.top).load(loses_digits(xml)), oddities

    @cached_property
    def _filled_cells(self) -> Indices:
        """Listing every cell is slow, so that is done only where a search finds one that may be far off."""
        return np.concatenate([filled_cells(stretch.xml) for stretch in self.stretches()], axis=1)

    @cached_property
    def _has_placeholders(self) -> bool:
        """Some programs save 0 for every formula, and ask Excel to calculate on opening."""
        return all(
            each.zeros == each.formulas for each in (Oddities.of(part.xml) for part in self.stretches())
        )


def with_columns_in_use(found: Iterable[Stretch]) -> Iterator[tuple[Stretch, range]]:
    """Going by the first cells."""
    columns = range(0)
    for stretch in found:
        for length in (FIRST_CHARACTERS, None):
            if not columns and len(used := filled_cells(stretch.xml.str.slice(0, length))[1]):
                columns = range(used.min(), used.max() + 1)
        yield stretch, columns


def joined(parts: Sequence[Loaded], merged: Sequence[Block]) -> Sheet:
    if not parts:
        return Sheet(pl.Series(dtype=pl.String), np.empty((0, 0)))
    bottoms = [part.top + part.numbers.shape[1] for part in parts]
    if any(part.top < bottom for part, bottom in zip(parts[1:], bottoms, strict=False)):
        raise Damaged  # Its rows are out of order.
    left = min(part.left for part in parts)
    shape = max(part.left + len(part.numbers) for part in parts) - left, bottoms[-1]
    check_size(*reversed(shape))
    numbers, places = np.full(shape, np.nan), np.zeros(shape, np.uint32)
    typed, has_decimals, start = np.zeros(shape, bool), np.zeros(shape[0], bool), 1
    for part, bottom in zip(parts, bottoms, strict=True):
        at = slice(part.left - left, part.left - left + len(part.numbers)), slice(part.top, bottom)
        numbers[at], typed[at] = part.numbers, part.typed
        has_decimals[at[0]] |= part.has_decimals
        places[at] = np.arange(start, start := start + len(part.texts)).reshape(part.numbers.shape)
    numbers[typed & ~has_decimals[:, None]] = np.nan
    texts = pl.concat([pl.Series([None], dtype=pl.String), *(part.texts for part in parts)], rechunk=True)
    return Sheet(texts.gather(places.ravel()), numbers, left, merged)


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
