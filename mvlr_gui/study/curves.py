"""A model drawn against its raw inputs: a curve over one column, or a surface over two."""

from dataclasses import dataclass

import numpy as np

from engine.basics import Array, InputError
from mvlr_gui.study.analysis import Solution
from mvlr_gui.study.table import Column

CURVE_POINTS = 200


def numeric_inputs(solution: Solution) -> list[Column]:
    return [column for column in solution.data.encoding.inputs if column.kind != "category"]


@dataclass(frozen=True, eq=False)
class Curve:
    column: Column
    x: Array
    design: Array
    """Times θ, this gives the curve."""
    exact: Array

    @staticmethod
    def of(solution: Solution) -> "Curve | None":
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
        return Curve(column, x, solution.problem.design(X), solution.exact.model.predict(X))
