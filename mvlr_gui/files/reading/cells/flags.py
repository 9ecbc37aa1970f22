"""Footnote marks and status flags, as in 12.5* or 12.5 p. They are read as units at first, but are none."""

from dataclasses import replace

import numpy as np
import polars as pl

from engine.types import Mask
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.cells.numbers import MARK
from mvlr_gui.files.reading.finding.grid import CellGrid

FLAG = r"^(?:[bdefprsu]|b?d?e?p?u?)$"
SURE_FLAG = r"[epru]"
"""Estimated, provisional, revised or unreliable. Alone, b, d and s may be billions, days and seconds."""


def without_flags(grid: CellGrid) -> tuple[CellGrid, Mask]:
    """The grid with true units only, and which of its spellings had a mark or a flag."""
    distinct = grid.distinct_units
    if not distinct.str.contains(f"(?:{MARK})$|{FLAG}").any():
        return grid, np.zeros(len(grid.spellings), bool)
    written = grid.spellings["unit"].cast(pl.String)
    units = written.replace(distinct, distinct.str.replace(f"(?:{MARK})$", "")).replace("", None)

    def cells_with(pattern: str) -> Mask:
        return np.asarray(units.str.contains(pattern).fill_null(False).to_numpy()[grid.places])

    flagged, has_unit = cells_with(FLAG), cells_with(".")
    flagged &= (flagged == has_unit).all(axis=1, keepdims=True)
    some_bare = (forms.is_number(grid.forms) & ~has_unit).any(axis=1, keepdims=True)
    marked, spellings = written.ne_missing(units).to_numpy(), grid.spellings.with_columns(unit=units)
    if (flagged & some_bare & cells_with(SURE_FLAG)).any():
        # These get spellings of their own, since in another column the same 12 p may be pence.
        bare = spellings[grid.places[flagged]].with_columns(unit=pl.lit(None, pl.String))
        grid.places[flagged] = len(spellings) + np.arange(len(bare))
        marked, spellings = np.append(marked, np.ones(len(bare), bool)), spellings.vstack(bare).rechunk()
    return replace(grid, spellings=spellings), marked
