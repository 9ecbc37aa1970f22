"""A plot's axes: round ticks, written as numbers are everywhere else."""

from collections.abc import Sequence
from math import ceil, floor, log10

from mvlr_gui.study.text.numbers import SUPERSCRIPT, digits_to_tell_apart, format_number
from mvlr_gui.widgets.plot.frame import Span


def _round_gap(least: float) -> float:
    power = 10.0 ** floor(log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)


def _multiples(span: Span, gap: float) -> Sequence[float]:
    return [count * gap for count in range(ceil(span[0] / gap), floor(span[1] / gap) + 1)]


def ticks(span: Span, most: float, log: bool = False, whole: bool = False) -> list[tuple[float, str]]:
    """(position, text) for at most about `most` ticks. On a log axis a position is a power of ten."""
    most = max(most, 2.5)
    least = (span[1] - span[0]) / most
    if log and span[1] - span[0] >= 1:
        factors = (1, 2, 5) if least < 0.3 else (1, 3) if least < 0.48 else (1,)
        powers = _multiples((span[0] - 1, span[1]), ceil(least) if least < 4 else _round_gap(least))
        marks = [(power + log10(factor), factor, power) for power in powers for factor in factors]
        if span[1] >= 7 and least >= 0.48:
            return [
                (power, "10" + f"{power:.0f}".translate(SUPERSCRIPT)) for power in powers if power >= span[0]
            ]
        return [
            (position, format_number(float(f"{factor}e{power:.0f}"), 1).removeprefix("1×"))
            for position, factor, power in marks
            if span[0] <= position <= span[1]
        ]
    if log:
        return [
            (log10(value), text) for value, text in ticks((10 ** span[0], 10 ** span[1]), most) if value > 0
        ]
    gap = max(_round_gap(least), whole)
    digits = digits_to_tell_apart(max(map(abs, span)), gap)
    return [(value, format_number(value, digits)) for value in _multiples(span, gap)]
