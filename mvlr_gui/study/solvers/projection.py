"""y, ŷ and the residual as vectors of m numbers, with their true lengths and angles."""

from dataclasses import dataclass
from math import atan2, degrees

import numpy as np

from engine.types import Array
from mvlr_gui.study.solvers.matrices import NormalSystem
from mvlr_gui.study.text.numbers import format_number

NEGLIGIBLE = 1e-9  # A vector this short beside y is rounding, and has no direction.


def _length(vector: Array) -> float:
    return float(np.linalg.norm(vector))


def _split(vector: Array, direction: Array) -> tuple[float, float]:
    """Its lengths along a direction and across it."""
    unit = direction / (_length(direction) or 1)
    along = float(vector @ unit)
    return along, _length(vector - along * unit)


@dataclass(frozen=True, eq=False)
class Projection:
    """Its vectors are the reduced ones, which have the products of the full ones with each other."""

    system: NormalSystem
    target: Array
    fitted: Array
    residual: Array

    @staticmethod
    def of(system: NormalSystem) -> "Projection":
        """Without ridge, which gives up the right angle on purpose."""
        solution = system.solution
        y, fitted = solution.problem.b, solution.problem.A @ solution.unpenalised.theta
        fitted, residual = (part * (_length(part) > NEGLIGIBLE * _length(y)) for part in (fitted, y - fitted))
        return Projection(system, y, fitted, residual)

    @property
    def lengths(self) -> tuple[float, float, float]:
        """Of y, ŷ and the residual."""
        return _length(self.target), _length(self.fitted), _length(self.residual)

    def direction(self, place: int) -> Array:
        """A column as a unit vector (along ŷ, across ŷ), on the floor that the two of them span."""
        column = self.system.column(place)
        return np.array(_split(column / (_length(column) or 1), self.fitted))

    def facts(self, place: int) -> list[str]:
        """A column's name, its length, and its angles to y and to the residual."""
        column = self.system.column(place)

        def angle(other: Array) -> str:
            along, across = _split(column, other)
            return f"{degrees(atan2(across, along)):.1f}°" if column.any() and other.any() else "–"

        length = format_number(_length(column))
        return [self.system.terms.text(place), length, angle(self.target), angle(self.residual)]

    @property
    def remark(self) -> str:
        if not self.residual.any():
            return "y lies among the sums of the columns, so the fit is exact and there is no residual."
        said = "ŷ is the weighted sum of the columns that is nearest to y, so Xᵀ(y − ŷ) = 0."
        return f"Drawn without ridge. {said}" if self.system.solution.problem.ridge else said
