"""How well each row fits the table's columns, which is what tells data from titles, names and notes."""

import numpy as np
import polars as pl

from engine.basics import Indices, Mask
from mvlr_gui.files.reading import forms
from mvlr_gui.files.reading.grid import Grid

SAMPLE_ROWS = 2_000


def count(cells: Mask) -> Indices:
    """For each row, how many of its cells are set."""
    narrow = np.uint8 if len(cells) < 256 else np.uint32
    return np.asarray(np.add.reduce(cells.view(np.uint8), axis=0, dtype=narrow), np.intp)


class Rows:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.filled = count(grid.forms != forms.EMPTY)
        valued = np.flatnonzero(forms.is_value(grid.forms).any(axis=0))
        typical = valued if len(valued) else np.flatnonzero(self.filled)
        sample = grid.forms[:, typical[:: len(typical) // SAMPLE_ROWS + 1]]
        numbers, dates = forms.is_number(sample).sum(axis=1), forms.is_date(sample).sum(axis=1)
        words = (sample == forms.WORD).sum(axis=1)

        self.number_columns: Mask = (numbers > 0) & (numbers >= np.maximum(words, dates))
        self.date_columns: Mask = (dates > 0) & (dates >= words) & ~self.number_columns
        self.value_columns: Mask = self.number_columns | self.date_columns
        self.used_columns: Mask = (sample != forms.EMPTY).mean(axis=1) >= 0.5
        """Those that most rows fill."""
        self.span = max(int(self.used_columns.sum()), 1)

        self.fits = count(forms.is_number(grid.forms[self.number_columns])) + count(
            forms.is_date(grid.forms[self.date_columns])
        )
        """For each row, the numbers and dates that stand in columns of their kind."""
        self.words = count(grid.forms[self.value_columns] == forms.WORD)
        """For each row, the words that stand where a number or a date belongs."""
        self.blank: Mask = self.filled == 0
        self.after_blank: Mask = np.concatenate([[False], self.blank[:-1]])

    def first_cells(self, rows: Indices) -> pl.Series:
        """The text of each row's first filled cell."""
        return self.grid.texts((self.grid.forms[:, rows] != forms.EMPTY).argmax(axis=0), rows)
