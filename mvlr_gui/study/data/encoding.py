"""How raw columns become the numbers of X: formulas are worked out, and categories become indicators."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

import numpy as np

from engine.errors import InputError
from engine.types import Array, Indices
from mvlr_gui.study.data.formulas import Formula
from mvlr_gui.study.data.table import EPOCH, Column, Table, level_place
from mvlr_gui.study.text.numbers import parse_number, quoted


@dataclass(frozen=True, eq=False)
class Encoding:
    table: Table
    formulas: tuple[Formula, ...]
    """One for each feature. A plain column is the simplest formula."""
    levels: Mapping[str, list[int]]
    """For each category, the positions of the levels that the fit saw. The first is its baseline, if any."""
    intercept: bool = True

    @staticmethod
    def learn(
        table: Table, formulas: Sequence[Formula], values: Mapping[str, Array], intercept: bool
    ) -> "Encoding":
        levels = {
            name: np.flatnonzero(np.bincount(codes.astype(np.intp))).tolist()
            for name, codes in values.items()
            if table.column(name).kind == "category"
        }
        return Encoding(table, tuple(formulas), levels, intercept)

    def baseline(self, name: str) -> int | None:
        """The level that has no term. Without an intercept the first category keeps them all, as in R."""
        keeps_all = not self.intercept and name == next(iter(self.levels))
        # A single level is kept too, and is then reported like any constant column.
        return None if keeps_all or len(self.levels[name]) == 1 else self.levels[name][0]

    @cached_property
    def inputs(self) -> list[Column]:
        """The raw columns that the features use, in order of first use."""
        return [self.table.column(name) for name in columns_used(self.formulas)]

    @cached_property
    def sources(self) -> list[tuple[Formula, int | None]]:
        """For each column of X: its feature, and the level if it is an indicator."""
        sources: list[tuple[Formula, int | None]] = []
        for formula in self.formulas:
            if seen := self.levels.get(formula.text):
                baseline = self.baseline(formula.text)
                sources += [(formula, level) for level in seen if level != baseline]
            else:
                sources.append((formula, None))
        return sources

    @cached_property
    def names(self) -> list[str]:
        return [
            formula.text
            if level is None
            else f"{formula.text}={self.table.column(formula.text).levels[level]}"
            for formula, level in self.sources
        ]

    @cached_property
    def indicators(self) -> list[int]:
        return [place for place, (_, level) in enumerate(self.sources) if level is not None]

    def level_names(self, name: str) -> list[str]:
        return [self.table.column(name).levels[level] for level in self.levels[name]]

    def matrix(self, values: Mapping[str, Array], rows: Indices | None = None) -> Array:
        """X for raw values by column name. `rows` are their table positions, for naming a fault."""
        X = np.empty((len(values[self.inputs[0].name]), len(self.sources)), order="F")
        for place, (formula, level) in enumerate(self.sources):
            X[:, place] = formula.evaluate(values, rows) if level is None else values[formula.text] == level
        return X

    def as_seen(self, name: str, values: Array) -> Array:
        """A held-out row must be predicted, so a level that the fit never saw counts as the first it saw."""
        seen = self.levels.get(name)
        return np.where(np.isin(values, seen), values, seen[0]) if seen else values

    def matrix_of_rows(self, rows: Indices) -> Array:
        """X for complete rows of the table."""
        return self.matrix({c.name: self.as_seen(c.name, c.usable[rows]) for c in self.inputs}, rows)

    def typed_value(self, column: Column, text: str) -> float:
        """What the user typed for one input, as that column stores it."""
        if column.kind == "category":
            if (place := level_place(self.level_names(column.name), text)) is None:
                choices = quoted(self.level_names(column.name))
                raise InputError(f"The fit saw no “{text}” in “{column.name}”. Its levels are {choices}.")
            return self.levels[column.name][place]
        if column.kind == "date":
            try:
                moment = datetime.fromisoformat(text.strip())
            except ValueError:
                raise InputError(f"“{column.name}” takes a date such as 2024-03-31, not “{text}”.") from None
            ahead = moment.utcoffset() or timedelta()
            return (moment.replace(tzinfo=None) - EPOCH - ahead) / timedelta(days=1)
        unit = re.escape(column.unit)
        try:
            return parse_number(re.sub(rf"^([-+−]?){unit} *|{unit}$", r"\1", text.strip()))
        except InputError as error:
            raise InputError(f"{column.name}: {error}") from None

    def typed_row(self, texts: Sequence[str]) -> Array:
        """One row of X, from a text for each of `inputs`."""
        if len(texts) != len(self.inputs):
            names = quoted([column.name for column in self.inputs])
            raise InputError(f"A prediction takes one value for each of {names}, but got {len(texts)}.")
        pairs = zip(self.inputs, texts, strict=True)
        return self.matrix(
            {column.name: np.array([self.typed_value(column, text)], float) for column, text in pairs}
        )


def columns_used(formulas: Sequence[Formula]) -> list[str]:
    return list(dict.fromkeys(name for formula in formulas for name in formula.columns))
