"""The valley dial: descent on two centred features of the user's data, as one of them is made wider.

The features' correlation with each other and with y stays as it is in the data, so only the width changes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, log10, sqrt

import numpy as np

from engine import (
    Exact,
    InputError,
    Optimiser,
    Plane,
    Problem,
    Run,
    Slice,
    fastest_alpha,
    forecast_steps,
    normal_equation,
    prepare,
)
from engine.convergence import Goal
from engine.numerics.fast_forward import fast_forward
from engine.run import DEFAULT_STEPS
from engine.scaling import Scaling
from engine.types import Array
from mvlr_gui.study.fit.analysis import Solution
from mvlr_gui.study.text.notation import Notation, display_name
from mvlr_gui.study.text.numbers import format_number, format_roughly, rounded

CONSTANT = ""  # Stands for x₀ among the names of terms.
LEAST_REACH = 10.0  # The dial goes this far even where the real widths are alike.
SAME = 1 - 1e-12  # From this correlation, two features are one.
CORRELATED = 0.3  # From here the bowl is plainly not round at equal widths.
CURVE_POINTS = 25


@dataclass(frozen=True, eq=False)
class DialledRun:
    times: float
    exact: Exact
    run: Run
    """From zero, at the fastest fixed α. It stops short where it would take long."""
    steps_needed: float

    @cached_property
    def cut(self) -> Slice:
        exact = self.exact
        return Plane.of_parameters(exact.problem, 0, 1).through(exact.theta, exact.cost, exact.cost)


@dataclass(frozen=True, eq=False)
class Dial:
    terms: tuple[str, str]
    """The one that is widened, and the one that keeps a width of 1."""
    places: tuple[int, int]
    """Their j in θⱼ."""
    ratio: float
    """Of their standard deviations in the data."""
    correlation: float
    problem: Problem
    """At equal widths."""

    @staticmethod
    def of(solution: Solution, wanted: Sequence[str] = ()) -> "Dial":
        """Reads no rows. Unless `wanted` names two terms that vary, it picks a pair that shows the valley."""
        reduction, names = solution.problem.reduction, (CONSTANT, *solution.data.term_names)
        widths = np.append(1, np.where(reduction.flat, 0, reduction.sigma))
        if not widths[1:].any():
            raise InputError("The dial needs a feature that varies.")
        # Their products are the means of products over the rows: x₀, the z-scored terms, then y.
        columns = np.pad(reduction.plain_factor / sqrt(reduction.count), ((1, 0), (1, 0)))
        columns[0, 0] = 1
        columns /= np.where(widths > 0, widths, inf)
        target = np.append(reduction.target_mean, reduction.factor.R[:, -1] / sqrt(reduction.count))
        places = [names.index(name) for name in wanted if name in names and widths[names.index(name)]]
        first, second = (
            places if len(set(places)) == len(places) == 2 and places[0] else _pair(columns, target, widths)
        )
        correlation = float(columns[:, first] @ columns[:, second])
        if abs(correlation) >= SAME:
            raise InputError(
                f"“{names[first]}” and “{names[second]}” carry the same information, so J has no single "
                "lowest point at any width. Choose another pair."
            )
        if second:
            target[0] = 0  # θ₀ rests at its best, the mean of y.
        root = np.asarray(np.linalg.qr(np.column_stack([columns[:, [first, second]], target]), mode="r"))
        rows = sqrt(len(root)) * np.vstack([root, -root])
        problem = prepare(rows[:, :2], rows[:, 2], scaling="none", intercept=False)
        problem = replace(problem, reduction=replace(problem.reduction, rows=None))
        ratio = float(widths[first] / widths[second])
        return Dial((names[first], names[second]), (first, second), ratio, correlation, problem)

    @property
    def narrows(self) -> bool:
        """Whether the feature is really the narrower of the two, so that the dial turns that way."""
        return rounded(self.ratio, 2) < 1

    @property
    def real(self) -> float:
        return 1 / self.ratio if self.narrows else max(self.ratio, 1)

    @property
    def reach(self) -> float:
        return max(self.real, LEAST_REACH)

    def place_of(self, times: float) -> float:
        """Along the dial, from 0 to 1."""
        return float(np.interp(log10(times), *self._scale))

    @property
    def _scale(self) -> tuple[list[float], list[float]]:
        """Powers of ten and their places. The first ten times, where the picture changes most, get half."""
        powers = log10(self.reach)
        return [0, 1, powers], [0, max(1 / powers, 0.5), 1]

    def times_at(self, place: float) -> float:
        """To two digits, so that the number shown is the number used. It catches at the real width."""
        if abs(place - self.place_of(self.real)) < 0.004:
            return self.real
        return min(rounded(10 ** float(np.interp(place, *self._scale[::-1])), 2), self.reach)

    def _solved(self, times: float) -> Exact:
        scaling = Scaling("dial", np.zeros(2), np.array([times if self.narrows else 1 / times, 1]))
        return normal_equation(replace(self.problem, scaling=scaling))

    def at(self, times: float) -> DialledRun:
        times = min(times, self.reach) if times > 1 else 1.0
        exact = self._solved(times)
        problem, alpha, start = exact.problem, fastest_alpha(exact), np.zeros(2)
        thetas = np.vstack([start, fast_forward(problem, start, alpha, DEFAULT_STEPS)])
        costs = problem.costs(thetas)
        reached = Goal(problem, exact).reached(thetas, costs)
        kept = np.arange(reached.argmax() + 1 if reached.any() else len(thetas))
        run = Run(
            problem,
            Optimiser(),
            {0: alpha},
            "converged" if reached.any() else "step_limit",
            costs[kept],
            thetas[kept],
            kept,
        )
        return DialledRun(times, exact, run, run.steps if reached.any() else forecast_steps(exact, alpha))

    @cached_property
    def equal(self) -> DialledRun:
        return self.at(1)

    @cached_property
    def curve(self) -> Array:
        """log₁₀ of the times and of the steps needed, from one end of the dial to the other."""
        runs = map(self.at, (self.times_at(place) for place in np.linspace(0, 1, CURVE_POINTS).tolist()))
        return np.array([curve_point(each) for each in runs if each.steps_needed < inf]).reshape(-1, 2)

    @property
    def names(self) -> tuple[str, str]:
        first, second = (display_name(term) or "x₀" for term in self.terms)
        return first, second

    @property
    def measure(self) -> str:
        return "as narrow" if self.narrows else "as wide"

    def titles(self, notation: Notation) -> tuple[str, str]:
        """The axes, which say that these are not the weights of the whole model."""
        first, second = (
            notation.symbol(place, True) + (f" ({name}), on the dial" if place else ", on the dial")
            for place, name in zip(self.places, self.names, strict=True)
        )
        return first, second

    def heading(self, times: float) -> str:
        first, second = self.names
        verb = "is" if times == self.real else "made"
        if times == 1:
            return f"{first} {verb} as wide as {second}"
        return f"{first} {verb} {format_number(times, 2)}× {self.measure} as {second}"

    def explanation(self, dialled: DialledRun) -> str:
        """The shape of the bowl, and how much of it the width is to blame for."""
        length, at_equal = (
            format_roughly(sqrt(each.exact.curvature_ratio)) for each in (dialled, self.equal)
        )
        if abs(self.correlation) < CORRELATED:
            if dialled.exact.curvature_ratio < 2:
                return "The bowl is nearly round, so the slope points almost at the minimum."
            return f"The valley is {length} times as long as it is wide, so steps cross it and gain little."
        r = format_number(self.correlation, max(2, 1 - int(log10(1 - abs(self.correlation)))))
        if length == at_equal:
            return (
                f"The bowl is {length} times as long as it is wide because the two are correlated "
                f"(r = {r}). Scaling cannot mend that."
            )
        return (
            f"The valley is {length} times as long as it is wide. "
            f"Correlation (r = {r}) alone would make that {at_equal}."
        )


def terms_on_offer(solution: Solution) -> list[tuple[str, str]]:
    """The name and the title of each term that varies, and then of x₀."""
    pairs = zip(solution.data.term_names, solution.problem.reduction.flat, strict=True)
    return [*((name, display_name(name)) for name, flat in pairs if not flat), (CONSTANT, "x₀ = 1")]


def curve_point(dialled: DialledRun) -> Array:
    return np.log10([dialled.times, max(dialled.steps_needed, 1)])


def _pair(columns: Array, target: Array, widths: Array) -> tuple[int, int]:
    """The widest term, and a partner that adds much to the fit, overlaps it little and is far narrower."""
    first = int(widths[1:].argmax()) + 1
    overlaps = columns[:, first] @ columns
    usable = (widths > 0) & (np.abs(overlaps) < SAME)
    usable[0] = False
    if not usable.any():
        return first, 0
    gains = np.abs(target @ columns - overlaps * (target @ columns[:, first]))
    contrast = np.minimum(widths[first] / np.where(usable, widths, inf), LEAST_REACH)
    return first, int(np.where(usable, gains * (1 - overlaps**2) * contrast, -1).argmax())
