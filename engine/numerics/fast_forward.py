"""Many steps of plain batch descent at once, for small problems, where Python's own pace is the cost.

The gradient is linear in θ, so each move is the move before it times (I − αH). Squaring that matrix gives
the next 1, 2, 4, 8, … moves in one product each. They are the steps of `descent.descend`, to rounding.
"""

import numpy as np

from engine.problem import Problem
from engine.types import Array

MAX_SIZE = 100  # With more parameters, squaring the matrix costs about as much as it saves.
MAX_OVERSHOOT = 1.05  # Further past the stable limit its powers could overflow, and the run is short anyway.


def can_fast_forward(problem: Problem, alpha: float) -> bool:
    return problem.size <= MAX_SIZE and alpha <= MAX_OVERSHOOT * problem.spectrum.stable_limit


def fast_forward(problem: Problem, theta: Array, alpha: float, count: int) -> Array:
    """θ after each of the next `count` steps."""
    moves = -alpha * problem.gradient(theta)[None]
    power = np.eye(problem.size) - alpha * problem.hessian
    while len(moves) < count:
        moves = np.concatenate([moves, moves[: count - len(moves)] @ power])
        power = power @ power
    return np.asarray(theta + moves.cumsum(axis=0))
