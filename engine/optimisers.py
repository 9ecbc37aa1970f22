"""Update rules. Each takes θ, α and the gradient there, and gives the next θ, all of its parts at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from engine.errors import InputError, check_whole
from engine.numerics.factor import BLOCK_CELLS
from engine.problem import Problem
from engine.types import Array

Update: TypeAlias = Callable[[Array, float, Array], Array]


def plain(beta: float) -> Update:
    def update(theta: Array, alpha: float, gradient: Array) -> Array:
        return theta - alpha * gradient

    return update


def momentum(beta: float) -> Update:
    velocity = np.zeros(1)

    def update(theta: Array, alpha: float, gradient: Array) -> Array:
        nonlocal velocity
        velocity = beta * velocity + gradient
        return theta - alpha * velocity

    return update


def adam(beta: float) -> Update:
    mean, square, step = np.zeros(1), np.zeros(1), 0

    def update(theta: Array, alpha: float, gradient: Array) -> Array:
        nonlocal mean, square, step
        step += 1
        mean = 0.9 * mean + 0.1 * gradient
        square = 0.999 * square + 0.001 * gradient**2
        return theta - alpha * (mean / (1 - 0.9**step)) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)

    return update


RULES = {"plain": plain, "momentum": momentum, "adam": adam}


@dataclass(frozen=True)
class Optimiser:
    rule: str = "plain"
    beta: float = 0.9
    """The share of its velocity that momentum keeps."""
    batch_size: int | None = None
    """Rows a step. None is all of them, and 1 is stochastic descent."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.rule not in RULES:
            raise InputError(f"There is no optimiser named “{self.rule}”. Choose from {', '.join(RULES)}.")
        if not 0 <= self.beta < 1:
            raise InputError(f"β must be at least 0 and below 1, not {self.beta}.")
        if self.batch_size is not None:
            check_whole("The batch size", self.batch_size, 1)
        check_whole("The seed", self.seed, 0)

    def uses_all_rows(self, problem: Problem) -> bool:
        return self.batch_size is None or self.batch_size >= problem.m

    def is_textbook(self, problem: Problem) -> bool:
        """Whether this is plain batch descent, for which the three zones of α and the forecast hold."""
        return self.rule == "plain" and self.uses_all_rows(problem)

    def stable_limit(self, problem: Problem) -> float | None:
        """The α above which descent diverges, for the rules that have such a limit."""
        if self.rule == "adam" or not self.uses_all_rows(problem):
            return None
        return problem.spectrum.stable_limit * (1 + self.beta if self.rule == "momentum" else 1)

    def batches(self, problem: Problem) -> Iterator[tuple[Array, Array]]:
        """The design rows and targets of each step. Every pass over the data is shuffled anew."""
        (X, y), size = problem.reduction.checked_rows(), self.batch_size or problem.m
        random = np.random.default_rng(self.seed)
        gathered = size * max(1, BLOCK_CELLS // (size * problem.size))
        # Few rows are scaled once; many are scaled as they are needed.
        whole = problem.design(X) if problem.m <= gathered else None
        while True:
            order = random.permutation(problem.m)
            for start in range(0, problem.m, gathered):
                rows = order[start : start + gathered]
                design, targets = problem.design(X[rows]) if whole is None else whole[rows], y[rows]
                for first in range(0, len(rows), size):
                    yield design[first : first + size], targets[first : first + size]

    def gradient(self, problem: Problem) -> Callable[[Array], Array]:
        """∇J over all rows, or over the next mini-batch at each call."""
        if self.uses_all_rows(problem):
            return problem.gradient
        batches = self.batches(problem)

        def batch_gradient(theta: Array) -> Array:
            X, y = next(batches)
            return np.asarray((X.dot(theta) - y).dot(X) / len(y) + problem.penalty * theta)

        return batch_gradient
