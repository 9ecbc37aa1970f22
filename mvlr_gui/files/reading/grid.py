"""Every cell of a file, titles and notes included, in arrays that can be searched quickly."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.basics import Array, Indices, Mask, Progress, no_progress
from mvlr_gui.files.reading import forms
from mvlr_gui.files.reading.cells import read_cells
from mvlr_gui.files.reading.limits import check_size

CELLS_AT_ONCE = 250_000
NO_SPELLING = pl.DataFrame({"text": [None], "unit": [None]}, schema={"text": pl.String, "unit": pl.String})


@dataclass(frozen=True)
class Grid:
    """The arrays are indexed by column, then row."""

    forms: forms.Forms
    values: Array
    places: NDArray[np.uint32]
    """Each cell's row in `spellings`. A cell that came as a number has none, and points to row 0."""
    spellings: pl.DataFrame

    @classmethod
    def blank(cls, width: int, height: int) -> Self:
        check_size(height, width)
        shape = (width, height)
        return cls(np.zeros(shape, np.uint8), np.empty(shape), np.zeros(shape, np.uint32), NO_SPELLING)

    @classmethod
    def of_texts(cls, texts: pl.Series, width: int, progress: Progress = no_progress) -> Self:
        """From the cells of one column after another."""
        parts = []
        for start in range(0, max(len(texts), 1), CELLS_AT_ONCE):
            progress(start / max(len(texts), 1))
            parts.append(read_cells(texts.slice(start, CELLS_AT_ONCE)))
        cells = pl.concat(parts)
        return cls(
            cells["form"].to_numpy(writable=True).reshape(width, -1),
            cells["value"].to_numpy(writable=True).reshape(width, -1),
            np.arange(1, len(cells) + 1, dtype=np.uint32).reshape(width, -1),
            pl.concat([NO_SPELLING, cells.select(NO_SPELLING.columns)]),
        )

    @classmethod
    def of_frame(cls, frame: pl.DataFrame, progress: Progress = no_progress) -> Self:
        """From columns of texts or of numbers."""
        columns = frame.get_columns()
        written = [index for index, column in enumerate(columns) if column.dtype == pl.String]
        grid = cls.blank(frame.width, frame.height)
        for index, column in enumerate(columns):
            if column.dtype != pl.String:
                grid.values[index] = column.to_numpy()
                grid.forms[index] = np.isfinite(grid.values[index]) * np.uint8(forms.NUMBER)
                if not grid.forms[index].all():
                    blank = grid.forms[index] == forms.EMPTY
                    grid.values[index, blank] = np.nan
                    grid.forms[index, blank & column.is_not_null().to_numpy()] = forms.MISSING
        if not written:
            return grid
        read = cls.of_texts(pl.concat([columns[index] for index in written]), len(written), progress)
        grid.forms[written], grid.values[written], grid.places[written] = read.forms, read.values, read.places
        return cls(grid.forms, grid.values, grid.places, read.spellings)

    @classmethod
    def stacked(cls, parts: list[Self]) -> Self:
        """One grid below another. The list is emptied on the way, to give its memory back."""
        grid = cls.blank(max(part.width for part in parts), sum(part.height for part in parts))
        spellings, row, offset = [], 0, 0
        while parts:
            part = parts.pop(0)
            rows = slice(row, row + part.height)
            grid.forms[: part.width, rows], grid.values[: part.width, rows] = part.forms, part.values
            grid.values[part.width :, rows] = np.nan
            if len(part.spellings) > 1 or not spellings:
                grid.places[: part.width, rows] = part.places + np.uint32(offset)
                spellings.append(part.spellings)
                offset += len(part.spellings)
            row = rows.stop
        return cls(grid.forms, grid.values, grid.places, pl.concat(spellings, rechunk=True))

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

    def units(self, column: int, rows: Indices) -> pl.Series:
        return self.spellings["unit"].gather(self.places[column, rows])

    def texts(self, columns: int | Indices, rows: int | Indices) -> pl.Series:
        """The cells' texts. An empty cell gives an empty one."""
        texts = self.spellings["text"].gather(self.places[columns, rows])
        if texts.has_nulls():
            texts = texts.fill_null(number_texts(self.values[columns, rows]))
        return texts

    def row_texts(self, row: int) -> Sequence[str]:
        return self.texts(np.arange(self.width), row).to_list()


def number_texts(values: Array) -> pl.Series:
    return pl.Series(values, nan_to_null=True).cast(pl.String).str.strip_suffix(".0").fill_null("")
