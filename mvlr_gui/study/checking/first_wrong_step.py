"""The first row of a log that differs: both values, and the right step worked out."""

from dataclasses import dataclass

import numpy as np

from mvlr_gui.study.checking.checkup import Checkup
from mvlr_gui.study.text.notation import Notation
from mvlr_gui.study.text.numbers import digits_to_tell_apart, format_number

MOST_PARAMETERS = 8
DIGITS = 6


@dataclass(frozen=True)
class ComparedValue:
    symbol: str
    theirs: str
    right: str
    working: str
    """The right value, from those of the step before."""
    is_wrong: bool

    @property
    def texts(self) -> tuple[str, str, str]:
        return self.theirs, self.right, self.working


def first_wrong_step(checkup: Checkup, notation: Notation) -> list[ComparedValue]:
    """Of many parameters, the wrong ones come first."""
    right, step = checkup.verdict.right, checkup.verdict.first_wrong_step
    if step is None:
        return []
    program, problem, row = right.program, right.program.problem, right.right_rows
    theirs, ours, wrong = right.log.values[row], right.values[row], right.misses[row] > 1
    earlier = np.array([max(step - 1, 0)])
    before, [alpha] = program.thetas(right.timing.start[None], earlier)[0, 0], program.alphas_at(earlier)
    with np.errstate(all="ignore"):
        gradient = problem.gradient(before)

    def line(place: int, symbol: str, working: str) -> ComparedValue:
        gap = abs(float(theirs[place]) - float(ours[place]))
        apart = digits_to_tell_apart(abs(ours[place]), gap) if wrong[place] and gap < np.inf else 0
        digits = max(DIGITS, apart)
        written = "NaN" if np.isnan(theirs[place]) else format_number(theirs[place], digits)
        written = written if right.log.written[row, place] else ""
        return ComparedValue(symbol, written, format_number(ours[place], digits), working, bool(wrong[place]))

    def update(place: int) -> str:
        if not step or not program.optimiser.is_textbook(problem):
            return ""
        slope = format_number(gradient[place], DIGITS)
        slope = f"({slope})" if gradient[place] < 0 else slope
        return f"{format_number(before[place], DIGITS)} − {format_number(alpha, DIGITS)} · {slope}"

    places = np.sort(np.argsort(~wrong[:-1], kind="stable")[:MOST_PARAMETERS]).tolist()
    lines = [line(place, checkup.results.symbol(place, notation), update(place)) for place in places]
    squares = f"{format_number(2 * problem.m * float(ours[-1]), DIGITS)} / (2 · {problem.m:,})"
    return [*lines, line(-1, "J", squares)]
