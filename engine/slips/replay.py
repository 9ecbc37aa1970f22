"""Running a program beside a log, and judging each value by its digits and by honest rounding error."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

from engine.numerics.reduction import column_norms
from engine.progress import Progress, no_progress
from engine.slips.log import Log
from engine.slips.program import Program
from engine.types import Array, Indices, Mask

UNSQUARABLE = 1e145
NUDGED = 32  # With more parameters, a rounded start is nudged in a few mixed directions, not in each.


@dataclass(frozen=True)
class Arithmetic:
    epsilon: float
    largest: float
    """A sum of squares beyond this may have overflowed."""


DOUBLE = Arithmetic(1e-14, 1e290)  # With room for a spreadsheet's 15 digits, and for the replay's own error.
SINGLE = Arithmetic(float(np.finfo(np.float32).eps), 1e36)


@dataclass(frozen=True, eq=False)
class Alignment:
    """One way to line a log's rows up with the steps of a descent."""

    steps: Indices
    start: Array
    start_slack: Array | None = None
    """Where the start is known only to the digits of the log."""
    cost_lag: int = 0
    """1 where each row's J was worked out before that row's update."""


@dataclass(frozen=True, eq=False)
class Replay:
    program: Program
    log: Log
    timing: Alignment
    arithmetic: Arithmetic
    values: Array
    """What the program would have written, laid out as the log's values are."""
    allowed: Array

    @staticmethod
    @np.errstate(all="ignore")
    def of(
        program: Program,
        log: Log,
        timing: Alignment,
        arithmetic: Arithmetic,
        progress: Progress = no_progress,
    ) -> "Replay":
        steps, starts = timing.steps[: len(log)], timing.start + _nudges(timing, program.problem.size)

        def at(steps: Indices) -> tuple[Array, Array]:
            trials = program.thetas(starts, steps, progress=progress)
            inherited = np.abs(trials - trials[:, :1]).sum(axis=1)
            return trials[:, 0], inherited + _theta_error(program, trials[:, 0], steps, arithmetic)

        thetas, errors = costed = at(steps)
        if timing.cost_lag:
            costed = at(np.maximum(steps - timing.cost_lag, 0))
        costs = program.costs(costed[0])
        errors = np.column_stack([errors, _cost_error(program, *costed, costs, arithmetic)])
        return Replay(program, log, timing, arithmetic, np.column_stack([thetas, costs]), log.slack + errors)

    @cached_property
    def overflowed(self) -> Mask:
        """The values that the log lost to overflow, at steps where this program would overflow too."""
        lost = self.log.written & ~(np.abs(self.log.values) < UNSQUARABLE)
        lost |= lost[:, :-1].any(axis=1, keepdims=True)
        return np.asarray(lost & ~(self.values[:, -1:] < self.arithmetic.largest / self.program.problem.m))

    @cached_property
    @np.errstate(all="ignore")
    def misses(self) -> Array:
        """Each value's distance from the log's, as a multiple of what is allowed."""
        gaps = np.abs(self.values - self.log.values)
        misses = np.nan_to_num(np.where(gaps == 0, 0, gaps / self.allowed), nan=np.inf, posinf=np.inf)
        return np.where(self.log.written & ~self.overflowed, misses, 0)

    @cached_property
    def right_rows(self) -> int:
        """How many rows agree before the first that does not."""
        wrong = (self.misses > 1).any(axis=1)
        return int(wrong.argmax()) if wrong.any() else len(self.log)

    @property
    def fits(self) -> bool:
        return self.right_rows == len(self.log)


def reproduction(
    program: Program, log: Log, timing: Alignment, arithmetic: Arithmetic, progress: Progress = no_progress
) -> Replay | None:
    """The replay, if it gives the whole log. Most programs are out within a few rows."""
    rows = 1 if timing.steps[0] else 2
    while (replay := Replay.of(program, log.rows(slice(rows)), timing, arithmetic, progress)).fits:
        if rows >= len(log):
            return replay
        rows *= 2 if rows == 1 else 16
    return None


def _nudges(timing: Alignment, size: int) -> Array:
    """No change of the start, and then changes as large as its rounding."""
    if timing.start_slack is None:
        return np.zeros((1, size))
    ways = np.eye(size) if size <= NUDGED else np.random.default_rng(0).choice([-1.0, 1.0], (6, size))
    return np.vstack([np.zeros(size), ways * timing.start_slack])


def _sizes(program: Program, thetas: Array) -> tuple[Array, Array, float]:
    """The size of each column; of the numbers that cancel in h(x) − y; and of one pass's error, in ε."""
    problem = program.problem
    widths = column_norms(problem.A) / sqrt(problem.m)
    cancelling = np.abs(thetas) @ widths + np.linalg.norm(problem.b) / sqrt(problem.m)
    # Subtracting an offset lays bare the rounding of the raw values.
    offsets = np.abs(problem.scaling.offset / problem.scaling.divisor) * ~problem.constant
    bared = np.max(offsets / np.maximum(widths[problem.intercept :], 1e-300))
    return widths, cancelling, (4 + sqrt(problem.m) / 4) * (1 + bared)


def _theta_error(program: Program, thetas: Array, steps: Indices, arithmetic: Arithmetic) -> Array:
    widths, cancelling, one_pass = _sizes(program, thetas)
    rule, taken = program.optimiser.record, steps[:, None]
    alpha = abs(program.rate) * max(program.alphas.values()) * rule.gain(program.optimiser.beta)
    # An error in the gradient moves θ by α a step, until the slope pushes back.
    reach = np.minimum(taken * (1 + program.carry * taken) * alpha * widths, 1 / np.maximum(widths, 1e-300))
    if rule.is_adaptive:
        reach = np.minimum(taken * alpha / cancelling[:, None], 1 / np.maximum(widths, 1e-300))
    roundings = one_pass + np.minimum(taken / 2, 30 * np.sqrt(taken))
    return np.asarray(arithmetic.epsilon * roundings * (np.abs(thetas) + reach * cancelling[:, None]))


def _cost_error(
    program: Program, thetas: Array, errors: Array, costs: Array, arithmetic: Arithmetic
) -> Array:
    widths, cancelling, one_pass = _sizes(program, thetas)
    of_theta = (np.abs(program.problem.gradient(thetas)) * errors).sum(axis=1) + (errors @ widths) ** 2 / 2
    of_sum = arithmetic.epsilon * one_pass * (costs + np.sqrt(costs) * cancelling)
    return np.asarray(program.cost_factor * of_theta + of_sum)
