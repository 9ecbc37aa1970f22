"""The matrices of the normal equation, a cell at a time: XᵀX alone can have a hundred million."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from math import prod, sqrt

import numpy as np

from engine import SCALINGS
from engine.numerics.reduction import column_norms
from engine.types import Array
from mvlr_gui.study.fit.analysis import Solution
from mvlr_gui.study.text.latex import MOMENTS, Latex
from mvlr_gui.study.text.notation import Notation, display_name
from mvlr_gui.study.text.numbers import SUBSCRIPT, format_number, format_value

DUST = 1e-13  # A product this small beside its factors' lengths is a zero that rounding has disturbed.
COLUMNS_KEPT = 200  # More than a screenful of XᵀX needs.
NULL_DUST = 1e-9  # Likewise for a column's share in a dependence.


@dataclass(frozen=True)
class Labelling:
    count: int = 0
    text: Callable[[int], str] = str
    is_flagged: Callable[[int], bool] = lambda place: False
    """Whether this row or column belongs to a redundant or constant term."""


@dataclass(frozen=True)
class Matrix:
    title: str = ""
    latex: str = ""
    rows: Labelling = Labelling()
    columns: Labelling = Labelling()
    cell: Callable[[int, int], float] = lambda row, column: 0.0
    written: Callable[[float, int], str] = format_number

    def text(self, row: int, column: int, digits: int = 4) -> str:
        return self.written(self.cell(row, column), digits)


SINGLE = Labelling(1, lambda _: "")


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
    def latex(self) -> Latex:
        return Latex(self.notation, self.solution.problem)

    @property
    def design(self) -> Matrix:
        return Matrix("X", "X", self._rows, self.terms, self._design_cell, format_value)

    @property
    def target(self) -> Matrix:
        data = self.solution.data
        name = Labelling(1, lambda _: data.target.name)
        return Matrix("y", "y", self._rows, name, lambda row, _: float(data.training.y[row]), format_value)

    @property
    def gram(self) -> Matrix:
        title = "XᵀX + λD" if self.solution.problem.ridge else "XᵀX"
        column = lru_cache(COLUMNS_KEPT)(self.column)

        @cache
        def cell(row: int, place: int) -> float:
            return _product(column(row), column(place)) + (self._penalty(row) if row == place else 0.0)

        return Matrix(title, self.latex.gram, self.terms, self.terms, cell)

    @property
    def moments(self) -> Matrix:
        b = self.solution.problem.b
        return Matrix("Xᵀy", MOMENTS, self.terms, SINGLE, lambda row, _: _product(self.column(row), b))

    @property
    def parameters(self) -> Matrix:
        solution, model = self.solution, self.solution.exact.model
        values = model.theta if self.scaled else model.parameters
        labels = Labelling(len(values), lambda j: solution.label(j, self.notation), self._is_flagged)
        name = self.latex.parameters
        return Matrix(name, name, labels, SINGLE, lambda row, _: float(values[row]))

    def inverse(self) -> Matrix:
        """From a QR factor of X: inverting XᵀX itself would lose twice as many digits."""
        size = self.solution.problem.size
        penalties = np.diag(np.sqrt([self._penalty(place) for place in range(size)]))
        root = np.linalg.inv(np.linalg.qr(np.vstack([self._columns(size), penalties]), mode="r"))
        title, terms = f"({self.gram.title})⁻¹", self.terms
        return Matrix(title, self.latex.inverse, terms, terms, lambda j, k: _product(root[j], root[k]))

    def null_vector(self) -> Matrix:
        """For a singular XᵀX, a v with Xv = 0. Its last entry other than 0 is 1."""
        columns = self._columns(self.solution.exact.rank + 1)
        lengths = column_norms(columns)
        lengths[lengths == 0] = 1
        shares = np.linalg.svd(columns / lengths)[2][-1]
        v = np.where(np.abs(shares) > NULL_DUST, shares / lengths, 0)
        v = np.pad(v / v[v != 0][-1], (0, self.terms.count - len(v)))
        return Matrix("v", "v", self.terms, SINGLE, lambda row, _: float(v[row]))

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
            spared = ", and 0 for x₀" if problem.intercept else ""
            text += f" λ = {format_number(problem.ridge)}; the diagonal D holds {diagonal}{spared}."
        return text

    @property
    def _rows(self) -> Labelling:
        positions = self.solution.data.training.positions
        return Labelling(len(positions), lambda row: f"{positions[row] + 1:,}")

    @cached_property
    def terms(self) -> Labelling:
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

    def column(self, place: int) -> Array:
        """A short column that has the same products with the others as this column of X."""
        problem, reduction = self.solution.problem, self.solution.data.reduction
        if self.scaled or (term := place - problem.intercept) < 0:
            return problem.A[:, place]
        return np.append(sqrt(problem.m) * reduction.mean[term], reduction.plain_factor[:, term])

    def _columns(self, count: int) -> Array:
        return np.column_stack([self.column(place) for place in range(count)])

    def _penalty(self, place: int) -> float:
        """The diagonal of λD."""
        problem = self.solution.problem
        if (term := place - problem.intercept) < 0:
            return 0.0
        return problem.ridge * (1 if self.scaled else float(problem.scaling.divisor[term]) ** 2)
