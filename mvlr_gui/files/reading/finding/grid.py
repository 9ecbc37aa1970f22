"""Every cell of a file, titles and notes included, in arrays that can be searched quickly."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.progress import Progress, no_progress
from engine.types import Array, Indices, Mask
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.cells.recognition import read_cells
from mvlr_gui.files.reading.limits import check_size

Position: TypeAlias = int | np.intp

CELLS_AT_ONCE = 250_000
NO_SPELLING = pl.DataFrame([[None]] * 3, schema=dict.fromkeys(("text", "unit", "written"), pl.String))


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
    places: NDArray[np.uint32]
    """Each cell's row in `spellings`. A cell that came as a number has none, and points to row 0."""
    spellings: pl.DataFrame
    merged: tuple[Block, ...] = ()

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
            parts.append(read_cells(texts.slice(start, CELLS_AT_ONCE).rechunk()))
        cells = pl.concat(parts).with_columns(written=texts)
        return cls(
            cells["form"].to_numpy(writable=True).reshape(width, -1),
            cells["value"].to_numpy(writable=True).reshape(width, -1),
            np.arange(1, len(cells) + 1, dtype=np.uint32).reshape(width, -1),
            pl.concat([NO_SPELLING, cells.select(NO_SPELLING.columns)]),
        )

    @classmethod
    def of_frame(cls, frame: pl.DataFrame) -> Self:
        """From columns of texts or of numbers."""
        columns = frame.get_columns()
        is_text = np.array([isinstance(kind, pl.String) for kind in frame.dtypes])
        written = np.flatnonzero(is_text).tolist()
        grid = cls.blank(frame.width, frame.height)
        for index in np.flatnonzero(~is_text).tolist():
            grid.values[index] = columns[index].to_numpy()
        finite = np.isfinite(grid.values)
        grid.forms[:] = finite * np.uint8(forms.NUMBER)
        for index in np.flatnonzero(~finite.all(axis=1) & ~is_text).tolist():
            grid.values[index, ~finite[index]] = np.nan
            grid.forms[index, ~finite[index] & columns[index].is_not_null().to_numpy()] = forms.MISSING
        if not written:
            return grid
        read = cls.of_texts(pl.concat([columns[index] for index in written]), len(written))
        grid.forms[written], grid.values[written], grid.places[written] = read.forms, read.values, read.places
        return cls(grid.forms, grid.values, grid.places, read.spellings)

    @classmethod
    def stacked(cls, parts: Iterable[Self], expected_height: int) -> Self:
        """One grid below another. Each is copied into place as it comes, so that only one is held."""
        whole, row = cls.blank(0, 0), 0
        spellings, offset = [NO_SPELLING], 1
        for part in parts:
            if part.width > whole.width or row + part.height > whole.height:
                expected_height = max(expected_height, row + part.height)
                larger = cls.blank(max(part.width, whole.width), expected_height)
                larger.paste(whole.top(row), 0, 0)
                whole = larger
            whole.paste(part, row, offset if len(part.spellings) > 1 else None)
            spellings.append(part.spellings)
            row, offset = row + part.height, offset + len(part.spellings)
        return replace(whole.top(row), spellings=pl.concat(spellings, rechunk=True))

    def paste(self, part: Self, row: int, offset: int | None) -> None:
        """`offset` is where the part's spellings will start. None leaves its cells with no spelling."""
        rows = slice(row, row + part.height)
        self.forms[: part.width, rows], self.values[: part.width, rows] = part.forms, part.values
        self.values[part.width :, rows] = np.nan
        if offset is not None:
            self.places[: part.width, rows] = part.places + np.uint32(offset)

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
    def has_any_unit(self) -> bool:
        return bool(self.has_unit.any())

    def units(self, column: int, rows: Indices) -> pl.Series:
        return self.spellings["unit"].gather(self.places[column, rows])

    def texts(self, columns: Position | Indices, rows: Position | Indices) -> pl.Series:
        """The cells' texts. An empty cell gives an empty one."""
        texts: pl.Series = self.spellings["text"][self.places[columns, rows]]
        if texts.has_nulls():
            texts = texts.fill_null(number_texts(self.values[columns, rows]))
        return texts

    def written(self, column: Position, rows: Indices) -> pl.Series:
        """The cells as the file has them, untidied."""
        return self.spellings["written"].gather(self.places[column, rows]).fill_null(self.texts(column, rows))

    def row_texts(self, row: Position) -> list[str]:
        return self.texts(np.arange(self.width), row).to_list()


def number_texts(values: Array) -> pl.Series:
    return pl.Series(values, nan_to_null=True).cast(pl.String).str.strip_suffix(".0").fill_null("")
