"""What the numbers of a log show, where no known slip gives them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.slips.replay import Alignment, Replay, reproduction
from engine.slips.timings import nearest_step
from engine.types import Array
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.text.notation import NOTATIONS
from mvlr_gui.study.text.numbers import counted, format_number, listed


def clues(results: Results, right: Replay) -> list[str]:
    with np.errstate(all="ignore"):
        whole = next(_right_in_another_sense(results, right), None)
        return [whole] if whole else [*_first_departure(results, right), *_other_data(right), *_ending(right)]


def _right_in_another_sense(results: Results, right: Replay) -> Iterator[str]:
    program, log, timing = right.program, right.log, right.timing

    def fits(timing: Alignment, values: Array = log.values, slack: Array = log.slack) -> bool:
        return bool(reproduction(program, replace(log, values=values, slack=slack), timing, right.arithmetic))

    if len(log) > 1 and log.numbers is None:
        for every in (2, 5, 10, 20, 25, 50, 100, 200, 500, 1000):
            if any(
                fits(replace(timing, steps=first + every * np.arange(len(log)))) for first in (0, 1, every)
            ):
                yield f"It is right if each row is {every} steps on from the last. Log the step too."
    if not log.written[0, :-1].all() or not np.isfinite(first := log.values[0, :-1]).all():
        return
    if len(log) == 1 and fits(replace(timing, steps=(steps := nearest_step(program, log, timing)))):
        yield f"It is the right θ after {counted(steps[0], 'step')}. Compare the number of steps."
    order = np.append(np.roll(np.arange(len(first)), 1), len(first))
    if program.problem.intercept and fits(timing, log.values[:, order], log.slack[:, order]):
        yield "It is right if its last parameter is θ₀. Put θ₀ first, or name the columns w1, w2, …, b."
    unscaled = program.problem.original(right.values[:, :-1])
    if (np.abs(unscaled - log.values[:, :-1]) <= log.slack[:, :-1] + 1e-6 * np.abs(unscaled)).all():
        yield "These are the right weights, in the data’s own units. Log θ as it is for the scaled features."
    if len(log) > 2 and fits(
        Alignment(timing.steps - timing.steps[0], first, log.slack[0, :-1], timing.cost_lag)
    ):
        yield "From its first row on, every step is right, so it started from another θ. Log step 0 too."


def _first_departure(results: Results, right: Replay) -> Iterator[str]:
    row, log = right.right_rows, right.log
    theirs, ours = log.values[row], right.values[row]
    wrong = np.flatnonzero(right.misses[row, :-1] > 1)
    if not len(wrong):
        ratios = log.values[:, -1] / right.values[:, -1]
        is_steady = len(log) > 1 and np.ptp(ratios) < 1e-3 * abs(ratios[row])
        if np.isfinite(ratios[row]):
            where = "at every step" if is_steady else "at that step"
            text = f"J is {_factor(ratios[row])} times the right one {where}."
            is_only_cost = log.has_thetas and (right.misses[:, :-1] <= 1).all()
            yield f"θ is right throughout, so look at your cost function: {text}" if is_only_cost else text
        if not log.has_thetas:
            yield "Log θ too, to see which parameter goes wrong."
        return
    before = right.values[row - 1, :-1] if row else right.timing.start
    factors = ((theirs[:-1] - before) / (ours[:-1] - before))[wrong]
    names = [results.symbol(int(place), NOTATIONS["theta"]) for place in wrong]
    if not np.isfinite(theirs[wrong]).all():
        advice = "Look for a division by zero, or a missing value."
        yield f"At that step, {listed(names)} stopped being finite. {advice}"
    elif len(wrong) > 1 and np.ptp(factors) < 1e-3 * np.abs(factors).max():
        yield f"At that step, {listed(names)} each moved {_factor(factors[0])} times as far as they should."
    else:
        moves = [
            f"{name} moved {_factor(factor)} times as far as it should"
            if abs(factor) < 1e9
            else f"{name} moved, but should not"
            for name, factor in zip(names[:3], factors, strict=False)
        ]
        rest = " The other parameters are right." if len(wrong) < len(before) else ""
        yield f"At that step, {listed(moves, len(wrong))}.{rest}"


def _other_data(right: Replay) -> Iterator[str]:
    """Where nothing was ever right, the data is the likeliest cause."""
    log, steps = right.log, right.timing.steps
    moved = np.flatnonzero(steps > 0)
    if not len(moved) or right.right_rows > moved[0] or not np.isfinite(log.values[moved[0]]).any():
        return
    agrees = (right.misses <= 1) & log.written
    if agrees[moved[0], :-1].all() or agrees[0, -1]:
        return
    advice = "Check that your program reads the same file, target and features."
    if steps[0] == 0 and log.written[0, -1]:
        yield f"J is wrong before any step is taken, so this log may be for other data. {advice}"
    elif not agrees[moved[0]].any():
        yield f"No value is right from the first row on, so this log may be for other data. {advice}"


def _ending(right: Replay) -> Iterator[str]:
    lost = (right.log.written & ~np.isfinite(right.log.values)).any(axis=1)
    if lost.any():
        yield f"The log reaches inf or NaN by step {right.timing.steps[lost.argmax()]:,}."


def _factor(value: float) -> str:
    """With enough digits to tell it from 1."""
    return format_number(value, int(np.clip(2 - np.log10(abs(value - 1)), 3, 12)))
