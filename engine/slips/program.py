"""A descent as somebody might program it. The defaults are right, and each slip changes one of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from math import sqrt

import numpy as np

from engine.descent import hypothesis
from engine.optimisers import Optimiser, Steering
from engine.problem import Problem
from engine.progress import Progress, no_progress
from engine.types import Array, Indices

LEAPING_SIZE = 60  # With more parameters, squaring a step's matrix costs more than taking the steps.


@dataclass(frozen=True, eq=False)
class Program:
    problem: Problem
    alphas: dict[int, float]
    """α from a step onward."""
    optimiser: Optimiser = field(default_factory=Optimiser)
    rate: float = 1.0
    """The multiple of α that it steps by."""
    turns: tuple[slice, ...] = (slice(None),)
    """The parameters that are updated together. Each turn sees the new values of those before it."""
    renews_errors: bool = True
    carry: float = 0.0
    """The share of the last gradient that is left in the next."""
    multiplies_by_x: bool = True
    moves_intercept: bool = True
    truncates: bool = False
    cost_factor: float = 1.0

    def step(self, state: Array, alpha: Array | float, steerings: list[Steering]) -> Array:
        """The next `state`, or that of each of its rows."""
        problem, state = self.problem, state.copy()
        theta, slope, first, one = self._parts(state)
        errors = hypothesis(problem.A, theta if self.renews_errors else first) - one * problem.b
        for j, steer in zip(self.turns, steerings, strict=True):
            gradient = errors @ self._factors[:, j] / problem.m + problem.penalty[j] * theta[..., j]
            if self.carry:
                gradient = slope[..., j] = self.carry * slope[..., j] + gradient
            new = theta[..., j] - alpha * self._rates[j] * steer(gradient)
            if self.truncates:
                new = np.trunc(new * (1 + 1e-13))  # What is whole on paper must not fall short by rounding.
            if self.renews_errors and len(self.turns) > 1:
                errors += hypothesis(problem.A[:, j], new - theta[..., j])
            theta[..., j] = new
        return state

    @np.errstate(all="ignore")
    def costs(self, thetas: Array) -> Array:
        return self.cost_factor * self.problem.costs(thetas)

    @np.errstate(all="ignore")
    def thetas(
        self, starts: Array, steps: Indices, multiples: Array | None = None, progress: Progress = no_progress
    ) -> Array:
        """θ at these rising steps, as step × trial × parameter.

        The trials are the rows of `starts`, or else one start under several `multiples` of α.
        """
        size, multiples = self.problem.size, np.ones(1) if multiples is None else multiples
        state = np.zeros((max(len(starts), len(multiples)), 1, self._width))
        theta, _, first, one = self._parts(state)
        theta[:, 0], one[:] = starts, 1
        if not self.renews_errors:
            first[:] = theta
        stops = np.union1d(steps, [change for change in self.alphas if change < steps[-1]] + [0])
        travel = self._leap if self.leaps and steps[-1] > 3 else self._walk
        found = [theta[None, :, 0]]
        found += [
            part[..., :size].copy() for part in travel(state, stops, multiples[:, None, None], progress)
        ]
        return np.concatenate(found)[stops.searchsorted(steps)]

    @property
    def leaps(self) -> bool:
        """Whether a distant step is as quick to reach as a near one."""
        return not self.truncates and not self.optimiser.record.memory and self.problem.size <= LEAPING_SIZE

    def alphas_at(self, steps: Indices) -> Array:
        """The α that leads on from each of these steps."""
        changes = sorted(self.alphas)
        values = np.array([self.alphas[change] for change in changes])
        return np.asarray(values[np.searchsorted(changes, steps, side="right") - 1])

    def _walk(self, state: Array, stops: Indices, multiples: Array, progress: Progress) -> Iterator[Array]:
        steerings, state = self._steerings(), state[:, 0]
        for here, there, alpha in zip(stops, stops[1:], self.alphas_at(stops), strict=False):
            for step in range(here, there):
                before, state = state, self.step(state, alpha * multiples[:, 0], steerings)
                if step % 16 == 15:
                    progress(step / stops[-1])
                    is_still = not self.optimiser.record.memory and np.array_equal(before, state)
                    if is_still or not np.isfinite(state[:, :-1]).any():
                        break
            yield state[None]

    def _leap(self, state: Array, stops: Indices, multiples: Array, progress: Progress) -> Iterator[Array]:
        """A step is linear in the state, so it is a matrix, and many steps are a power of that."""
        gaps, alphas = np.diff(stops), self.alphas_at(stops[:-1])
        edges = [0, *(1 + np.flatnonzero((np.diff(gaps) != 0) | (np.diff(alphas) != 0))), len(gaps)]
        units = np.tile(np.eye(self._width), (len(multiples), 1, 1))
        matrices = {alpha: self.step(units, alpha * multiples, self._steerings()) for alpha in set(alphas)}
        for first, last in pairwise(edges):
            progress(first / len(gaps))
            power = np.linalg.matrix_power(matrices[alphas[first]], gaps[first])
            states = state @ power
            while (done := states.shape[1]) < last - first:
                states = np.concatenate([states, states[:, : last - first - done] @ power], axis=1)
                power = power @ power
            state = states[:, -1:]
            yield states.swapaxes(0, 1)

    def _steerings(self) -> list[Steering]:
        return [self.optimiser.record.steering(self.optimiser.beta) for _ in self.turns]

    @property
    def _width(self) -> int:
        return self.problem.size * (1 + bool(self.carry) + (not self.renews_errors)) + 1

    def _parts(self, state: Array) -> tuple[Array, Array, Array, Array]:
        """θ; the last gradient and the first θ, where the program uses them; and a constant 1."""
        size = self.problem.size
        return state[..., :size], state[..., size : 2 * size], state[..., -size - 1 : -1], state[..., -1:]

    @cached_property
    def _factors(self) -> Array:
        """What each error is multiplied by: the reduced rows' xⱼ, or their column of ones."""
        if self.multiplies_by_x:
            return self.problem.A
        ones = np.zeros(self.problem.A.shape)
        ones[0] = sqrt(self.problem.m)
        return ones

    @cached_property
    def _rates(self) -> Array:
        rates = np.full(self.problem.size, self.rate)
        if not self.moves_intercept:
            rates[0] = 0
        return rates
