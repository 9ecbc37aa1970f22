"""Every cell of a file, titles and notes included, in arrays that can be searched quickly."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self, TypeAlias

import numpy as np
import polars as pl

from engine.progress import Progress, no_progress
from engine.types import Array, Indices, Mask
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.cells.lexicon import NO_SPELLING, Lexicon
from mvlr_gui.files.reading.cells.repeats import Places, grouped
from mvlr_gui.files.reading.limits import check_size

Position: TypeAlias = int | np.intp

CELLS_AT_ONCE, TALL = 250_000, 10_000


class Block(NamedTuple):
    """A rectangle of cells, from 0. It stops short of `bottom` and `right`."""

    top: int
    bottom: int
    left: int
    right: int


@dataclass(frozen=True)
class CellGrid:
    """The arrays are indexed by column, then row."""

    forms: forms.Forms
    values: Array
    places: Places
    """Each cell's row in `spellings`. A cell that came as a number has none, and points to row 0."""
    spellings: pl.DataFrame
    merged: tuple[Block, ...] = ()

    @classmethod
    def blank(cls, width: int, height: int) -> Self:
        check_size(height, width)
        shape = (width, height)
        return cls(np.zeros(shape, np.uint8), np.empty(shape), np.zeros(shape, np.uint32), NO_SPELLING)

    @classmethod
    def of_texts(
        cls, texts: pl.Series, width: int, lexicon: Lexicon | None = None, progress: Progress = no_progress
    ) -> Self:
        """From the cells of one column after another."""
        grid, lexicon = cls.blank(width, len(texts) // width), lexicon or Lexicon()
        # A tall column is read by itself, since what suits its cells may not suit the next one's.
        step = grid.height if TALL <= grid.height <= CELLS_AT_ONCE else CELLS_AT_ONCE
        for start in range(0, len(texts), step):
            progress(start / len(texts))
            part = slice(start, start + step)
            read = lexicon.read(texts[part].rechunk())
            grid.forms.ravel()[part], grid.values.ravel()[part] = read["form"], read["value"]
            grid.places.ravel()[part] = read["place"]
        return replace(grid, spellings=lexicon.spellings)

    @classmethod
    def of_frame(cls, frame: pl.DataFrame, lexicon: Lexicon) -> Self:
        """From columns of texts or of numbers."""
        columns = frame.get_columns()
        is_text = np.array([isinstance(kind, pl.String) for kind in frame.dtypes])
        grid = cls.blank(frame.width, frame.height)
        for index in np.flatnonzero(~is_text).tolist():
            grid.values[index] = columns[index].to_numpy()
        finite = np.isfinite(grid.values)
        grid.forms[:] = finite * np.uint8(forms.NUMBER)
        for index in np.flatnonzero(~finite.all(axis=1) & ~is_text).tolist():
            grid.forms[index, ~finite[index] & columns[index].is_not_null().to_numpy()] = forms.MISSING
            if (endless := np.isinf(grid.values[index])).any():
                spelt = lexicon.read(number_texts(grid.values[index, endless]))
                grid.values[index, endless], grid.places[index, endless] = spelt["value"], spelt["place"]
        if written := np.flatnonzero(is_text).tolist():
            read = cls.of_texts(pl.concat([columns[index] for index in written]), len(written), lexicon)
            grid.forms[written], grid.values[written] = read.forms, read.values
            grid.places[written] = read.places
        return replace(grid, spellings=lexicon.spellings)

    @classmethod
    def stacked(cls, parts: Iterable[Self], expected_height: int) -> Self:
        """Grids with one lexicon, one below another. Each is copied as it comes, so that only one is held."""
        whole, row, spellings = cls.blank(0, 0), 0, NO_SPELLING
        for part in parts:
            if part.width > whole.width or row + part.height > whole.height:
                expected_height = max(expected_height, row + part.height)
                larger = cls.blank(max(part.width, whole.width), expected_height)
                larger.paste(whole.top(row), 0)
                whole = larger
            whole.paste(part, row)
            row, spellings = row + part.height, max(spellings, part.spellings, key=len)
        return replace(whole.top(row), spellings=spellings.rechunk())

    def paste(self, part: Self, row: int) -> None:
        rows = slice(row, row + part.height)
        self.forms[: part.width, rows], self.values[: part.width, rows] = part.forms, part.values
        self.values[part.width :, rows] = np.nan
        spelt = np.flatnonzero(part.places.any(axis=1))  # Zeros that are never written take no memory.
        self.places[spelt, rows] = part.places[spelt]

    def top(self, height: int) -> Self:
        return type(self)(
            self.forms[:, :height], self.values[:, :height], self.places[:, :height], self.spellings
        )

    @property
    def width(self) -> int:
        return int(self.forms.shape[0])

    @property
    def height(self) -> int:
        return int(self.forms.shape[1])

    @cached_property
    def has_unit(self) -> Mask:
        """For each row of `spellings`."""
        return self.spellings["unit"].is_not_null().to_numpy()

    @cached_property
    def distinct_units(self) -> pl.Series:
        return self.spellings["unit"].drop_nulls().unique().cast(pl.String)

    def texts(self, columns: Position | Indices, rows: Position | Indices) -> pl.Series:
        """The cells' texts. An empty cell gives an empty one."""
        texts: pl.Series = self.spellings["text"][self.places[columns, rows]]
        if texts.has_nulls():
            texts = texts.fill_null(number_texts(self.values[columns, rows]))
        return texts

    def alike(self, column: Position, rows: Indices) -> tuple[Indices, Places]:
        """The first of the rows with each spelling, and for every row which of those it is like."""
        places = self.places[column][rows]
        unspelt = np.flatnonzero(places == 0)
        places[unspelt] = len(self.spellings) + np.arange(len(unspelt))
        firsts, codes = grouped(places)
        return rows[firsts], codes

    def written(self, column: Position, rows: Indices) -> pl.Series:
        """The cells as the file has them, if they were read verbatim."""
        return self.spellings["written"].gather(self.places[column, rows]).fill_null(self.texts(column, rows))

    def row_texts(self, row: Position) -> list[str]:
        return self.texts(np.arange(self.width), row).to_list()


def number_texts(values: Array) -> pl.Series:
    return pl.Series(values, nan_to_null=True).cast(pl.String).str.strip_suffix(".0").fill_null("")


def unbroken(rows: Indices) -> Indices | slice:
    """Rising rows as a slice, where none is left out. Their cells then need no copying."""
    return slice(rows[0], rows[-1] + 1) if len(rows) and rows[-1] - rows[0] + 1 == len(rows) else rows
