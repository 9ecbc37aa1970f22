"""The matrices of the normal equation, a cell at a time: XᵀX alone can have a hundred million."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import prod, sqrt

import numpy as np

from engine import SCALINGS
from engine.types import Array
from mvlr_gui.study.fit.analysis import Solution
from mvlr_gui.study.text.notation import Notation, display_name
from mvlr_gui.study.text.numbers import SUBSCRIPT, format_number

DIGITS = 5
DUST = 1e-13  # A product this small beside its factors' lengths is a zero that rounding has disturbed.


@dataclass(frozen=True)
class Labelling:
    count: int = 0
    text: Callable[[int], str] = str
    is_flagged: Callable[[int], bool] = lambda place: False
    """Whether this row or column belongs to a redundant or constant term."""


@dataclass(frozen=True)
class Matrix:
    title: str = ""
    rows: Labelling = Labelling()
    columns: Labelling = Labelling()
    cell: Callable[[int, int], float] = lambda row, column: 0.0

    def text(self, row: int, column: int) -> str:
        return format_number(self.cell(row, column), DIGITS)


def vector_name(solution: Solution, notation: Notation) -> str:
    """All the parameters, as one factor of a product."""
    if notation.vector == notation.weight or not solution.problem.intercept:
        return notation.weight
    return f"({notation.intercept}, {notation.weight})"


def _product(first: Array, second: Array) -> float:
    value = float(first @ second)
    return value if abs(value) > DUST * sqrt(first @ first) * sqrt(second @ second) else 0.0


@dataclass(frozen=True, eq=False)
class NormalSystem:
    """XᵀX θ = Xᵀy. It holds as shown in either units, with or without ridge."""

    solution: Solution
    notation: Notation
    scaled: bool

    @property
    def design(self) -> Matrix:
        return Matrix("X", self._rows, self._terms, self._design_cell)

    @property
    def target(self) -> Matrix:
        data = self.solution.data
        name = Labelling(1, lambda _: data.target.name)
        return Matrix("y", self._rows, name, lambda row, _: float(data.training.y[row]))

    @property
    def gram(self) -> Matrix:
        title = "XᵀX + λD" if self.solution.problem.ridge else "XᵀX"
        return Matrix(title, self._terms, self._terms, self._gram_cell)

    @property
    def moments(self) -> Matrix:
        b, name = self.solution.problem.b, Labelling(1, lambda _: self.solution.data.target.name)
        return Matrix("Xᵀy", self._terms, name, lambda row, _: _product(self._reduced(row), b))

    @property
    def parameters(self) -> Matrix:
        solution, model = self.solution, self.solution.exact.model
        values = model.theta if self.scaled else model.parameters
        symbols = Labelling(len(values), lambda j: solution.symbol(j, self.notation), self._is_flagged)
        title = vector_name(solution, self.notation)
        return Matrix(title, symbols, Labelling(1, lambda _: "value"), lambda row, _: float(values[row]))

    @property
    def caption(self) -> str:
        """Which units the numbers are in."""
        problem = self.solution.problem
        rule = SCALINGS[problem.scaling.name]
        if not self.scaled or problem.scaling.name == "none":
            text, diagonal = "Original units.", "each term’s squared scaling divisor"
        else:
            how = rule.formula if problem.intercept else "divided only, as there is no intercept"
            text, diagonal = f"Scaled units: {how}. y is not scaled.", "1"
        if self.scaled and problem.constant.any():
            text += " A constant column is set to 0."
        if problem.ridge:
            spared = ", and 0 for x₀" * problem.intercept
            text += f" λ = {format_number(problem.ridge)}; the diagonal D holds {diagonal}{spared}."
        return text

    @property
    def _rows(self) -> Labelling:
        positions = self.solution.data.training.positions
        return Labelling(len(positions), lambda row: f"{positions[row] + 1:,}")

    @cached_property
    def _terms(self) -> Labelling:
        problem, names = self.solution.problem, self.solution.data.term_names

        def text(place: int) -> str:
            term = place - problem.intercept
            return f"x{str(term + 1).translate(SUBSCRIPT)} {display_name(names[term])}" if term >= 0 else "x₀"

        return Labelling(problem.size, text, self._is_flagged)

    def _is_flagged(self, place: int) -> bool:
        problem = self.solution.problem
        term = place - problem.intercept
        return bool(self.solution.unpenalised.redundant[place] or (term >= 0 and problem.constant[term]))

    def _design_cell(self, row: int, place: int) -> float:
        problem, inputs = self.solution.problem, self.solution.data.training.X[row]
        if (term := place - problem.intercept) < 0:
            return 1.0
        value = prod(inputs[feature] ** power for feature, power in problem.reduction.basis.terms.table[term])
        if self.scaled:
            value = (value - problem.scaling.offset[term]) / problem.scaling.divisor[term]
        return 0.0 if self.scaled and problem.constant[term] else float(value)

    def _reduced(self, place: int) -> Array:
        """A short column that has the same products with the others as this column of X."""
        problem, reduction = self.solution.problem, self.solution.data.reduction
        if self.scaled or (term := place - problem.intercept) < 0:
            return problem.A[:, place]
        return np.append(sqrt(problem.m) * reduction.mean[term], reduction.plain_factor[:, term])

    def _gram_cell(self, row: int, column: int) -> float:
        problem = self.solution.problem
        value = _product(self._reduced(row), self._reduced(column))
        if row == column and (term := row - problem.intercept) >= 0:
            value += problem.ridge * (1 if self.scaled else float(problem.scaling.divisor[term]) ** 2)
        return value
