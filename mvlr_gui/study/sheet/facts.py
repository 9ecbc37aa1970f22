"""Each column's range, mean and σ. Long columns are measured in the background, and once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from engine.numerics.factor import block_slices
from engine.numerics.reduction import Reduction
from engine.types import Array
from mvlr_gui.study.data.table import Column, date_text
from mvlr_gui.study.text.numbers import format_number, format_value

QUICK_CELLS = 50_000

Source: TypeAlias = Column | Reduction
_measured: WeakKeyDictionary[Source, Array] = WeakKeyDictionary()


@dataclass(frozen=True)
class Facts:
    """As text. What does not apply is empty."""

    span: str = ""
    mean: str = ""
    sigma: str = ""

    @staticmethod
    def of(low: float, high: float, mean: float, sigma: float, is_date: bool = False) -> "Facts":
        if np.isnan(low):
            return Facts()
        if is_date:
            first, last, middle = (date_text(days)[:10] for days in (low, high, mean))
            return Facts(f"{first} … {last}", f"μ {middle}", f"σ {format_number(sigma, 3)} days")
        if abs(mean) < 1e-12 * sigma:  # All that centring leaves is rounding error.
            mean = 0.0
        # A narrow column far from zero needs more digits to show its width.
        digits = 3 + int(np.clip(np.log10(abs(mean) / sigma), 0, 9)) if mean and sigma else 3
        first, last, middle = (format_value(value, digits) for value in (low, high, mean))
        return Facts(f"{first} … {last}", f"μ {middle}", f"σ {format_number(sigma, 3)}")

    def __str__(self) -> str:
        return ",  ".join(filter(None, [self.span, self.mean, self.sigma]))


def is_at_hand(source: Source) -> bool:
    cells = len(source.values) if isinstance(source, Column) else source.count * len(source.basis.terms)
    return cells <= QUICK_CELLS or source in _measured


def measure(source: Source) -> Array:
    """Minimum, maximum, mean and σ: of a column, or as four rows for a model's terms."""
    if source not in _measured:
        if isinstance(source, Column):
            _measured[source] = _of_column(source)
        else:
            _measured[source] = np.array([source.low, source.high, source.mean, source.sigma])
    return _measured[source]


def _of_column(column: Column) -> Array:
    values, count = column.usable, len(column.values) - column.missing_count
    if not count:
        return np.full(4, np.nan)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if low == high:
        return np.array([low, high, low, 0])
    size = max(-low, high)  # Squares of the values themselves could overflow.

    def shrunk() -> Iterator[Array]:
        for rows in block_slices(len(values), 2):
            yield (values[rows][~column.missing[rows]] if column.missing_count else values[rows]) / size

    mean = sum(block.sum() for block in shrunk()) / count
    squares = sum((gaps := block - mean) @ gaps for block in shrunk())
    return np.array([low, high, size * mean, size * np.sqrt(squares / count)])
