"""One column's cells, and the kind that they make."""

from functools import cached_property

import numpy as np
import polars as pl

from engine.types import Indices, Mask
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.cells.levels import as_levels, is_free_text
from mvlr_gui.files.reading.cells.numbers import unit_key
from mvlr_gui.files.reading.finding.grid import CellGrid
from mvlr_gui.study.data.table import Column, Kind

SCALING_UNIT = r"(?i)^\W*(?:%|‰|k|m|mn|b|bn|thousand|million|billion|lakh|lac|crore|cr)s?\.?$"
"""Beside such a unit, a bare number may be on either scale."""
LEADING_SHARE = 0.8
FEW_VALUES = 10


class Cells:
    def __init__(self, name: str, grid: CellGrid, column: int, rows: Indices) -> None:
        self.name, self.grid, self.column, self.rows = name, grid, column, rows
        unbroken = rows[-1] - rows[0] + 1 == len(rows)
        chosen = slice(rows[0], rows[-1] + 1) if unbroken else rows
        self.forms = grid.forms[column, chosen]
        self.values = grid.values[column, chosen]
        self.places = grid.places[column, chosen]
        tally = (np.count_nonzero(self.forms == form) for form in range(self.forms.max() + 1))
        self.counts = {form: count for form, count in enumerate(tally) if count}

    def texts(self, which: Mask | Indices) -> pl.Series:
        return self.grid.texts(self.column, self.rows[which])

    @cached_property
    def units(self) -> pl.DataFrame | None:
        """Each cell's unit and its key, if any cell has one."""
        if not self.grid.has_any_unit or not self.grid.has_unit[self.places].any():
            return None
        units = self.grid.units(self.column, self.rows)
        distinct = units.drop_nulls().unique()
        keys = distinct.to_frame().select(unit_key(pl.first())).to_series()
        return pl.DataFrame({"unit": units, "key": units.replace(distinct, keys)})

    @cached_property
    def in_one_unit(self) -> tuple[Mask, str]:
        """The numbers that share the leading unit, and that unit."""
        numbers = forms.is_number(self.forms)
        if self.units is None:
            return numbers, ""
        keys = self.units["key"]
        leading = commonest(keys)
        shared = keys.eq_missing(leading).to_numpy()
        bare = numbers & keys.is_null().to_numpy()
        unit = self.units["unit"].filter(shared)
        is_money = unit.str.contains(r"^\p{Sc}$").all() and keys.drop_nulls().n_unique() == 1
        if bare.sum() > shared.sum() and not is_money:
            return bare, ""
        if unit.str.contains(SCALING_UNIT).all() and leading != "m":
            bare &= self.values == 0
        return shared | bare, commonest(unit)

    @property
    def mixes_units(self) -> bool:
        """Whether no unit leads by enough to call the others strays."""
        numbers = np.count_nonzero(forms.is_number(self.forms))
        others = numbers - np.count_nonzero(self.in_one_unit[0])
        return bool(others > max((1 - LEADING_SHARE) * numbers, 1))

    def likely_kind(self) -> Kind:
        if forms.WORD not in self.counts and self.units is None and not forms.is_date(self.forms).any():
            valued = max(self.counts) != forms.NOTHING
            return "number" if valued else "category"
        words, dates = self.forms == forms.WORD, np.count_nonzero(forms.is_date(self.forms))
        numbers = self.in_one_unit[0]
        if dates > np.count_nonzero(numbers) and dates >= np.count_nonzero(words):
            # Seasons such as 2011-12, 2012-13 are labels, though some look like months.
            near_misses = self.texts(words).str.contains("^[0-9]").sum()
            if near_misses <= max(2, dates / 10):
                return "date"
        if not self.mixes_units and self.is_measured(numbers):
            return "number"
        return "text" if is_free_text(self.texts(self.forms > forms.MISSING)) else "category"

    def is_measured(self, numbers: Mask) -> bool:
        """Whether these are numbers with some strays, and not labels such as 1, 2, 3+ or 1Story, Split."""
        others = (self.forms >= forms.WORD) & ~numbers
        count, other_count = np.count_nonzero(numbers), np.count_nonzero(others)
        if not count or not other_count:
            return bool(count)
        strays = self.texts(others)
        many_values = pl.Series(self.values[numbers][:10_000]).n_unique() > FEW_VALUES
        if other_count > count:
            return bool(many_values and strays.n_unique() <= 3 and other_count < 10 * count)
        labels = strays if self.in_one_unit[1].isalpha() else strays.filter(strays.str.contains("[0-9]"))
        return many_values or labels.is_duplicated().sum() < max(3, count / 20)

    def as_column(self, kind: Kind, keep_texts: bool = False) -> Column:
        """With `keep_texts`, a "None" among numbers is kept as a stray, so that it can be a level again."""
        if kind in ("category", "text"):
            filled = self.forms > forms.MISSING
            values = np.full(len(self.rows), np.nan)
            values[filled], levels = as_levels(self.texts(filled), merge=kind == "category")
            return Column(self.name, kind, values, levels)
        fitting, unit = self.in_one_unit if kind == "number" else (forms.is_date(self.forms), "")
        if fitting.all():
            return Column(self.name, kind, self.values, unit=unit)
        odd = np.flatnonzero(~fitting & (self.forms >= (forms.NOTHING if keep_texts else forms.WORD)))
        strays = dict(zip(odd.tolist(), self.texts(odd), strict=True)) if len(odd) else {}
        return Column(self.name, kind, np.where(fitting, self.values, np.nan), unit=unit, strays=strays)


def commonest(texts: pl.Series) -> str:
    """Of equals, the first."""
    filled = texts.drop_nulls()
    return str(filled.unique(maintain_order=True)[filled.unique_counts().arg_max() or 0])
