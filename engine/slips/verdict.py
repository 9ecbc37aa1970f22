"""Whether a log is the right descent and, if not, the simplest slips that reproduce all of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations
from typing import TypeAlias

import numpy as np

from engine.errors import InputError
from engine.progress import Progress, no_progress, stage
from engine.slips.log import Log
from engine.slips.program import Program
from engine.slips.records import SLIPS
from engine.slips.replay import DOUBLE, SINGLE, Alignment, Arithmetic, Replay, reproduction
from engine.slips.step_size import resized
from engine.slips.timings import nearest_step, timings_from, timings_from_first_row
from engine.types import Array

Causes: TypeAlias = tuple[str, ...]
Forms: TypeAlias = Callable[[Causes], list[Program]]

PLAIN_MISS = 3  # A miss of this many times the digits written is no accident of rounding.
_FITTED = "step_size"
_FIXED = [name for name in SLIPS if name != _FITTED]
# From the simplest explanation on. A step size can be anything, so it explains less than two fixed slips.
_RANKS: tuple[list[Causes], ...] = (
    [(name,) for name in _FIXED],
    list(combinations(_FIXED, 2)),
    [(_FITTED,)],
    [(name, _FITTED) for name in _FIXED if name != "sum_not_mean"],
)


@dataclass(frozen=True, eq=False)
class Verdict:
    right: Replay
    """The right program beside the log."""
    causes: Causes = ()
    """Keys of `SLIPS`. Empty if the log matches, or if nothing explains it."""
    culprit: Replay | None = None
    """The program with those slips, which gives the whole log."""
    rivals: tuple[Causes, ...] = ()
    """Explanations as simple, which the log cannot tell from it."""

    @property
    def matches(self) -> bool:
        return self.right.fits

    @property
    def first_wrong_step(self) -> int | None:
        return None if self.matches else int(self.right.timing.steps[self.right.right_rows])


def check(
    right: Program,
    log: Log,
    start: Array,
    last_step: int,
    last_step_is_known: bool = True,
    progress: Progress = no_progress,
) -> Verdict:
    """`start` holds unless the log gives its own. A lone row without a number is that of `last_step`."""
    if not right.optimiser.uses_all_rows(right.problem):
        raise InputError(
            "Another program draws other mini-batches, so its steps cannot be checked. Use all rows a step."
        )

    @cache
    def forms(causes: Causes) -> list[Program]:
        if not causes:
            return [right]
        return [form for program in forms(causes[:-1]) for form in SLIPS[causes[-1]].forms(program)]

    is_open = len(log) == 1 and log.numbers is None and not last_step_is_known
    # A slip that gives the first row from the known start says more than taking that row for the start.
    groups = [*filter(None, [timings_from(start, log, last_step), timings_from_first_row(start, log)])]
    for done, timings in enumerate(groups):
        search = _Search(forms, log, timings, is_open, stage(progress, done, len(groups)))
        if verdict := search.verdict():
            return verdict
    replays = [_departure(right, log, timing, progress) for timings in groups for timing in timings]
    return Verdict(max(replays, key=lambda replay: _standing(replay, start)))


def _standing(replay: Replay, start: Array) -> tuple[int, bool]:
    """How far the right program gets. A row that was taken for the start proves nothing."""
    timing, is_named = replay.timing, replay.log.numbers is not None
    is_given = timing.start is not start
    return replay.right_rows - is_given, is_given and is_named


def _departure(right: Program, log: Log, timing: Alignment, progress: Progress) -> Replay:
    """The right program, in the arithmetic that the log was keeping to until it left the path."""
    exact = Replay.of(right, log, timing, DOUBLE, progress)
    row = exact.right_rows
    is_sudden = 0 < row < len(log) and timing.steps[row - 1] and exact.misses[row].max() > 30 * PLAIN_MISS
    return exact if is_sudden or _outdoes_float32(exact) else Replay.of(right, log, timing, SINGLE, progress)


@np.errstate(all="ignore")
def _outdoes_float32(exact: Replay) -> bool:
    """Whether, before it went wrong, the log got digits right that float32 cannot hold."""
    rows = np.flatnonzero(exact.timing.steps[: exact.right_rows])
    columns = slice(-1) if exact.log.has_thetas else slice(-1, None)
    values, allowed = exact.log.values[rows, columns], exact.allowed[rows, columns]
    return bool((np.abs(values.astype(np.float32) - values) > 100 * allowed).any())


@dataclass(frozen=True)
class _Search:
    forms: Forms
    log: Log
    timings: list[Alignment]
    is_open: bool
    """Whether the log is one row, of a step that nobody has named."""
    progress: Progress

    def verdict(self) -> Verdict | None:
        if exact := self._reproduce((), [DOUBLE], self.progress):
            return Verdict(exact)
        if not (single := self._reproduce((), [SINGLE], self.progress)):
            return self._explain(_RANKS, [DOUBLE, SINGLE])
        # A slip may be as slight as float32's rounding. Only one that gives every digit counts then.
        exact = Replay.of(single.program, self.log, single.timing, DOUBLE, self.progress)
        is_plain = exact.misses.max() > PLAIN_MISS and len(self.log) > 2
        slight = self._explain(_RANKS[:2], [DOUBLE]) if is_plain else None
        return slight or Verdict(exact if _outdoes_float32(exact) else single)

    def _explain(self, ranks: Iterable[list[Causes]], arithmetics: list[Arithmetic]) -> Verdict | None:
        log, total, done = self.log, sum(map(len, _RANKS)), 0
        evidence = np.isfinite(log.values[self.timings[0].steps > 0]).sum()
        for rank in ranks:
            found: dict[Causes, Replay] = {}
            for causes in rank:
                progress, done = stage(self.progress, done, total), done + 1
                progress(0)
                # With a number for each thing that may be chosen, something always fits.
                is_tested = evidence >= len(causes) + (_FITTED in causes) + (len(causes) > 1)
                is_tested |= causes == ("cost_not_halved",) and bool(np.isfinite(log.values).any())
                if is_tested and (replay := self._reproduce(causes, arithmetics, progress)):
                    found[causes] = replay
            if found:
                best = [causes for causes in found if found[causes].arithmetic is DOUBLE] or list(found)
                culprit, [right] = found[best[0]], self.forms(())
                beside = Replay.of(right, log, culprit.timing, culprit.arithmetic, self.progress)
                if _FITTED in best[0] and np.count_nonzero(beside.misses > 1) < 2:
                    return None  # Values that any step size would have reached are no evidence of one.
                return Verdict(beside, best[0], culprit, tuple(best[1:]))
        return None

    def _reproduce(self, causes: Causes, arithmetics: list[Arithmetic], progress: Progress) -> Replay | None:
        """In the finest of the arithmetics that will do. The last is the most forgiving."""
        forgiven = None
        for program, timing in self._trials(causes, progress):
            attempt = partial(reproduction, program, self.log, timing, progress=progress)
            if replay := attempt(arithmetics[-1]):
                if len(arithmetics) == 1:
                    return replay
                if exact := attempt(arithmetics[0]):
                    return exact
                forgiven = forgiven or replay
        return forgiven

    def _trials(self, causes: Causes, progress: Progress) -> Iterator[tuple[Program, Alignment]]:
        thetas = self.log.values[:, :-1]
        if "integer_theta" in causes and (np.modf(np.abs(thetas))[0] > 0).any():
            return
        for program in self.forms(tuple(name for name in causes if name != _FITTED)):
            for timing in self.timings:
                if _FITTED in causes:
                    yield from ((each, timing) for each in resized(program, self.log, timing, progress))
                    continue
                yield program, timing
                if self.is_open and len(causes) < 2 and self.log.has_thetas:
                    yield program, replace(timing, steps=nearest_step(program, self.log, timing, progress))
