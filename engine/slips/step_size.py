"""Finding the constant by which a program's steps are longer or shorter than they should be."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.progress import Progress
from engine.slips.log import Log
from engine.slips.program import Program
from engine.slips.replay import SINGLE, Alignment, Replay
from engine.types import Array

FITTED_ROWS = 3
NUDGE = 1e-7
SAME = 1e-4  # A multiple closer to 1 than this is rounding.
_GRID = np.linspace(-20, 20, 121)  # Natural logarithms of the multiple.
_NEARBY = np.geomspace(1 / 10, 10, 61)  # Multiples close enough together to meet every α of one digit.
TELLING = 10  # A θ that has moved this many times its rounding shows the size of the steps.


def resized(program: Program, log: Log, timing: Alignment, progress: Progress) -> Iterator[Program]:
    """The program at each step size that might give this log, the roundest first."""
    alpha, m = program.alphas[0], program.problem.m
    if program.truncates:  # Its path jumps as the step size grows, so a fit can pass the right one by.
        sizes = (float(f"{alpha * each:.0e}") for each in _NEARBY)
        for multiple in dict.fromkeys([2, 1 / 2, *(size / alpha for size in sizes)]):
            if abs(multiple - 1) > SAME:
                yield _times(program, multiple)
    for rough in _rough_multiples(replace(program, truncates=False), log, timing, progress):
        round_ones = [float(f"{alpha * rough:.{decimals}e}") / alpha for decimals in range(3)]
        for multiple in dict.fromkeys([2, 1 / 2, 1 / m, 2 * m, m / 2, *round_ones]):
            if abs(multiple / rough - 1) < 0.2 and abs(multiple - 1) > SAME:
                yield _times(program, multiple)
        if abs((multiple := _polished(program, rough, log, timing, progress)) - 1) > SAME:
            yield _times(program, multiple)


def _times(program: Program, multiple: float) -> Program:
    return replace(program, rate=program.rate * multiple)


@np.errstate(all="ignore")
def _rough_multiples(program: Program, log: Log, timing: Alignment, progress: Progress) -> list[float]:
    """Those that come near the first few rows: the dips on a wide grid, each followed to its bottom."""
    columns = slice(-1) if log.has_thetas else slice(-1, None)
    usable = np.isfinite(log.values[:, columns]).all(axis=1) & (timing.steps > 0)
    if log.has_thetas:
        has_moved = (np.abs(log.values[:, :-1] - timing.start) > TELLING * log.slack[:, :-1]).any(axis=1)
        usable &= has_moved | (not (usable & has_moved).any())
    rows = np.flatnonzero(usable)[:FITTED_ROWS]
    if not len(rows):
        return []
    theirs, slack = log.values[rows, None, columns], log.slack[rows, None, columns]
    scale = np.abs(theirs).max(axis=2, keepdims=True) + slack.max(axis=2, keepdims=True) + 1e-300

    def gaps(logarithms: Array) -> Array:
        """A row for each trial. The arcsinh keeps a diverging one comparable."""
        thetas = program.thetas(timing.start[None], timing.steps[rows], np.exp(logarithms), progress)
        ours = thetas if log.has_thetas else program.costs(thetas)[..., None]
        apart = np.nan_to_num(np.arcsinh(ours / scale) - np.arcsinh(theirs / scale), False, 1e3, 1e3, -1e3)
        return np.asarray(apart.swapaxes(0, 1).reshape(len(logarithms), -1))

    misfits = (gaps(_GRID) ** 2).sum(axis=1)
    dips = 1 + np.flatnonzero((misfits[1:-1] < misfits[:-2]) & (misfits[1:-1] <= misfits[2:]))
    if not len(dips):
        return []
    # Near the stable limit a dip is narrower than the grid, so look closer beside each, and at the cliff.
    cliff = min(int(np.diff(np.minimum(misfits, 10)).argmax()), len(_GRID) - 2)
    near = _GRID[np.union1d(dips[misfits[dips].argsort()[:2]], [cliff])]
    fine = np.unique((near[:, None] + np.linspace(-1 / 3, 2 / 3, 31)).round(9))
    misfits = np.pad((gaps(fine) ** 2).sum(axis=1), 1, constant_values=np.inf)
    dips = np.flatnonzero((misfits[1:-1] < misfits[:-2]) & (misfits[1:-1] <= misfits[2:]))
    found = fine[dips[misfits[1 + dips].argsort()[:3]]]
    for _ in range(12):  # Gauss–Newton.
        here, beside = np.split(gaps(np.concatenate([found, found + NUDGE])), 2)
        slopes = (beside - here) / NUDGE
        moves = np.nan_to_num(-(slopes * here).sum(axis=1) / (slopes**2).sum(axis=1)).clip(-0.03, 0.03)
        found = found + moves
        left = np.abs(here + slopes * moves[:, None]).max(axis=1)
        is_near = left < 0.02 + 4 * (slack / scale).max()
        found = found[is_near]
        if not (np.abs(moves[is_near]) > 1e-9).any():
            break
    return [float(multiple) for multiple in np.exp(found)]


@np.errstate(all="ignore")
def _polished(program: Program, multiple: float, log: Log, timing: Alignment, progress: Progress) -> float:
    """Each value allows a range of multiples. This is the middle of what they all allow, or 1 if nothing."""
    for rows in (FITTED_ROWS + 1, 64, len(log)):
        here, beside = (
            Replay.of(_times(program, each), log.rows(slice(rows)), timing, SINGLE, progress)
            for each in (multiple, multiple * (1 + NUDGE))
        )
        slopes = (beside.values - here.values) / NUDGE
        wanted, room = (here.log.values - here.values) / slopes, here.allowed / np.abs(slopes)
        telling = np.isfinite(wanted) & (room < 0.1)
        if telling.any():
            low, high = (wanted - room)[telling].max(), (wanted + room)[telling].min()
            if low - high > 1e-3:
                return 1
            multiple *= 1 + (low + high) / 2
    return multiple if multiple > 0 else 1
