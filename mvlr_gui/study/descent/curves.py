"""Curves to draw: a run's distance above the minimum, and a model over one raw input or two."""

from dataclasses import dataclass

import numpy as np

from engine.errors import InputError
from engine.types import Array, Indices
from mvlr_gui.study.data.table import Column
from mvlr_gui.study.fit.analysis import Results, Solution

CURVE_POINTS = 200
ROUNDING = 1e-13  # Of the minimum. Subtraction cannot tell J from it any closer.
MOST_PRODUCTS = 20_000_000  # Multiplications that the window can wait for.


def above_minimum(results: Results, places: Indices) -> Array:
    """J less its minimum at these rows of `run.thetas`. It is never zero, so that it has a logarithm."""
    run, exact, problem = results.run, results.exact, results.problem
    gaps = run.costs[run.kept_steps[places]] - exact.cost
    close = gaps < 1e3 * ROUNDING * exact.cost
    if np.count_nonzero(close) * problem.A.size > MOST_PRODUCTS:
        gaps = np.maximum(gaps, ROUNDING * exact.cost)
    else:
        # J is quadratic, so the gap follows from θ's own error, with no digits lost.
        errors = run.thetas[places[close]] - exact.theta
        gaps[close] = (
            np.square(errors @ problem.A.T).sum(axis=1) / problem.m + errors**2 @ problem.penalty
        ) / 2
    return np.asarray(np.maximum(gaps, max(1e-32 * run.costs[0], 1e-300)))


def numeric_inputs(solution: Solution) -> list[Column]:
    return [column for column in solution.data.encoding.inputs if column.kind != "category"]


@dataclass(frozen=True, eq=False)
class FitCurve:
    column: Column
    x: Array
    design: Array
    """The curve's rows, for `Solution.predictions`."""
    exact: Array

    @staticmethod
    def of(solution: Solution) -> "FitCurve | None":
        """None unless every feature is made from one and the same column of numbers."""
        encoding = solution.data.encoding
        if len(encoding.inputs) > 1 or not numeric_inputs(solution):
            return None
        [column] = encoding.inputs
        seen = np.sort(column.usable[solution.data.sample.positions])
        x = np.linspace(seen[0], seen[-1], CURVE_POINTS)
        try:
            X = encoding.matrix({column.name: x})
        except InputError:  # A formula such as 1/x can fail between the rows.
            x, X = seen, encoding.matrix({column.name: seen})
        return FitCurve(column, x, solution.problem.design(X), solution.exact.model.predict(X))


@dataclass(frozen=True, eq=False)
class Surface:
    columns: tuple[Column, Column]
    grid: Array
    """Side × side × 2: the two columns' values at each corner of the mesh."""
    design: Array
    """The corners, row by row, for `Solution.predictions`."""

    @staticmethod
    def of(solution: Solution, first: Column, second: Column) -> "Surface":
        """Other numbers are held at their mean, and categories at their baseline."""
        encoding, rows = solution.data.encoding, solution.data.sample.positions
        is_plain = all(isinstance(formula.root, str) for formula in encoding.formulas)
        side = 4 if is_plain and solution.problem.reduction.basis.terms.is_linear else 11
        spans = [
            np.linspace(each.usable[rows].min(), each.usable[rows].max(), side) for each in (first, second)
        ]
        grid = np.stack(np.meshgrid(*spans, indexing="ij"), axis=-1)
        values = {
            each.name: np.full(
                side**2,
                encoding.baselines.get(each.name, encoding.levels[each.name][0])
                if each.name in encoding.levels
                else each.usable[rows].mean(),
                float,
            )
            for each in encoding.inputs
        }
        values |= {first.name: grid[..., 0].ravel(), second.name: grid[..., 1].ravel()}
        return Surface((first, second), grid, solution.problem.design(encoding.matrix(values)))
