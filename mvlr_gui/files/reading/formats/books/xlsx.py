"""Workbooks of Excel 2007 and later.

The library reads a sheet on one core, with no way to watch or stop it, and gives values only. So it is handed
stretches of rows, several at once, each as a small workbook and after a search of its XML.
"""

import io
import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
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
from mvlr_gui.files.reading.ahead import WORKERS, ahead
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
    listing_of,
    stretches,
)
from mvlr_gui.files.reading.limits import check_size

WORKBOOK = "xl/workbook.xml"
SHARED_TEXTS = "xl/sharedstrings.xml"
FRAME_FOLDERS = ("", "_rels", "xl", "xl/_rels")
STRETCH_BYTES = 2_000_000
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
        self._text_parts = [name for name in archive.namelist() if name.lower() == SHARED_TEXTS][:1]
        self.sheet_names = list(self._parts)

    def is_visible(self, name: str) -> bool:
        return name not in self._hidden

    def sheet(self, name: str, most_rows: int | None = None) -> Sheet:
        progress: Progress = (lambda _: self._progress(0)) if most_rows else self._progress
        with reading():
            parts = self._parts[name], self._frame, self._texts
            sheet = SheetPart(self._archive, name, *parts, self._awaits_calculation, progress)
            wanted = takewhile(lambda stretch: not most_rows or stretch.top < most_rows, sheet.stretches())
            found = list(ahead(sheet.load, with_columns_in_use(wanted)))
        merged = [block for _, oddities in found for block in oddities.merged]
        return joined([loaded for loaded, _ in found if loaded], merged)

    @cached_property
    def _frame(self) -> bytes:
        """The workbook without its sheets and its texts."""
        left_out = {*self._parts.values(), *self._text_parts, "xl/calcChain.xml"}
        names = [name for name in self._archive.namelist() if posixpath.dirname(name) in FRAME_FOLDERS]
        return with_parts(b"", {name: [self._archive.read(name)] for name in names if name not in left_out})

    @cached_property
    def _texts(self) -> Future[pl.Series]:
        """Those that the cells of all sheets point to. They are read once, beside the first stretches."""
        return WORKERS.submit(self._read_texts)

    def _read_texts(self) -> pl.Series:
        shared = b"".join(map(self._archive.read, self._text_parts))
        listing, count = listing_of(shared)
        if not count:
            return pl.Series(dtype=pl.String)
        name, part = next(iter(self._parts.items()))
        workbook = with_parts(self._frame, {self._text_parts[0]: [shared], part: [listing]})
        del shared, listing
        sheet = fastexcel.read_excel(workbook).load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        texts = sheet.to_polars().to_series() if sheet.width else pl.Series(dtype=pl.String)
        return texts.extend_constant(None, count - len(texts))


@dataclass
class SheetPart:
    """One sheet's XML in the archive. Several threads load its stretches."""

    archive: ZipFile
    name: str
    part: str
    frame: bytes
    texts: Future[pl.Series]
    awaits_calculation: bool
    progress: Progress
    _share: float = 0.0
    _searching: AbstractContextManager[object] = field(default_factory=Lock)

    def stretches(self) -> Iterator[Stretch]:
        size = self.archive.getinfo(self.part).file_size or 1
        with self.archive.open(self.part) as file:
            for stretch in stretches(file, STRETCH_BYTES):
                self._share = max(self._share, stretch.size_so_far / size)
                self.progress(self._share)
                yield stretch

    def load(self, placed: tuple[Stretch, range]) -> tuple[Loaded | None, Oddities]:
        stretch, columns = placed
        oddities = self._searched(stretch, columns)
        with self._searching:
            may_await = self.awaits_calculation and 0 < oddities.zeros == oddities.formulas
            placeholders = may_await and self._has_placeholders
        unsaved = ZERO_VALUE if placeholders else NO_VALUE if oddities.errors or oddities.valueless else None
        workbook = with_parts(self.frame, {self.part: stretch.as_sheet(columns.start, unsaved)})
        return Loader(workbook, self.name, stretch.top).load(oddities.is_rounded, self.texts), oddities

    def _searched(self, stretch: Stretch, columns: range) -> Oddities:
        xml = stretch.xml()
        if columns and xml.str.contains(far_cell(columns.stop, stretch.size_so_far)).item():
            with self._searching:
                rows, places = self._filled_cells
                check_span(self.name, rows, places, int(places.min()))
        return Oddities.of(xml)

    @cached_property
    def _filled_cells(self) -> Indices:
        """Listing every cell is slow, so that is done only where a search finds one that may be far off."""
        return np.concatenate([filled_cells(stretch.xml()) for stretch in self.stretches()], axis=1)

    @cached_property
    def _has_placeholders(self) -> bool:
        """Some programs save 0 for every formula, and ask Excel to calculate on opening."""
        found = (Oddities.of(stretch.xml()) for stretch in self.stretches())
        return all(each.zeros == each.formulas for each in found)


def with_parts(archive: bytes, parts: Mapping[str, Iterable[bytes]]) -> bytes:
    with ZipFile(packed := io.BytesIO(archive), "a") as copy:
        for name, pieces in parts.items():
            with copy.open(name, "w") as file:
                file.writelines(pieces)
    return packed.getvalue()


def with_columns_in_use(found: Iterable[Stretch]) -> Iterator[tuple[Stretch, range]]:
    """Going by the first cells."""
    columns = range(0)
    for stretch in found:
        for length in (FIRST_CHARACTERS, None):
            if not columns and len(used := filled_cells(stretch.xml().str.slice(0, length))[1]):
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
    numbers, typed, has_decimals = np.full(shape, np.nan), np.zeros(shape, bool), np.zeros(shape[0], bool)
    frames = [pl.DataFrame(schema={str(left + place): pl.String for place in range(shape[0])})]
    for part, above, bottom in zip(parts, [0, *bottoms], bottoms, strict=False):
        at = slice(part.left - left, part.left - left + len(part.numbers)), slice(part.top, bottom)
        numbers[at], typed[at] = part.numbers, part.typed
        has_decimals[at[0]] |= part.has_decimals
        frames += [part.texts[:, :1].clear(part.top - above), part.texts]
    numbers[typed & ~has_decimals[:, None]] = np.nan
    return Sheet(pl.concat(pl.concat(frames, how="diagonal").get_columns()), numbers, left, merged)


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
