"""The part of the cost surface that is on show: which plane, how much of it, and which levels."""

from dataclasses import dataclass

import numpy as np

from engine import Plane, Run, Slice
from engine.types import Array
from mvlr_gui.study.descent.pacing import drawn_places
from mvlr_gui.study.descent.units import is_scaled, scaled_label
from mvlr_gui.study.fit.analysis import Solution
from mvlr_gui.study.project.project import View
from mvlr_gui.study.text.notation import Notation
from mvlr_gui.study.text.numbers import format_number

MOST_LEVELS = 13
SHORT = 0.05  # A path that covers less than this share of the way is hardly more than a dot.
ESCAPE = 2.5  # A path this many times further from the optimum than its start has left the chart.
COSTED_CELLS = 1_000_000
_GRID = np.stack(np.meshgrid(*[np.linspace(-1, 1, 3)] * 2), axis=-1).reshape(-1, 2)


def plotted_axes(solution: Solution, view: View) -> tuple[int, int]:
    """The view's two parameters. Otherwise a redundant pair, whose trough any other slice would hide,
    or else the first two weights, between which scaling matters most."""
    size = solution.problem.size
    if len(set(view.axes)) == len(view.axes) == 2 and 0 <= min(view.axes) <= max(view.axes) < size:
        return view.axes[0], view.axes[1]
    dependences = solution.exact.dependences != 0
    if len(pairs := dependences[dependences.sum(axis=1) == 2]):
        first, second = np.flatnonzero(pairs[0]).tolist()
        return first, second
    return (1, 2) if solution.problem.intercept and size > 2 else (0, 1)


def _plane(solution: Solution, axes: tuple[int, int] | None) -> Plane:
    problem, known = solution.problem, solution.surface.planes
    if axes not in known:
        principal = problem.spectrum.directions[[0, solution.exact.flattest]]
        known[axes] = Plane.of_parameters(problem, *axes) if axes else Plane.of(problem, principal)
    return known[axes]


@dataclass(frozen=True, eq=False)
class CostSlice:
    solution: Solution
    plane: Plane
    axes: tuple[int, int] | None
    """The parameters along the axes. None where the axes are principal directions."""
    follows: bool
    """Whether the slice passes through the current θ, and not through the optimum."""

    @staticmethod
    def of(solution: Solution, view: View) -> "CostSlice":
        """For a problem of two parameters or more."""
        if view.plane == "principal" and solution.exact.flattest:
            return CostSlice(solution, _plane(solution, None), None, False)
        axes = plotted_axes(solution, view)
        follows = view.plane == "current" and solution.problem.size > 2
        return CostSlice(solution, _plane(solution, axes), axes, follows)

    @property
    def optimum(self) -> Array:
        return self.plane.coordinates(self.solution.exact.theta)

    def titles(self, notation: Notation) -> tuple[str, str]:
        if self.axes is None:
            units = ", scaled" if is_scaled(self.solution.problem) else ""
            return f"steepest direction{units}", f"flattest direction{units}"
        across, up = (scaled_label(self.solution, place, notation) for place in self.axes)
        return across, up

    def path(self, run: Run) -> tuple[Array, Array]:
        """The points worth drawing, and the step of each."""
        places = drawn_places(run)
        thetas = run.thetas if len(places) == len(run.thetas) else run.thetas[places]
        return self.plane.coordinates(thetas), run.kept_steps[places].astype(float)

    def on_chart(self, run: Run, points: Array) -> int:
        """How many of a path's first points the view should hold."""
        if run.status != "diverged":
            return len(points)
        distances = np.hypot(*(points - self.optimum).T)
        escaped = distances > ESCAPE * (distances[0] or np.abs(self.optimum).max() or 1)
        return int(escaped.argmax()) if escaped.any() else len(points)

    def extent(self, points: Array, equal: bool) -> tuple[Array, Array]:
        """The corners of a box that holds the points, and the levels close around the optimum."""
        optimum = self.optimum
        reach = np.abs(points - optimum).max(axis=0)
        reach = np.where(
            reach > 1e-6 * np.abs(optimum), reach, np.maximum(np.abs(optimum) / 2, reach.max() or 1)
        )
        room = 0.45 * (np.full(2, reach.max()) if equal else reach)
        return np.minimum(points.min(axis=0), optimum - room), np.maximum(points.max(axis=0), optimum + room)

    def slice_at(self, run: Run, position: float) -> Slice:
        exact, theta = self.solution.exact, run.theta_at(position)
        if not self.follows:
            return self.plane.through(exact.theta, exact.cost, exact.cost)
        if exact.problem.A.size <= COSTED_CELLS:
            return self.plane.through(theta, exact.problem.cost(theta), exact.cost)
        # J at a new point would take longer than a frame, so the slice waits at the last whole step.
        place = run.place_of(position)
        return self.plane.through(run.thetas[place], run.costs[run.kept_steps[place]], exact.cost)

    def caption(self, notation: Notation) -> str:
        """Which slice this is. A path that leaves it may seem to climb, so that is said too."""
        solution = self.solution
        if solution.problem.size == 2:
            return ""
        if self.follows:
            return "Slice through the current point"
        text = "Slice through the optimum"
        if self.axes is None or solution.problem.size > 3:
            return f"{text}; path projected"
        [other] = set(range(3)) - set(self.axes)
        symbol, value = solution.symbol(other, notation), format_number(solution.exact.theta[other], 3)
        return f"{text}, at {'scaled ' if is_scaled(solution.problem) else ''}{symbol} = {value}"

    def falls_short(self, points: Array) -> bool:
        """Whether a path moves, but is too short to see in a view that holds the optimum too."""
        size = np.ptp(points, axis=0)
        return bool(size.all() and size.max() < SHORT * np.abs(points - self.optimum).max())


def radii_in_view(cut: Slice, middle: Array, half_size: Array) -> tuple[float, float]:
    """About the least and the greatest square root of the height above the floor, in a view."""
    radii = np.sqrt(np.minimum(cut.rise(middle + _GRID * half_size), 1e300))
    low, high = float(radii.min()), float(radii.max())
    # The floor can pass between the points that were tried.
    return min(max(2 * low - high * 2 / 3, 0), low), high


def rises_in_view(cut: Slice, middle: Array, half_size: Array) -> Array:
    """Heights above the floor for contours across a view, highest first.

    They are evenly spaced rings whose gap is a power of two, so a zoom adds rings and moves none.
    """
    low, high = radii_in_view(cut, middle, half_size)
    gap = 2.0 ** np.ceil(np.log2(max(high - low, 1e-14 * high, 1e-150) / MOST_LEVELS))
    first = max(np.floor(low / gap), 1)
    return np.asarray((gap * np.arange(max(np.ceil(high / gap), first + 1), first - 1, -1)) ** 2)


def label_points(cut: Slice, rises: Array, origin: Array, direction: Array) -> Array:
    """Where a line, on its way up, crosses each level. NaN where it does not."""
    with np.errstate(all="ignore"):
        offset, slope = cut.root @ (origin - cut.centre), cut.root @ direction
        a, b = slope @ slope, offset @ slope
        distances = (np.sqrt(b * b - a * (offset @ offset - 2 * rises)) - b) / a
        return np.asarray(origin + distances[:, None] * direction)
