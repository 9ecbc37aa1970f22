"""Error on rows that the fit has not seen: a hold-out, k folds, and curves against degree and λ.

Each fold is reduced once. A training set is a merge of folds and a lower degree is a selection of columns,
so neither reads the rows again.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, floor, log10
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import InputError, check_whole
from engine.model import Model
from engine.normal import normal_equation
from engine.numerics.leave_one_out import errors_without_refitting
from engine.numerics.reduction import Reduction, as_rows, column_norms
from engine.problem import Problem
from engine.progress import Progress, no_progress, stage
from engine.terms import MAX_CELLS, count_terms
from engine.types import Array, Indices, Mask

Candidate: TypeAlias = Callable[[Reduction], Problem]
"""One of the models under comparison: it poses its problem on whichever rows it is given."""

HeldOut: TypeAlias = tuple[ArrayLike, ArrayLike]
"""X and y of rows that are not in the problem."""

Value = TypeVar("Value", int, float)

USUAL_DEGREES = range(1, 11)
MOST_TERMS_COMPARED = 500


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    values: Array
    """The degrees, or the values of λ, rising."""
    training: Array
    """RMSE of the fit to all of the problem's rows."""
    validation: Array
    models: list[Model]
    """The fit to all of the problem's rows at each value."""
    best: float
    """The value with the least validation error. A tie within rounding goes to the first."""

    @property
    def thetas(self) -> Array:
        """For a ridge curve, a row of scaled parameters for each λ."""
        return np.array([model.theta for model in self.models])

    @property
    def parameters(self) -> Array:
        """The same in original units."""
        return np.array([model.parameters for model in self.models])


def _shuffled(count: int, seed: int) -> Indices:
    check_whole("The seed", seed, 0)
    return np.random.default_rng(seed).permutation(count)


def holdout_mask(count: int, share: float, seed: int = 0) -> Mask:
    """True for the rows held out. Any share above zero leaves at least one row on each side."""
    if not 0 <= share < 1:
        raise InputError(f"The share of rows held out must be at least 0 and below 1, not {share}.")
    mask = np.zeros(count, bool)
    if share:
        if count < 2:
            raise InputError("Holding rows out needs at least two rows.")
        mask[_shuffled(count, seed)[: min(max(round(share * count), 1), count - 1)]] = True
    return mask


def fold_rows(count: int, folds: int, seed: int = 0) -> list[Indices]:
    """The rows of each fold."""
    if count < 2:
        raise InputError("Cross-validation needs at least two rows.")
    check_whole(f"With {count:,} rows, the number of folds", folds, 2, count)
    return [np.sort(rows) for rows in np.array_split(_shuffled(count, seed), folds)]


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
    whole: Reduction,
    rows: tuple[Array, Array],
    folds: list[Indices],
    candidates: Sequence[Candidate],
    progress: Progress,
) -> Array:
    """Each candidate's squared error over the folds. Rows that are in no fold are always trained on."""
    (X, y), parts = rows, []
    spare = np.ones(len(y), bool)
    for done, fold in enumerate(folds):
        parts.append(whole.of_rows(X, y, fold, stage(progress, done, 2 * len(folds))))
        spare[fold] = False
    others = [whole.of_rows(X, y, np.flatnonzero(spare))] if spare.any() else []
    totals = np.zeros(len(candidates))
    for done, (part, training) in enumerate(zip(parts, _all_but_each(parts, others), strict=True)):
        for index, candidate in enumerate(candidates):
            progress((1 + (done + index / len(candidates)) / len(folds)) / 2)
            totals[index] += normal_equation(candidate(training)).model.squared_error(part)
    return totals


def _validate(
    whole: Reduction, candidates: Sequence[Candidate], folds: int, seed: int, progress: Progress
) -> Array:
    rows, m = whole.checked_rows(), whole.count
    if folds != m or m < 2:
        return np.sqrt(_refitted_errors(whole, rows, fold_rows(m, folds, seed), candidates, progress) / m)
    totals = np.zeros(len(candidates))
    for index, candidate in enumerate(candidates):
        report = stage(progress, index, len(candidates))
        errors = errors_without_refitting(normal_equation(candidate(whole)), *rows, stage(report, 0, 2))
        totals[index] = np.nansum(errors**2)
        if awkward := list(np.argwhere(np.isnan(errors))):
            totals[index] += _refitted_errors(whole, rows, awkward, [candidate], stage(report, 1, 2))[0]
    return np.sqrt(totals / m)


