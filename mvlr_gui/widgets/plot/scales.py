"""Axes whose positions are not plain numbers: levels, dates, and several columns end to end."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np

from mvlr_gui.study.data.table import FIRST_DAY, LAST_DAY, date_text
from mvlr_gui.widgets.plot.axes import Axis, Ticks
from mvlr_gui.widgets.plot.frame import Span

_DAYS_IN = {"s": 1 / 86_400, "m": 1 / 1440, "h": 1 / 24, "D": 1.0, "M": 30.44, "Y": 365.25}
_DATE_GAPS = [
    *((count, unit) for unit in "sm" for count in (1, 5, 15, 30)),
    *((count, "h") for count in (1, 3, 6, 12)),
    *((count, "D") for count in (1, 2, 7, 14)),
    *((count, "M") for count in (1, 3, 6)),
    *((count * power, "Y") for power in (1, 10, 100, 1000) for count in (1, 2, 5)),
]


@dataclass(frozen=True)
class Levels(Axis):
    """A name at each whole position, from 0."""

    names: tuple[str, ...] = ()
    bare: bool = True

    def ticks(self, span: Span, most: float) -> Ticks:
        stride = ceil((span[1] - span[0]) / max(most, 1))
        places = range(
            max(ceil(span[0] / stride), 0) * stride, min(floor(span[1]) + 1, len(self.names)), stride
        )
        return [(place, self.names[place]) for place in places]

    def reading(self, position: float, span: Span) -> str:
        return self.names[round(position)] if 0 <= round(position) < len(self.names) else ""


@dataclass(frozen=True)
class Dates(Axis):
    """Days since 1970."""

    def _ticks(self, span: Span, most: float) -> Ticks:
        low, high = max(span[0], FIRST_DAY), min(span[1], LAST_DAY)
        least = (span[1] - span[0]) / most
        count, unit = next((gap for gap in _DATE_GAPS if gap[0] * _DAYS_IN[gap[1]] >= least), _DATE_GAPS[-1])
        ends = np.array([low * 86_400, high * 86_400]).astype("datetime64[s]").astype(f"datetime64[{unit}]")
        first, last = ends.astype(np.int64).tolist()
        first -= (first + (1970 if unit == "Y" else 0)) % count
        moments = np.arange(first, last + 1, count).astype(f"datetime64[{unit}]")
        days = moments.astype("datetime64[s]").astype(np.int64) / 86_400
        texts = np.datetime_as_string(moments.astype("datetime64[m]") if unit == "h" else moments)
        return [
            (day, text.replace("T", " "))
            for day, text in zip(days.tolist(), texts.tolist(), strict=True)
            if low <= day <= high
        ]

    def reading(self, position: float, span: Span) -> str:
        return date_text(round(min(max(position, FIRST_DAY), LAST_DAY) * 86_400) / 86_400)


@dataclass(frozen=True)
class Strips(Axis):
    """From position k to k + 1 runs the kth axis, over its own span."""

    strips: tuple[tuple[Axis, Span], ...] = ()
    bare: bool = True

    def ticks(self, span: Span, most: float) -> Ticks:
        ticks: Ticks = []
        for place, (axis, (low, high)) in enumerate(self.strips):
            start, end = max(span[0] - place, 0.06), min(span[1] - place, 0.94)
            if start < end:
                shown = low + start * (high - low), low + end * (high - low)
                share = (end - start) / (span[1] - span[0])
                found = axis.ticks(shown, most * share * (4 if isinstance(axis, Levels) else 1))
                ticks += [(place + (value - low) / (high - low), text) for value, text in found]
        return ticks

    def line_for(self, position: float, span: Span) -> str:
        if not 0 <= (place := floor(position)) < len(self.strips):
            return ""
        axis, (low, high) = self.strips[place]
        value = low + (position - place) * (high - low)
        # The way here has left rounding in it, which would turn 0 into 3×10⁻¹⁶.
        return axis.line_for(value if abs(value) > 1e-12 * (high - low) else 0.0, (low, high))
