"""Whether XᵀX has an inverse for this data, and how the two solvers compare on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import inf

import numpy as np

from engine import (
    Exact,
    Optimiser,
    Problem,
    automatic_alpha,
    forecast_steps,
    gradient_descent,
    normal_equation,
)
from engine.progress import Progress, stage
from mvlr_gui.study.descent.comparison import STATUS_WORDS
from mvlr_gui.study.fit.analysis import Results, Solution
from mvlr_gui.study.fit.data_warnings import dependence_text
from mvlr_gui.study.fit.dataset import build_dataset
from mvlr_gui.study.solvers.stopwatch import format_seconds, measure
from mvlr_gui.study.text.messages import Message
from mvlr_gui.study.text.numbers import counted, format_number, format_roughly, quoted

LARGEST_RESCALED = 600  # Parameters. Solving more again under other scalings would take seconds.
LARGEST_RESOLVED = 1e28  # Rounding hides the flattest direction beyond this condition number.
SHOWN_DEPENDENCES = 20


@dataclass(frozen=True, eq=False)
class Trial:
    """What takes further solving to find out."""

    pass_seconds: float
    solve_seconds: float
    descent_seconds: float
    condition: float
    """Of XᵀX in scaled units."""
    raw_condition: float | None
    forecasts: tuple[float, ...]
    """Plain descent's steps at the automatic α, unscaled and with z-scores. Empty for a large problem."""


def try_solvers(results: Results, progress: Progress) -> Trial:
    """Runs both solvers again, against the clock."""
    settings, run, reduction = results.settings, results.run, results.data.reduction

    def solved(scaling: str, ridge: float) -> Exact:
        progress(0.3)
        return normal_equation(Problem.of(reduction, scaling, ridge))

    def descend() -> None:
        gradient_descent(
            results.problem,
            run.alphas[0],
            results.step_limit,
            settings.early_stop,
            start=run.thetas[0],
            optimiser=run.optimiser,
            alpha_changes=settings.alpha_changes,
            exact=results.exact,
            progress=stage(progress, 1, 2),
        )

    pass_seconds = measure(lambda: build_dataset(results.data.table, settings, stage(progress, 0, 4)), 0.02)
    solve_seconds = measure(lambda: solved(settings.scaling, settings.ridge), 0.02)
    raw_condition, forecasts, plain = None, [], results.unpenalised
    if results.problem.size <= LARGEST_RESCALED:
        solved_once = cache(solved)  # Without ridge, the unscaled problem is asked for twice.
        raw_condition = solved_once("none", 0.0).condition_number
        for scaling in ("none", "z-score"):
            exact = solved_once(scaling, settings.ridge)
            forecasts.append(forecast_steps(exact, automatic_alpha(exact.problem, Optimiser())))
    times = pass_seconds, solve_seconds, measure(descend, 0.02)
    return Trial(*times, plain.condition_number, raw_condition, tuple(forecasts))


def has_inverse(solution: Solution) -> bool:
    """Of the matrix that is solved, which under ridge is XᵀX + λD."""
    return solution.exact.rank == solution.problem.size


def solvability(results: Results, trial: Trial | None) -> Iterator[Message]:
    rank, size = results.unpenalised.rank, results.problem.size
    if rank == size:
        text = f"Rank {rank:,} of {size:,}: XᵀX has an inverse, so there is exactly one answer."
        yield Message("rank", "good", text)
        yield Message("condition", "info", _condition(results, trial))
        return
    text = f"Rank {rank:,} of {size:,}: XᵀX is singular. It has no inverse, and its condition number is ∞."
    yield Message("rank", "warning", text)
    yield from (Message("cause", "warning", cause) for cause in _causes(results))
    yield Message("remedy", "info", _remedy(results))
    yield Message("descent", "info", f"Descent needs no inverse, and still runs. {results.diagnoses[0].text}")


def _condition(results: Results, trial: Trial | None) -> str:
    if not trial:
        return "Condition number of XᵀX: …"
    sizes = [(trial.raw_condition, "in original units"), (trial.condition, "in scaled units")]
    if results.settings.scaling == "none":
        sizes = [(trial.condition, "in original units")]
    texts = [
        f"{format_roughly(size, 3) if size < LARGEST_RESOLVED else 'over 10²⁸'} {units}"
        for size, units in sizes
        if size
    ]
    return (
        f"Condition number of XᵀX (λmax/λmin): {', '.join(texts)}. "
        "The larger it is, the thinner the valley that descent has to follow."
    )


def _causes(results: Results) -> Iterator[str]:
    problem, exact, names = results.problem, results.unpenalised, results.data.parameter_names
    if constant := [results.data.term_names[term] for term in np.flatnonzero(problem.constant)]:
        what = "Constant, and so a multiple of x₀" if problem.intercept else "All zero"
        yield f"{what}: {quoted(constant)}."
    if problem.size > problem.m:
        yield f"{counted(problem.m, 'row')} cannot pin down {counted(problem.size, 'parameter')}."
    if exact.rank == problem.m:
        return  # Every further column then depends on all the others, which says nothing about it.
    for row in exact.dependences[:SHOWN_DEPENDENCES]:
        yield f"In every row, {dependence_text(names, row)}."
    if (more := len(exact.dependences) - SHOWN_DEPENDENCES) > 0:
        yield f"There are {more:,} more such dependences."
    if not len(exact.dependences) and exact.redundant.any():
        yield f"{quoted([names[place] for place in np.flatnonzero(exact.redundant)])} depend on each other."


def _remedy(results: Results) -> str:
    if results.problem.ridge:
        return "Ridge adds λD to XᵀX. The sum has an inverse, so there is exactly one answer again."
    if not results.exact.redundant.any():
        return "A constant column gets no weight, and the rest is solved as usual."
    if not results.exact.is_shortest:
        return "Many answers fit equally well. The one shown gives the dependent terms no weight."
    return (
        "Many answers fit equally well. The one shown has the smallest scaled parameters: "
        "the pseudo-inverse gives it, and plain descent from zero heads for it."
    )


def side_by_side(results: Results, trial: Trial | None) -> list[list[str]]:
    """Rows of: what is compared, descent, the normal equation."""
    run, exact = results.run, results.exact
    alphas = " → ".join(format_number(alpha) for _, alpha in sorted(run.alphas.items()))
    times, shared = ["…", "…"], "…"
    if trial:
        times = [format_seconds(trial.descent_seconds), format_seconds(trial.solve_seconds)]
        shared = format_seconds(trial.pass_seconds)
    matters = "shapes ridge" if results.problem.ridge else "not needed"
    return [
        ["α", f"{alphas} (auto)" if results.settings.alpha is None else alphas, "none"],
        ["Steps", f"{run.steps:,}, {STATUS_WORDS[run.status]}", "none"],
        ["Time to solve", *times],
        ["Time on the rows", shared, shared],
        ["J reached", format_number(run.costs[-1], 6), format_number(exact.cost, 6)],
        ["Scaling", _need_for_scaling(trial), matters],
        *_forecasts(trial),
    ]


def _need_for_scaling(trial: Trial | None) -> str:
    if not trial:
        return "…"
    if not trial.forecasts:
        return "usually needed"
    unscaled, scaled = trial.forecasts
    return "needed" if unscaled > 3 * scaled else "helps little here"


def _forecasts(trial: Trial | None) -> list[list[str]]:
    pairs = zip(("Plain, unscaled", "Plain, z-score"), trial.forecasts if trial else (), strict=False)
    return [
        [title, f"≈ {format_roughly(steps)} steps" if steps < inf else "over 10¹⁸ steps", ""]
        for title, steps in pairs
    ]
