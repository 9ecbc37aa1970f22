"""The part of the cost surface that is on show: which plane, how much of it, and which levels."""

from dataclasses import dataclass, replace

import numpy as np

from engine import Plane, Run, Slice
from engine.types import Array
from mvlr_gui.study.descent.pacing import drawn_places
from mvlr_gui.study.fit.analysis import Solution
from mvlr_gui.study.project.project import View
from mvlr_gui.study.text.notation import Notation
from mvlr_gui.study.text.numbers import format_number, listed

LEVELS = 9
ESCAPE = 2.5  # A path this many times further from the optimum than its start has left the chart.
COSTED_CELLS = 1_000_000
_GRID = np.stack(np.meshgrid(*[np.linspace(-1, 1, 3)] * 2), axis=-1).reshape(-1, 2)


def plotted_axes(solution: Solution, view: View) -> tuple[int, int]:
    """The view's two parameters, or else the first two weights, between which scaling matters most."""
    size = solution.problem.size
    if len(set(view.axes)) == len(view.axes) == 2 and 0 <= min(view.axes) <= max(view.axes) < size:
        return view.axes[0], view.axes[1]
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
            return CostSlice(solution, _plane(solution, None), None, True)
        axes = plotted_axes(solution, view)
        follows = view.plane != "optimum" and solution.problem.size > 2
        return CostSlice(solution, _plane(solution, axes), axes, follows)

    def turned(self, start: Array) -> "CostSlice":
        """The same plane with x across the valley, and y along it from the start to the optimum."""
        across, along = np.linalg.svd(self.plane.root)[2]
        along *= np.sign(along @ (self.optimum - self.plane.shadow(start))) or 1
        return replace(self, plane=self.plane.turned(np.array([across, along])), axes=None)

    @property
    def optimum(self) -> Array:
        return self.plane.shadow(self.solution.exact.theta)

    def titles(self, notation: Notation) -> tuple[str, str]:
        if self.axes is None:
            return "steepest direction", "flattest direction"
        return self.solution.label(self.axes[0], notation), self.solution.label(self.axes[1], notation)

    def path(self, run: Run) -> tuple[Array, Array]:
        """The points worth drawing, and the step of each."""
        places = drawn_places(run)
        thetas = run.thetas if len(places) == len(run.thetas) else run.thetas[places]
        return self.plane.shadow(thetas), run.kept_steps[places].astype(float)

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

    def held(self, theta: Array) -> Array:
        """The θ that the slice passes through."""
        return theta if self.follows else self.solution.exact.theta

    def slice_at(self, run: Run, position: float) -> Slice:
        exact, theta = self.solution.exact, run.theta_at(position)
        if not self.follows:
            return self.plane.through(exact.theta, exact.cost, exact.cost)
        if exact.problem.A.size <= COSTED_CELLS:
            return self.plane.through(theta, exact.problem.cost(theta), exact.cost)
        # J at a new point would take longer than a frame, so the slice waits at the last whole step.
        place = run.place_of(position)
        return self.plane.through(run.thetas[place], run.costs[run.kept_steps[place]], exact.cost)

    def caption(self, theta: Array, notation: Notation) -> str:
        """What the parameters that are not plotted are held at."""
        size = self.solution.problem.size
        if size == 2:
            return ""
        if self.axes is None:
            return "Slice through the current point"
        others, held = [j for j in range(min(size, 5)) if j not in self.axes], self.held(theta)
        values = [f"{self.solution.symbol(j, notation)} = {format_number(held[j], 3)}" for j in others]
        where = "Slice" if self.follows else "Slice through the optimum,"
        return f"{where} at {listed(values, size - 2, most=2)}"


def rises_in_view(cut: Slice, middle: Array, half_size: Array) -> Array:
    """Heights above the floor for contours across a view, highest first, and denser near the floor."""
    radii = np.sqrt(np.minimum(cut.rise(middle + _GRID * half_size), 1e300))
    lowest = radii.min() if radii.min() > radii.max() / 2 else 0.0
    return np.asarray(
        (lowest + (radii.max() - lowest) * (np.arange(LEVELS, 0, -1) / (LEVELS + 1)) ** 1.5) ** 2
    )


def label_points(cut: Slice, rises: Array, origin: Array, direction: Array) -> Array:
    """Where a line, on its way up, crosses each level. NaN where it does not."""
    with np.errstate(all="ignore"):
        offset, slope = cut.root @ (origin - cut.centre), cut.root @ direction
        a, b = slope @ slope, offset @ slope
        distances = (np.sqrt(b * b - a * (offset @ offset - 2 * rises)) - b) / a
        return np.asarray(origin + distances[:, None] * direction)
