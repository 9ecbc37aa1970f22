"""The columns and rows that a first look covers. None of it needs a model."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from engine.errors import InputError
from engine.types import Array, Indices
from mvlr_gui.study.data.model_columns import usable_rows
from mvlr_gui.study.data.outcome import Outcome
from mvlr_gui.study.data.parsing import readable
from mvlr_gui.study.data.table import Column, Table
from mvlr_gui.study.project.defaults import target_columns
from mvlr_gui.study.project.feature_edits import formulas_of
from mvlr_gui.study.project.project import Project

JITTER = 0.56  # The share of a level's room that its dots spread over.


@dataclass(frozen=True)
class Survey:
    """Two are equal when they cover the same, so one serves as the key of a calculation."""

    table: Table
    target: str
    formulas: tuple[str, ...]
    _made: dict[str, Column] = field(default_factory=dict, compare=False)

    @staticmethod
    def of(project: Project) -> "Survey":
        return Survey(project.table, project.settings.target, tuple(formulas_of(project)))

    @cached_property
    def names(self) -> list[str]:
        """The table's columns but for free text, then the formulas that give one number a row."""
        plain = [column.name for column in self.table.columns if column.kind != "text"]
        formulas = readable(self.table, *filter(None, [*self.formulas, self.target]))
        made = [each.text for each in formulas if not each.categories and not each.is_column]
        return list(dict.fromkeys([*plain, *made]))

    @cached_property
    def numbers(self) -> list[str]:
        """Dates are among them."""
        stored = self.table.by_name
        return [name for name in self.names if name not in stored or stored[name].kind != "category"]

    @property
    def has_target(self) -> bool:
        return self.target in self.numbers

    def has_pair(self, names: Sequence[str]) -> bool:
        return len(names) == 2 and set(names) <= set(self.names)

    def against_target(self, pair: Sequence[str]) -> tuple[str, ...]:
        """The first feature of a pair with the target, or nothing."""
        features = [name for name in pair if name in self.candidates]
        return (features[0], self.target) if features and self.has_target else ()

    @cached_property
    def candidates(self) -> list[str]:
        """Those that could be features."""
        barred = {self.target, *target_columns(self.table, self.target)}
        return [name for name in self.names if name not in barred]

    def column(self, name: str) -> Column:
        """Where a formula fails, it has a gap."""
        if name not in self.table.by_name and name not in self._made:
            self._made[name] = Outcome.of(name, self.table).fitted
        return self.table.by_name.get(name) or self._made[name]

    def rows_with(self, *columns: Column) -> Indices:
        """Those that are switched on, and have all of these."""
        return usable_rows(self.table, columns)[0]

    def cells(self, column: Column, rows: Indices) -> Array:
        return column.usable if len(rows) == self.table.row_count else column.usable[rows]

    def sample(self, rows: Indices, columns: Sequence[Column], size: int) -> Indices:
        """Seeded, and with each column's extremes, so that its dots span what the rows span."""
        if len(rows) <= size:
            return rows
        extremes = set()
        for column in columns:
            cells = self.cells(column, rows)
            with suppress(ValueError):  # A column of gaps has none.
                extremes |= {int(np.nanargmin(cells)), int(np.nanargmax(cells))}
        drawn = np.random.default_rng(0).choice(len(rows), size, replace=False)
        places = [*extremes, *drawn[~np.isin(drawn, list(extremes))]][:size]
        return np.sort(rows[places])

    def require_rows(self) -> None:
        if self.table.row_count and not self.names:
            raise InputError("The table has only free text, which cannot be plotted.")
        if len(self.table.switched_off) == self.table.row_count:
            raise InputError(
                "Every row is switched off." if self.table.row_count else "The table has no rows yet."
            )


def placed(column: Column, rows: Indices, axis: int) -> Array:
    """Where rows stand along an axis, 0 or 1. A level's are spread out, each always by the same amount."""
    if not column.levels:
        return column.usable[rows]
    step = (0.7548776662466927, 0.5698402909980532)[axis]  # Multiples of these fill a square evenly.
    return np.asarray(column.usable[rows] + JITTER * (rows * step % 1 - 0.5))
