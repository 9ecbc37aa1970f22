"""Which step a log's row stands for. Right programs count from 0 or 1, and log before or after updating."""

import numpy as np

from engine.progress import Progress, no_progress
from engine.slips.log import Log
from engine.slips.program import Program
from engine.slips.replay import Alignment
from engine.types import Array, Indices

SEARCHED_STEPS = 10_000


def timings_from(start: Array, log: Log, last_step: int) -> list[Alignment]:
    """The ways that keep to the given start, the likeliest first."""
    if log.numbers is None and len(log) == 1:
        return [Alignment(np.array([last_step]), start)]
    numbers = 1 + np.arange(len(log)) if log.numbers is None else log.numbers
    firsts = [numbers[0] + shift for shift in {0: (0, 1), 1: (0, -1)}.get(numbers[0], (0, 1, -1))]
    if log.written[0, :-1].all() and numbers[0] <= 1:
        # A first step may be too short to show in the digits written.
        firsts = [0, 1] if _opens_at(start, log) else [1]
    return [each for first in firsts for each in _lags(log, numbers - numbers[0] + first, start, None)]


def timings_from_first_row(start: Array, log: Log) -> list[Alignment]:
    """The ways in which the log gives a start of its own."""
    first = log.values[0, :-1]
    numbers = np.arange(len(log)) if log.numbers is None else log.numbers
    if len(log) == 1 or numbers[0] or not np.isfinite(first).all() or _opens_at(start, log):
        return []
    return _lags(log, numbers, first, log.slack[0, :-1])


@np.errstate(all="ignore")
def nearest_step(program: Program, log: Log, timing: Alignment, progress: Progress = no_progress) -> Indices:
    """Where the program's path passes closest to the θ of the log's first row."""
    steps = np.arange(1, max(timing.steps[-1], SEARCHED_STEPS if program.leaps else 1) + 1)
    path = program.thetas(timing.start[None], steps, progress=progress)[:, 0]
    theirs = log.values[0, :-1]
    gaps = np.abs(path - theirs) / (log.slack[0, :-1] + 1e-9 * np.abs(theirs).max())
    return steps[[np.nan_to_num(gaps, nan=np.inf).max(axis=1).argmin()]]


def _opens_at(start: Array, log: Log) -> bool:
    return bool((np.abs(log.values[0, :-1] - start) <= log.slack[0, :-1] * (start != 0)).all())


def _lags(log: Log, steps: Indices, start: Array, slack: Array | None) -> list[Alignment]:
    return [Alignment(steps, start, slack, lag) for lag in range(1 + (log.has_thetas and log.has_costs))]
