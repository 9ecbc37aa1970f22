"""What the library makes of one stretch of an xlsx sheet."""

import logging
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

import fastexcel
import numpy as np
import polars as pl

from engine.types import Array, Mask
from mvlr_gui.files.reading.formats.books.sheet import DAY_SECONDS, Damaged, clock
from mvlr_gui.files.reading.formats.books.sheet_xml import SHARED, TOP

logging.getLogger("fastexcel").setLevel(logging.ERROR)  # It would warn of every empty cell in a lone row.

FIRST_ROWS = 50
EARLY_DATE = r"^(?:18|19[0-2])[0-9]+-[0-9]{2}-[0-9]{2} [0-9:.]{8,}$"
"""The library gives a time or a duration as the date that long after the start of the workbook's calendar."""


@dataclass(frozen=True)
class Loaded:
    """The arrays are indexed by column, then row."""

    top: int
    left: int
    texts: pl.DataFrame
    """Each column is named by its place in the sheet."""
    numbers: Array
    typed: Mask
    """The cells in which 1.234 is a text, and so may mean 1234."""
    has_decimals: Mask
    """The columns with a cell that shows the point to be decimal."""


class Loader:
    def __init__(self, workbook: bytes, name: str, top: int) -> None:
        """Unless `top` is 0, the row above it holds `TOP` alone."""
        self._reader, self._name, self._top = fastexcel.read_excel(workbook), name, top

    def load(self, is_rounded: bool, shared: Future[pl.Series]) -> Loaded | None:
        sheet = self._sheet(dtypes="string")
        if not sheet.width or sheet.height <= bool(self._top):
            return None
        marked = sheet.to_polars()
        if self._top and TOP not in marked.row(0):
            raise Damaged  # Its rows are out of order.
        written, left = marked[bool(self._top) :], sheet.selected_columns[0].absolute_index
        texts = self._with_clocks(pl.concat(written.get_columns(), rechunk=True), written.height)
        texts = with_shared(texts, shared)
        floats = texts.cast(pl.Float64, strict=False)
        if is_rounded:
            floats = pl.concat(self._frame("float").get_columns()).fill_null(floats)
        numbers, height = floats.to_numpy().reshape(written.width, -1), written.height
        columns = {str(left + place): texts.slice(place * height, height) for place in range(written.width)}
        return Loaded(self._top, left, pl.DataFrame(columns), numbers, *self._typed(texts, numbers))

    def _sheet(self, **options: Any) -> fastexcel.ExcelSheet:
        options = {"skip_rows": None if self._top else 0} | options
        sheet: fastexcel.ExcelSheet = self._reader.load_sheet(self._name, header_row=None, **options)
        return sheet

    def _frame(self, kind: str) -> pl.DataFrame:
        return self._sheet(dtypes=kind).to_polars()[bool(self._top) :]

    def _typed(self, texts: pl.Series, numbers: Array) -> tuple[Mask, Mask]:
        """Only a real number converts to a truth value."""
        either, has_decimals = np.zeros(numbers.shape, bool), np.zeros(len(numbers), bool)
        # The first rows settle most columns.
        for rows in (slice(FIRST_ROWS), slice(FIRST_ROWS, None)):
            unsettled = np.zeros(numbers.shape, bool)
            unsettled[:, rows] = np.isfinite(numbers[:, rows]) & ~has_decimals[:, None]
            cells, proofs = texts.filter(unsettled.ravel()), np.zeros(numbers.shape, bool)
            either[unsettled] = cells.str.contains(r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$").to_numpy()
            proofs[unsettled] = cells.str.contains(r"^-?[0-9]+\.[0-9]+$").to_numpy()
            has_decimals |= (proofs & ~either).any(axis=1)
        if (typed := either & ~has_decimals[:, None]).any():
            typed &= self._frame("boolean").select(pl.all().is_null()).to_numpy().T
        return typed, has_decimals

    def _with_clocks(self, texts: pl.Series, height: int) -> pl.Series:
        early = texts.str.contains(EARLY_DATE).arg_true().to_numpy()
        if not len(early):
            return texts
        spans = pl.concat(self._frame("duration").get_columns())
        seconds = spans.gather(early).dt.total_milliseconds().to_numpy() / 1000
        columns, rows = np.divmod(early, height)
        timed = np.abs(seconds) < DAY_SECONDS
        # Only its format tells 30 hours from a day in 1900, and only a row loaded alone shows that.
        long = np.flatnonzero(np.abs(seconds) >= DAY_SECONDS)
        firsts = long[np.unique(columns[long], return_index=True)[1]]
        for row in np.unique(rows[firsts]):
            alone = self._sheet(skip_rows=self._top + int(row), n_rows=1).selected_columns
            timed[long] |= np.array([column.dtype == "duration" for column in alone])[columns[long]]
        return texts.scatter(early[timed], pl.Series(map(clock, seconds[timed].tolist()), dtype=pl.String))


def with_shared(texts: pl.Series, shared: Future[pl.Series]) -> pl.Series:
    if not (points := texts.str.starts_with(SHARED).fill_null(False)).any():
        return texts
    places = pl.select(pl.when(points).then(texts.str.strip_prefix(SHARED).cast(pl.UInt32, strict=False)))
    if places.count().item() < points.sum() or places.max().item() >= len(shared.result()):
        raise Damaged
    return shared.result().gather(places.to_series()).zip_with(points, texts)
