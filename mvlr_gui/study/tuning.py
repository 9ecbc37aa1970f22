"""Choosing the degree and λ by the error on rows that the fit has not seen."""

from dataclasses import dataclass, replace

import numpy as np

from engine import Curve, degree_curve, ridge_curve, usable_degrees, usable_ridges
from engine.basics import Array, Progress
from engine.validation import MOST_TERMS_COMPARED, USUAL_DEGREES, HeldOut
from mvlr_gui.study.analysis import Solution
from mvlr_gui.study.numbers import counted, format_number

USUAL_FOLDS = 10
FEW_TERMS = 40  # So many are always compared, which lets a tiny table show overfitting.
FEW_RIDGES = 7  # For a model so large that each fit takes seconds.


def folds_for(solution: Solution) -> int:
    """0 where the hold-out judges. With folds as well, the hold-out is left for a last, untouched test."""
    if solution.settings.folds or len(solution.data.held_out):
        return solution.settings.folds
    return min(USUAL_FOLDS, solution.problem.m)


def method_text(solution: Solution) -> str:
    folds, held, rows = folds_for(solution), len(solution.data.held_out), solution.problem.m
    if not folds:
        return f"Fitted to {counted(rows, 'row')}, and judged on the {held:,} held out."
    method = "Leave-one-out" if folds == rows else f"{folds:,}-fold"
    return f"{method} cross-validation on {counted(rows, 'row')}" + (
        f"; {held:,} more are held out." if held else "."
    )


def _held_out(solution: Solution) -> HeldOut | None:
    rows = solution.data.held_out
    return None if folds_for(solution) else (rows.X, rows.y)


def curve_key(solution: Solution, setting: str) -> object:
    """All that the curve against this setting depends on, which the setting itself is no part of."""
    settings = solution.settings
    rest = replace(settings, degree=1) if setting == "degree" else replace(settings, ridge=0.0)
    return solution.data.table, rest.surface_key, settings.folds, settings.seed


@dataclass(frozen=True, eq=False)
class Tuning:
    solution: Solution
    curve: Curve
    limit: str = ""
    """Why the curve stops early, if it does."""

    @property
    def least_error(self) -> float:
        return float(self.curve.validation[self.curve.values == self.curve.best][0])

    def verdict(self, best: str) -> str:
        return f"Best: {best}, RMSE {format_number(self.least_error)}. {self.limit}".strip()

    @property
    def ceiling(self) -> float:
        """The highest error worth plotting. An overfitted model can be a million times worse."""
        return 2.5 * max(float(self.curve.training.max()), self.least_error)

    def largest_weights(self, count: int) -> list[tuple[int, Array]]:
        """For a ridge curve: places in θ, each with its scaled weight at every λ above zero."""
        first = self.solution.problem.intercept
        weights = self.curve.thetas[1:, first:].T
        largest = np.argsort(-np.abs(weights).max(axis=1), kind="stable")[:count]
        return [(int(term) + first, weights[term]) for term in largest]


def tune_degree(solution: Solution, progress: Progress) -> Tuning:
    problem, terms = solution.problem, solution.problem.reduction.basis.terms
    affordable = usable_degrees(problem)
    # Past one term a row every fit is perfect, and those solves are the slowest.
    degrees = [1] + [d for d in affordable[1:] if len(terms.at_degree(d)) <= max(problem.m, FEW_TERMS)]
    how = folds_for(solution), solution.settings.seed
    curve = degree_curve(problem, degrees, *how, held_out=_held_out(solution), progress=progress)
    if len(terms.indicators) == terms.feature_count:
        return Tuning(solution, curve, "Categories take no powers.")
    if degrees[-1] == USUAL_DEGREES[-1]:
        return Tuning(solution, curve)
    excess = "too many terms" if degrees == affordable else "more terms than rows"
    return Tuning(solution, curve, f"Degree {degrees[-1] + 1} and up have {excess}.")


def tune_ridge(solution: Solution, progress: Progress) -> Tuning:
    """The first value is λ = 0, so that no ridge at all can win."""
    problem, how = solution.problem, (folds_for(solution), solution.settings.seed)
    ridges = usable_ridges(problem)
    if problem.size > MOST_TERMS_COMPARED:
        ridges = ridges[:: 1 + len(ridges) // FEW_RIDGES]
    curve = ridge_curve(problem, [0.0, *ridges], *how, held_out=_held_out(solution), progress=progress)
    return Tuning(solution, curve)
