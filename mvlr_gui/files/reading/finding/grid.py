"""Every cell of a file, titles and notes included, in arrays that can be searched quickly."""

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


class SpellingsNeeded(Exception):
    """Text that was parsed straight into numbers must be read again, since how they were written matters."""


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
        """Where each spelling first stands among the rows, and for every row which of those it is like."""
        places, chosen = self.places[column], unbroken(rows)
        unspelt = np.flatnonzero((places[chosen] == 0) & (self.forms[column][chosen] != forms.EMPTY))
        if len(unspelt):
            places = places.copy()
            places[rows[unspelt]] = len(self.spellings) + np.arange(len(unspelt))
        return grouped(places[chosen])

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
