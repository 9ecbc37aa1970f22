"""How columns go together: their correlations, and how well each alone predicts the target."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from engine.errors import InputError
from engine.progress import Progress
from engine.types import Array, Indices
from mvlr_gui.study.data.table import Column, Table
from mvlr_gui.study.explore.survey import Survey
from mvlr_gui.study.project.column_roles import is_identifier

BLOCK_CELLS = 200_000
CHOOSING_ROWS = 50_000  # Enough to choose columns by.
MOST_MATRIX_LEVELS = 12
USUAL_MAPPED, MOST_MAPPED = 15, 100


def _standardised(values: Array) -> Array:
    """About zero and within ±1, so that no square overflows and no offset swallows the digits."""
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if not high > low:
        return values * 0
    some = values[:: 1 + len(values) // 1000]
    centre = np.median(known) if len(known := some[~np.isnan(some)]) else low
    centred: Array = values - centre
    centred /= high - low
    return centred


@dataclass(frozen=True, eq=False)
class Correlations:
    names: list[str]
    r: Array
    """Pearson's, for each pair over the rows that have both. NaN where either does not vary in those."""
    counts: Array

    @staticmethod
    def of(survey: Survey, names: list[str], progress: Progress) -> "Correlations":
        rows, size = survey.rows_with(), len(names)
        columns = [_standardised(survey.cells(survey.column(name), rows)) for name in names]
        counts, sums, squares, products = np.zeros((4, size, size))
        for start in range(0, len(rows), step := BLOCK_CELLS // size):
            progress(start / len(rows))
            block = np.array([values[start : start + step] for values in columns])
            if (gaps := np.isnan(block)).any():
                block[gaps], known = 0, (~gaps).astype(float)
            else:
                known = np.ones((1, block.shape[1]))
            counts += known @ known.T
            sums += block @ known.T
            squares += block**2 @ known.T
            products += block @ block.T
        with np.errstate(all="ignore"):
            spreads = squares - sums**2 / counts
            spreads[~(spreads > 1e-12 * squares)] = np.nan
            r = (products - sums * sums.T / counts) / np.sqrt(spreads * spreads.T)
        return Correlations(names, np.clip(r, -1, 1), counts)


@dataclass(frozen=True)
class Merit:
    name: str
    score: float
    """The adjusted R² of the model with this feature alone and its gaps filled. NaN if it has none."""
    terms: int
    gaps: int


_RANKINGS: WeakKeyDictionary[Table, dict[object, list[Merit]]] = WeakKeyDictionary()
_RANKING = Lock()


def ranking(survey: Survey, progress: Progress) -> list[Merit]:
    """Best first. The list and the plot beside it ask at the same time, and share the work."""
    with _RANKING:
        known, key = _RANKINGS.setdefault(survey.table, {}), (survey.target, survey.formulas)
        if key not in known:
            known[key] = _ranked(survey, 1, progress)
        return known[key]


def _ranked(survey: Survey, stride: int, progress: Progress) -> list[Merit]:
    """All are judged on the same rows, so that one with few cells cannot win by chance."""
    survey.require_rows()
    if not survey.has_target:
        raise InputError("Choose a target to rank the features by.")
    rows = survey.rows_with(target := survey.column(survey.target))[::stride]
    y = _standardised(survey.cells(target, rows))
    if not y.any():
        raise InputError(f"“{survey.target}” does not vary, so there is nothing to predict.")
    y -= y.mean()
    merits = []
    for place, name in enumerate(survey.candidates):
        progress(place / len(survey.candidates))
        column = survey.column(name)
        merits.append(_merit(column, survey.cells(column, rows), y))
    return sorted(merits, key=lambda merit: np.inf if np.isnan(merit.score) else -merit.score)


def _merit(column: Column, x: Array, y: Array) -> Merit:
    """`y` is centred."""
    gaps = np.isnan(x)
    missing = int(np.count_nonzero(gaps))
    if column.levels:
        codes = np.where(gaps, len(column.levels), x).astype(np.intp)
        counts, sums = np.bincount(codes), np.bincount(codes, y)
        terms, explained = int(np.count_nonzero(counts)) - 1, (sums**2 / np.maximum(counts, 1)).sum()
    else:
        x = _standardised(np.where(gaps, np.median(x[~gaps]), x) if 0 < missing < len(x) else x)
        x -= x.mean()
        terms, explained = (1, (x @ y) ** 2 / spread) if (spread := x @ x) > 0 else (0, 0.0)
    spare = len(y) - 1 - terms
    score = 1 - (1 - explained / (y @ y)) * (len(y) - 1) / spare if terms and spare else np.nan
    return Merit(column.name, float(score), terms, missing)


def best_columns(survey: Survey, names: Sequence[str], most: int, progress: Progress) -> list[str]:
    """Of `names`, those worth a place: the best predictors if there are too many, and the target last."""
    last = [survey.target] if survey.has_target else []
    stored = survey.table.by_name
    labels = {name for name in names if name in stored and is_identifier(stored[name], survey.table)}
    others = [name for name in survey.candidates if name in names and name not in labels]
    others = [name for name in others if len(survey.column(name).levels) <= MOST_MATRIX_LEVELS]
    if len(others) + len(last) < 2:
        others = [name for name in names if name not in last]
    if len(others) + len(last) > most:
        stride = 1 + survey.table.row_count // CHOOSING_ROWS
        try:
            order = [merit.name for merit in _ranked(survey, stride, progress)]
        except InputError:
            order = others
        others = [name for name in order if name in others][: most - len(last)]
    return others + last


def correlation_map(survey: Survey, wanted: Sequence[str], progress: Progress) -> Correlations:
    survey.require_rows()
    names = [name for name in dict.fromkeys(wanted) if name in survey.numbers][:MOST_MAPPED]
    if len(names) < 2:
        names = best_columns(survey, survey.numbers, USUAL_MAPPED, progress)
    if len(names) < 2:
        raise InputError("Correlations need two columns of numbers or more.")
    return Correlations.of(survey, names, progress)


def level_means(levels: Array, values: Array) -> tuple[Indices, Array]:
    """The levels that have rows, and the mean of the values in each."""
    codes = levels.astype(np.intp)
    present = np.flatnonzero(counts := np.bincount(codes))
    return present, np.bincount(codes, values)[present] / counts[present]
