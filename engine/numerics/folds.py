"""The error on each fold of a fit to the others.

Each fold is reduced once. A training set is a merge of folds and a lower degree is a selection of columns,
so neither reads the rows again.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import nan
from typing import Protocol, TypeAlias

import numpy as np

from engine.normal import normal_equation
from engine.numerics.leave_one_out import errors_without_refitting
from engine.numerics.reduction import Reduction
from engine.problem import Problem
from engine.progress import Progress, stage
from engine.types import Array, Indices

Candidate: TypeAlias = Callable[[Reduction], Problem]
"""One of the models under comparison: it poses its problem on whichever rows it is given."""


class Recoding(Protocol):
    """For an X that was made by learning from the rows, as indicators are from the levels that occur."""

    def folds_affected(self, fold_of_row: Indices) -> set[int]:
        """Those without which something else would have been learnt."""

    def without(self, rows: Indices) -> Array:
        """X for every row, with the same columns, by what the other rows teach."""


def _merged(parts: Sequence[Reduction]) -> Reduction:
    half = len(parts) // 2
    return _merged(parts[:half]).merge(_merged(parts[half:])) if half else parts[0]


def _all_but_each(parts: Sequence[Reduction], others: Sequence[Reduction]) -> Iterator[Reduction]:
    """For each part, every other part and `others` together. Halving shares most of the merges."""
    if half := len(parts) // 2:
        yield from _all_but_each(parts[:half], [_merged([*others, *parts[half:]])])
        yield from _all_but_each(parts[half:], [_merged([*others, *parts[:half]])])
    else:
        yield _merged(others)


def _refitted_errors(
    whole: Reduction, folds: list[Indices], candidates: Sequence[Candidate], progress: Progress
) -> Array:
    """Squared error, by candidate and fold. Rows that are in no fold are always trained on."""
    (X, y), parts = whole.checked_rows(), []
    spare = np.ones(len(y), bool)
    for done, fold in enumerate(folds):
        parts.append(whole.of_rows(X, y, fold, stage(progress, done, 2 * len(folds))))
        spare[fold] = False
    others = [whole.of_rows(X, y, np.flatnonzero(spare))] if spare.any() else []
    return np.column_stack(
        [
            _scores(training, part, candidates, stage(progress, len(folds) + done, 2 * len(folds)))
            for done, (part, training) in enumerate(zip(parts, _all_but_each(parts, others), strict=True))
        ]
    )


def _scores(
    training: Reduction, held: Reduction, candidates: Sequence[Candidate], progress: Progress
) -> list[float]:
    scores = []
    for done, candidate in enumerate(candidates):
        progress(done / len(candidates))
        scores.append(normal_equation(candidate(training)).model.squared_error(held))
    return scores


def _recoded_errors(
    whole: Reduction, X: Array, fold: Indices, candidates: Sequence[Candidate], progress: Progress
) -> list[float]:
    y = whole.checked_rows()[1]
    training = whole.of_rows(X, y, np.delete(np.arange(len(y)), fold), stage(progress, 0, 2))
    return _scores(training, whole.of_rows(X, y, fold), candidates, stage(progress, 1, 2))


def _each_row_errors(whole: Reduction, candidate: Candidate, progress: Progress) -> Array:
    exact = normal_equation(candidate(whole))
    squares = errors_without_refitting(exact, *whole.checked_rows(), stage(progress, 0, 2)) ** 2
    if len(awkward := np.flatnonzero(np.isnan(squares))):
        [squares[awkward]] = _refitted_errors(
            whole, list(awkward[:, None]), [candidate], stage(progress, 1, 2)
        )
    return squares


@np.errstate(all="ignore")
def rmse_with_error(squares: Array, sizes: Array) -> tuple[float, float]:
    """RMSE and its standard error, from each fold's squared error and number of rows."""
    mean = squares.sum() / sizes.sum()
    if len(sizes) < 2 or not mean:
        return float(np.sqrt(mean)), nan if mean else 0.0
    relative = np.sqrt(np.average((squares / sizes / mean - 1) ** 2, weights=sizes) / (len(sizes) - 1))
    return float(np.sqrt(mean)), float(np.sqrt(mean) * relative / 2)  # A root halves a relative error.


def validate(
    whole: Reduction,
    candidates: Sequence[Candidate],
    folds: list[Indices] | None,
    recoding: Recoding | None,
    progress: Progress,
) -> list[tuple[float, float]]:
    """Each candidate's RMSE, with its standard error. With no folds, each row is left out in turn."""
    fold_of_row = np.arange(whole.count)
    for fold, rows in enumerate(folds or ()):
        fold_of_row[rows] = fold

    recoded: dict[int, list[float]] = {}
    if recoding and (affected := recoding.folds_affected(fold_of_row)):
        for done, fold in enumerate(affected):
            rows, report = np.flatnonzero(fold_of_row == fold), stage(progress, done, 2 * len(affected))
            recoded[fold] = _recoded_errors(whole, recoding.without(rows), rows, candidates, report)
        progress = stage(progress, 1, 2)

    errors: Iterable[Array] = (
        (
            _each_row_errors(whole, each, stage(progress, i, len(candidates)))
            for i, each in enumerate(candidates)
        )
        if folds is None
        else _refitted_errors(whole, folds, candidates, progress)
    )
    summaries, sizes = [], np.bincount(fold_of_row).astype(float)
    for index, squares in enumerate(errors):
        squares[list(recoded)] = [scores[index] for scores in recoded.values()]
        summaries.append(rmse_with_error(squares, sizes))
    return summaries
