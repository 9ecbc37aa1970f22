"""The rows that a model is fitted to, and the one pass over them."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine import Model, holdout_mask, prediction_errors
from engine.errors import InputError
from engine.numerics.reduction import Reduction, reduce
from engine.progress import Progress
from engine.terms import check_size, count_terms
from engine.types import Array, Indices, Mask
from mvlr_gui.study.data.encoding import Encoding, columns_used
from mvlr_gui.study.data.formulas import Formula, parse_formula
from mvlr_gui.study.data.table import Column, Table
from mvlr_gui.study.project.settings import Settings
from mvlr_gui.study.text.numbers import listed

SAMPLE_ROWS = 1_000
SAMPLE_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Rows:
    positions: Indices
    """Where each row stands in the table, in rising order."""
    X: Array
    y: Array

    def __len__(self) -> int:
        return len(self.y)

    def take(self, places: Indices) -> "Rows":
        return Rows(self.positions[places], self.X[places], self.y[places])

    def places_of(self, positions: Indices) -> Indices:
        """Where these table rows stand among the rows here. Those that are not here are dropped."""
        places = self.positions.searchsorted(positions)
        inside = places < len(self)
        return np.extract(self.positions[places[inside]] == positions[inside], places[inside])

    def rmse(self, model: Model) -> float:
        return prediction_errors(model, self.X, self.y).rmse

    @cached_property
    def _extremes(self) -> list[int]:
        return [int(find(column)) for column in (self.y, *self.X.T[:20]) for find in (np.argmin, np.argmax)]

    def sample(self, size: int) -> "Rows":
        """For plotting: a seeded sample that keeps the extremes."""
        if len(self) <= size:
            return self
        extremes = self._extremes[: size // 4]
        drawn = np.random.default_rng(0).choice(len(self), size - len(extremes), replace=False)
        return self.take(np.union1d(drawn, extremes))


@dataclass(frozen=True, eq=False)
class Dataset:
    target: Column
    encoding: Encoding
    incomplete: Mask
    """For each table row, whether it lacks the target or a chosen feature."""
    training: Rows
    held_out: Rows
    reduction: Reduction

    @property
    def table(self) -> Table:
        return self.encoding.table

    @cached_property
    def term_names(self) -> list[str]:
        return self.reduction.basis.terms.names(self.encoding.names)

    @cached_property
    def parameter_names(self) -> list[str]:
        """In the order of θ."""
        return ["intercept"] * self.reduction.intercept + self.term_names

    def features_of(self, term: int) -> list[str]:
        """The chosen features that a term is made from."""
        return [self.encoding.sources[place][0].text for place, _ in self.reduction.basis.terms.table[term]]

    @cached_property
    def sample(self) -> Rows:
        return self.training.sample(min(SAMPLE_ROWS, max(SAMPLE_CELLS // len(self.term_names), 50)))


def build_dataset(table: Table, settings: Settings, progress: Progress) -> Dataset:
    target, formulas = _chosen(table, settings)
    inputs = [table.column(name) for name in columns_used(formulas)]
    incomplete = np.zeros(table.row_count, bool)
    for column in (target, *inputs):
        if column.missing_count:
            incomplete |= column.missing
    used = ~incomplete
    used[table.switched_off] = False
    positions = np.flatnonzero(used)
    if not len(positions):
        raise InputError(_why_no_rows(table, [target, *inputs]))
    held = positions[:0]
    if settings.holdout:
        aside = holdout_mask(len(positions), settings.holdout, settings.seed)
        positions, held = positions[~aside], positions[aside]

    def of_training(column: Column) -> Array:
        return column.usable if len(positions) == table.row_count else column.usable[positions]

    values = {column.name: of_training(column) for column in inputs}
    encoding = Encoding.learn(table, formulas, values, settings.intercept)
    indicators = encoding.indicators
    numeric = len(encoding.sources) - len(indicators)
    check_size(len(positions), count_terms(numeric, len(indicators), settings.degree, settings.interactions))
    training = Rows(positions, encoding.matrix(values, positions), of_training(target).copy())
    # The engine then need not check that they are unchanged each time it reads them.
    training.X.flags.writeable = training.y.flags.writeable = False
    held_out = Rows(held, encoding.matrix_of_rows(held), target.usable[held])
    return Dataset(
        target, encoding, incomplete, training, held_out, _reduced(training, encoding, settings, progress)
    )


def with_terms(data: Dataset, settings: Settings, progress: Progress) -> Dataset:
    """The same rows under another degree, cross terms or intercept."""
    if data.encoding.levels and data.encoding.intercept != settings.intercept:
        return build_dataset(data.table, settings, progress)
    return replace(data, reduction=_reduced(data.training, data.encoding, settings, progress))


def _reduced(rows: Rows, encoding: Encoding, settings: Settings, progress: Progress) -> Reduction:
    shape = settings.degree, settings.interactions, settings.intercept
    return reduce(rows.X, rows.y, *shape, encoding.indicators, progress)


def _chosen(table: Table, settings: Settings) -> tuple[Column, list[Formula]]:
    if not table.row_count:
        raise InputError("The table has no rows yet.")
    if not settings.target:
        raise InputError("Choose a target: a column of numbers to predict.")
    target = table.column(settings.target)
    if target.kind not in ("number", "date"):
        raise InputError(f"The target must hold numbers, but “{target.name}” is a {target.kind} column.")
    if not settings.features:
        raise InputError(f"Choose at least one feature to predict “{target.name}” from.")
    [(commonest, times)] = Counter(settings.features).most_common(1)
    if times > 1:
        raise InputError(f"The feature “{commonest}” is chosen twice.")
    formulas = [parse_formula(feature, table) for feature in settings.features]
    for name in columns_used(formulas):
        if name == target.name:
            raise InputError(f"“{name}” is the target, so no feature can use it.")
        if table.column(name).kind == "text":
            raise InputError(f"“{name}” is free text, which cannot be a feature until it is made a category.")
    return target, formulas


def missing_counts(columns: list[Column]) -> str:
    gaps = [column for column in columns if column.missing_count]
    return listed([f"“{column.name}” is missing in {column.missing_count:,}" for column in gaps])


def _why_no_rows(table: Table, columns: list[Column]) -> str:
    if len(table.switched_off) == table.row_count:
        return "Every row is switched off."
    counts = missing_counts(sorted(columns, key=lambda column: -column.missing_count))
    return f"No row in use has the target and every chosen feature. Of {table.row_count:,}, {counts}."
