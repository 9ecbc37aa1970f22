"""What the readers of xlsx, xls and ods have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Protocol, Self, TypeAlias

import numpy as np
import polars as pl

from engine.errors import InputError
from engine.types import Array, Indices
from mvlr_gui.files.reading.finding.grid import Block, number_texts
from mvlr_gui.files.reading.limits import check_size

Cell: TypeAlias = float | str

UNSAVED = "#UNSAVED!"
"""Stands for a formula that was saved without its value."""
DAY_SECONDS = 86_400
FREE_SPAN = 2_200_000
"""A rectangle of this many cells is read however empty it is."""
MOST_SPAN_PER_CELL = 50
COLUMN_COST = 200
"""Each column takes as much memory as about this many cells."""


class Damaged(InputError):
    def __init__(self) -> None:
        super().__init__("This file is a damaged workbook, or a document of another kind.")


class Locked(InputError):
    def __init__(self) -> None:
        super().__init__("This workbook is locked with a password. Save a copy without one.")


@dataclass(frozen=True)
class Sheet:
    """The rectangle from the first row and the first filled column to the last filled cell."""

    texts: pl.Series
    """One column after another."""
    numbers: Array
    """By column, then row. NaN where a cell is not stored as a number."""
    left: int = 0
    """How many empty columns come first."""
    merged: Sequence[Block] = ()
    """Counted from column A."""

    @classmethod
    def of_blocks(cls, name: str, blocks: Indices, cells: Sequence[Cell], merged: Sequence[Block]) -> Self:
        """Each row of `blocks` is a `Block` that one of `cells` fills."""
        if not cells:
            return cls(pl.Series(dtype=pl.String), np.empty((0, 0)))
        tops, bottoms, lefts, rights = blocks.T
        check_span(name, bottoms - 1, rights - 1, int(lefts.min()))
        places = np.full((rights.max(), bottoms.max()), len(cells))
        places[lefts, tops] = np.arange(len(cells))
        for index in np.flatnonzero((bottoms - tops) * (rights - lefts) > 1):
            places[lefts[index] : rights[index], tops[index] : bottoms[index]] = index
        places = places[lefts.min() :]
        mixed = np.array([*cells, ""], object)
        is_word = np.fromiter(map(isinstance, mixed, repeat(str)), bool)
        numbers = np.where(is_word, np.nan, mixed).astype(float)
        mixed[~is_word] = None
        words = pl.Series(mixed.tolist(), dtype=pl.String)
        texts = words.fill_null(number_texts(numbers)).gather(places.ravel())
        return cls(texts, numbers[places], int(lefts.min()), merged)


class Book(Protocol):
    @property
    def sheet_names(self) -> list[str]: ...

    def is_visible(self, name: str) -> bool: ...

    def sheet(self, name: str, most_rows: int | None = None) -> Sheet:
        """With `most_rows`, a reader may leave out later rows."""


def check_span(name: str, rows: Indices, columns: Indices, left: int) -> None:
    """Given where the filled cells are. A sheet is held as a full rectangle, so a far-off one is costly."""
    height, width = int(rows.max()) + 1, int(columns.max()) + 1 - left
    span = (height + COLUMN_COST) * width
    if span > FREE_SPAN:
        used_rows, used_columns = (pl.Series(each).n_unique() for each in (rows, columns))
        needed = min(2 * used_rows * used_columns, MOST_SPAN_PER_CELL * len(rows))
        if span > FREE_SPAN + needed + COLUMN_COST * used_columns:
            far = np.argmax(rows if height / used_rows > width / used_columns else columns)
            raise InputError(
                f"Cell {cell_name(int(rows[far]), int(columns[far]))} of the sheet “{name}” lies far from "
                f"the rest, so that the cells span {height:,} rows by {width:,} columns. "
                "Delete it, or copy the table to a new workbook."
            )
    check_size(height, width)


def cell_name(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return f"{letters}{row + 1}"


def clock(seconds: float) -> str:
    """A time of day or a duration, whose hours go on past 24."""
    minutes, milliseconds = divmod(round(abs(seconds) * 1000), 60_000)
    text = f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}".removesuffix(".000")
    return f"-{text}" if seconds < 0 else text
