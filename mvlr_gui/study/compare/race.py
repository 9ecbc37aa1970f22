"""The scaling race."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine import SCALINGS, Optimiser, Plane
from engine.progress import Progress, no_progress, stage
from engine.run import DEFAULT_STEPS, automatic_steps
from mvlr_gui.study.compare.causes import Causes
from mvlr_gui.study.descent.comparison import ComparedRun, Comparison
from mvlr_gui.study.descent.cost_slice import CostSlice
from mvlr_gui.study.fit.analysis import Results, Solution, analyse, solve
from mvlr_gui.study.project.project import View
from mvlr_gui.study.project.settings import Settings

LONGEST = 10_000  # Steps.


def race_settings(results: Results) -> Settings:
    """What a race depends on. It is always plain batch descent from zero."""
    settings = results.settings.changed(scaling="none", alpha=None, start=None, early_stop=True)
    return replace(settings, optimiser="plain", batch_size=None)


def race(results: Results, progress: Progress = no_progress) -> Comparison:
    """Every scaling at α = 1/λmax, its largest that overshoots in no direction."""
    table, settings, solutions, entries = results.data.table, race_settings(results), [], []
    for done, scaling in enumerate(SCALINGS):
        progress(done / len(SCALINGS) / 2)
        solutions.append(solve(table, replace(settings, scaling=scaling), [results]))
    steps = _length(solutions) if settings.steps is None else settings.steps
    for done, each in enumerate(solutions, start=len(solutions)):
        tried = replace(each.settings, alpha=each.problem.spectrum.smooth_limit, steps=steps)
        entries.append(examined(analyse(table, tried, [each], stage(progress, done, 2 * len(solutions)))))
    return Comparison.of(entries)


def _length(solutions: Sequence[Solution]) -> int:
    """Long enough for the winner to finish, where that is soon done. The rest is forecast."""
    best = min(solutions, key=lambda each: each.exact.curvature_ratio)
    steps = automatic_steps(best.exact, Optimiser(), {0: best.problem.spectrum.smooth_limit}, None)
    return steps if steps <= LONGEST else DEFAULT_STEPS


def examined(results: Results) -> ComparedRun:
    return replace(ComparedRun.of(results), cause=Causes.of(results.exact).text)


def lane_slice(results: Results) -> CostSlice:
    """The flattest direction across and the steepest up: they set the pace, and two weights can hide them."""
    if results.problem.size == 2:
        return CostSlice.of(results, View())
    principal = CostSlice.of(results, View(plane="principal"))
    if principal.axes:
        return principal
    # Each axis points the way that descent goes, so that the lanes can be compared at a glance.
    axes = principal.plane.axes * np.where(principal.optimum < 0, -1, 1)[:, None]
    return replace(principal, plane=Plane.of(results.problem, axes[::-1]))


def scaling_title(scaling: str) -> str:
    return "Unscaled" if scaling == "none" else SCALINGS[scaling].title


def winner(comparison: Comparison) -> str:
    if len({each.steps_needed for each in comparison.entries}) == 1:
        return "No scaling is quicker than another here."
    return f"{scaling_title(comparison.best.results.settings.scaling)} is quickest."