def cross_validate(problem: Problem, folds: int, seed: int = 0, progress: Progress = no_progress) -> float:
    """The root of the mean squared error over all held-out rows. As many folds as rows is leave-one-out."""
    candidate = partial(Problem.of, scaling=problem.scaling.name, ridge=problem.ridge)
    return float(_validate(problem.reduction, [candidate], folds, seed, progress)[0])


def _curve(
    whole: Reduction,
    candidates: dict[float, Candidate],
    folds: int,
    seed: int,
    held_out: HeldOut | None,
    progress: Progress,
) -> ErrorCurve:
    models, training = [], []
    for done, candidate in enumerate(candidates.values()):
        progress(done / len(candidates) / 4)
        exact = normal_equation(candidate(whole))
        models.append(exact.model)
        training.append(exact.rmse)
    report = stage(progress, 1, 4, span=3)
    if held_out is None:
        validation = _validate(whole, list(candidates.values()), folds, seed, report)
    else:
        X, y = as_rows(*held_out)
        part = whole.of_rows(models[0].inputs(X), y, slice(None), report)
        validation = np.sqrt([model.squared_error(part) / part.count for model in models])
    values = np.array(list(candidates), float)
    rounding = 1e-12 * whole.target_sigma + 1e-15 * abs(whole.target_mean)
    best = float(values[(validation <= validation.min() + rounding).argmax()])
    return ErrorCurve(values, np.array(training), validation, models, best)


def usable_degrees(problem: Problem) -> list[int]:
    """Degrees 1 to 10, as far as the models stay small enough to compare while somebody waits."""
    terms, most = problem.reduction.basis.terms, min(MOST_TERMS_COMPARED, MAX_CELLS // problem.m)
    size = partial(count_terms, terms.feature_count - len(terms.indicators), len(terms.indicators))
    return [1] + [
        d for d in USUAL_DEGREES[1:] if size(1, terms.interactions) < size(d, terms.interactions) <= most
    ]


def degree_curve(
    problem: Problem,
    degrees: Sequence[int] | None = None,
    folds: int = 5,
    seed: int = 0,
    *,
    held_out: HeldOut | None = None,
    progress: Progress = no_progress,
) -> ErrorCurve:
    """Error against degree, with the problem's other settings. `held_out` takes the place of the folds."""
    degrees = _rising(usable_degrees(problem) if degrees is None else degrees)
    terms = {degree: problem.reduction.basis.terms.at_degree(degree) for degree in degrees}
    X, y = problem.reduction.checked_rows()
    whole = Reduction.of(terms[degrees[-1]], X, y, problem.intercept, stage(progress, 0, 3))

    def pose(degree: int, reduction: Reduction) -> Problem:
        return Problem.of(reduction.select(terms[degree]), problem.scaling.name, problem.ridge)

    candidates: dict[float, Candidate] = {degree: partial(pose, degree) for degree in degrees}
    curve = _curve(whole, candidates, folds, seed, held_out, stage(progress, 1, 3, span=2))
    # Each degree contains the one before it, so without a penalty any rise is rounding.
    return curve if problem.ridge else replace(curve, training=np.minimum.accumulate(curve.training))


def usable_ridges(problem: Problem) -> list[float]:
    """Round values of λ, from too small to matter up to large enough to flatten every weight."""
    squares = column_norms(problem.A[problem.intercept :, problem.intercept :]) ** 2
    squares = squares[squares > 0] if squares.any() else np.ones(1)
    low, high = floor(log10(squares.min())) - 5, min(ceil(log10(squares.sum())) + 1, 300)
    if high - low > 15:
        return [float(f"1e{power}") for power in range(low, high + 1, ceil((high - low) / 40))]
    return [float(f"{digit}e{power}") for power in range(low, high + 1) for digit in (1, 2, 5)][:-2]


def ridge_curve(
    problem: Problem,
    ridges: Sequence[float] | None = None,
    folds: int = 5,
    seed: int = 0,
    *,
    held_out: HeldOut | None = None,
    progress: Progress = no_progress,
) -> ErrorCurve:
    """Error and coefficients against λ. `held_out` takes the place of the folds."""
    candidates: dict[float, Candidate] = {
        ridge: partial(Problem.of, scaling=problem.scaling.name, ridge=ridge)
        for ridge in _rising(usable_ridges(problem) if ridges is None else ridges)
    }
    return _curve(problem.reduction, candidates, folds, seed, held_out, progress)


def _rising(values: Sequence[Value]) -> list[Value]:
    if not len(values):
        raise InputError("A curve needs at least one value to try.")
    return sorted(set(values))
