"""Before and after: which two runs stand side by side."""

from collections.abc import Mapping, Sequence
from math import sqrt

from engine import SCALINGS
from engine.progress import Progress, no_progress, stage
from mvlr_gui.study.compare.race import examined, scaling_title
from mvlr_gui.study.descent.comparison import ComparedRun, run_titles
from mvlr_gui.study.fit.analysis import Results, analyse
from mvlr_gui.study.project.project import Pin
from mvlr_gui.study.text.numbers import format_roughly

CURRENT = "current"


def pin_key(pin: Pin) -> str:
    return f"pin {pin.number}"


def on_offer(pinned: Mapping[Pin, Results]) -> dict[str, str]:
    """Each run's title, by its key in `View.sides`."""
    pins = {pin_key(pin): pin_key(pin).capitalize() for pin in pinned}
    return {CURRENT: "Current run", **pins, **{scaling: scaling_title(scaling) for scaling in SCALINGS}}


def on_other_surfaces(results: Results, pinned: Mapping[Pin, Results]) -> list[Pin]:
    return [pin for pin, each in pinned.items() if not each.shares_surface(results)]


def chosen_sides(wanted: Sequence[str], results: Results, pinned: Mapping[Pin, Results]) -> tuple[str, str]:
    """As wanted; or else the latest pin, and failing that the unscaled run, before the current one."""
    if len(wanted) == 2 and set(wanted) <= on_offer(pinned).keys():
        return wanted[0], wanted[1]
    if pins := on_other_surfaces(results, pinned) or list(pinned):
        return pin_key(pins[-1]), CURRENT
    return (CURRENT, "z-score") if results.settings.scaling == "none" else ("none", CURRENT)


def run_sides(
    keys: Sequence[str], results: Results, pinned: Mapping[Pin, Results], progress: Progress = no_progress
) -> list[tuple[str, ComparedRun]]:
    """A scaling stands for the current settings under that scaling, from zero and at the automatic α."""
    runs = {CURRENT: results, **{pin_key(pin): each for pin, each in pinned.items()}}
    for done, scaling in enumerate(key for key in keys if key not in runs):
        settings = results.settings.changed(scaling=scaling, alpha=None, start=None)
        runs[scaling] = analyse(results.data.table, settings, [results], stage(progress, done, len(keys)))
    return [(key, examined(runs[key])) for key in keys]


def side_titles(sides: Sequence[ComparedRun], current: Results) -> list[str]:
    """α, the scaling and whatever else sets the two apart."""
    runs = [each.results for each in sides]
    return run_titles(runs, always=("alpha", "scaling"), today=current.data.table)


def contrast(before: ComparedRun, after: ComparedRun) -> str:
    """How the two cost surfaces differ, in all their directions and not only the two on show."""
    first, second = before.results, after.results
    if first.shares_surface(second):
        return "The same cost surface: only the way down differs."
    if min(first.problem.size, second.problem.size) == 1:
        return "Two cost surfaces, each on its own axes."
    left, right = (
        f"{format_roughly(sqrt(each.results.exact.curvature_ratio))}:1"
        + (f" ({each.cause})" if each.cause else "")
        for each in (before, after)
    )
    text = f"The valley’s length to its width, over all of θ, goes from {left} to {right}."
    is_same_model = first.data is second.data and not (first.problem.ridge or second.problem.ridge)
    return f"{text} Both stars give the same fit." if is_same_model else text
