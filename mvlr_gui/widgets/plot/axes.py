"""A plot's axes: what their positions mean, and their round ticks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import ceil, floor, log10
from typing import TypeAlias

from mvlr_gui.study.text.numbers import (
    GROUPED_FROM,
    SUPERSCRIPT,
    digits_to_tell_apart,
    format_alike,
    format_number,
)
from mvlr_gui.widgets.plot.frame import Span

Ticks: TypeAlias = list[tuple[float, str]]
"""(position, text)."""

LARGEST_POWER = 300


@dataclass(frozen=True)
class Axis:
    title: str = ""
    log: bool = False
    """A position is then log10 of its value."""
    whole: bool = False
    """For counts. They start at zero, so on a log axis a position is log10(1 + count)."""
    bare: bool = False
    """Whether it is shown although it has no title."""

    @property
    def is_shown(self) -> bool:
        return bool(self.title) or self.bare

    def line_for(self, position: float, span: Span) -> str:
        """For the readout."""
        return f"{self.title}: {self.reading(position, span)}" if self.title else ""

    def ticks(self, span: Span, most: float) -> Ticks:
        """At most about `most` of them, and enough to give the scale."""
        ticks = self._ticks(span, max(most, 2.5))
        return ticks if len(ticks) > 1 else self._ticks(span, 2 * max(most, 2.5))

    def _ticks(self, span: Span, most: float) -> Ticks:
        if not self.log:
            return _even_ticks(span, most, self.whole)
        if span[1] - span[0] < 1:
            even = _even_ticks((self._value(span[0]), self._value(span[1])), most, self.whole)
            return [(log10(value + self.whole), text) for value, text in even if value + self.whole > 0]
        if not self.whole:
            return _log_ticks(span, most)
        powers = _log_ticks((max(span[0] - 1, 0), max(span[1], 1)), most)
        counts = [(10**power, text) for power, text in powers]
        first = [(0.0, "0")] if span[1] - span[0] < 0.8 * most else []  # Otherwise it would crowd 1.
        placed = [(log10(1 + count), text) for count, text in first + counts]
        return [tick for tick in placed if span[0] <= tick[0] <= span[1]]

    def reading(self, position: float, span: Span) -> str:
        """The value at a position, to as many digits as the view can tell apart."""
        value, pixel = self._value(position), (span[1] - span[0]) / 100
        if self.whole:
            return f"{round(value):,}"
        digits = digits_to_tell_apart(1 if self.log else abs(value), pixel)
        return _written([value], max(digits, 4))[0]

    def _value(self, position: float) -> float:
        return 10.0 ** min(position, LARGEST_POWER) - self.whole if self.log else position


def _written(values: Sequence[float], digits: int) -> list[str]:
    texts = format_alike(values, digits)
    is_short = all(abs(value) < GROUPED_FROM for value in values)
    return [text.replace(",", "") for text in texts] if is_short else texts


def _round_gap(least: float) -> float:
    power = 10.0 ** floor(log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)


def _multiples(span: Span, gap: float) -> Sequence[float]:
    return [count * gap for count in range(ceil(span[0] / gap), floor(span[1] / gap) + 1)]


def _even_ticks(span: Span, most: float, whole: bool) -> Ticks:
    if not (least := (span[1] - span[0]) / most) > 1e-300:
        return []
    gap = max(_round_gap(least), whole)
    values = _multiples(span, gap)
    largest = max(map(abs, values), default=0)
    return list(zip(values, _written(values, digits_to_tell_apart(largest, gap)), strict=True))


def _log_ticks(span: Span, most: float) -> Ticks:
    least = (span[1] - span[0]) / most
    factors = (1, 2, 5) if least < 0.3 else (1, 3) if least < 0.48 else (1,)
    powers = _multiples((span[0] - 1, span[1]), ceil(least) if least < 4 else _round_gap(least))
    as_powers = len(factors) == 1 and (span[1] >= 7 or span[0] <= -5 or span[1] - span[0] > 7)

    def text(factor: int, power: float) -> str:
        if as_powers:
            return "10" + f"{power:.0f}".translate(SUPERSCRIPT)
        return format_number(float(f"{factor}e{power:.0f}"), 1).removeprefix("1×")

    return [
        (power + log10(factor), text(factor, power))
        for power, factor in product(powers, factors)
        if span[0] <= power + log10(factor) <= span[1] and abs(power) <= LARGEST_POWER
    ]
