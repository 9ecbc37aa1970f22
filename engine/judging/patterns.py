"""Patterns in residuals that plain noise would not make. Each must be both unlikely and large."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf, sqrt

import numpy as np

from engine.normal import Exact
from engine.numerics.distributions import t_tails
from engine.statistics import FULL_LEVERAGE, Influence
from engine.types import Array, Indices

FALSE_ALARMS = 0.01  # The chance that each check is allowed on clean data.
LEAST_FREEDOM = 5
MOST_ROWS = 20_000
MOST_CELLS = 2_000_000
LEAST_BEND = 0.02  # As a share of the squared error.
LEAST_WIDENING = 1.5
LEAST_COOK = 0.5
SMOOTHED_SHARE = 0.5
SMOOTHED_POINTS = 60


@dataclass(frozen=True)
class Bend:
    column: int | None
    """Of X. None is along the fitted values."""
    power: int
    share: float
    """Of the squared error, which that power would remove."""
    is_upward: bool
    p: float


@dataclass(frozen=True)
class Widening:
    ratio: float
    """The spread among the third of the rows with the highest fitted values, over that among the lowest."""
    p: float


def _some_rows(count: int, most: int) -> Indices:
    return np.arange(count) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, False))


def smoothed(x: Array, y: Array) -> Array:
    """Points of LOWESS: at each, a line through the nearest half of the rows, with tricube weights."""
    rows = _some_rows(len(x), MOST_ROWS)
    x, y = x[rows], y[rows]
    places = np.unique(np.quantile(x, np.linspace(0, 1, SMOOTHED_POINTS), method="nearest"))
    near = min(max(int(SMOOTHED_SHARE * len(x)), 6), len(x))
    heights = []
    for place in places:
        gaps = x - place
        reach = np.partition(np.abs(gaps), near - 1)[near - 1]
        gaps = gaps / reach if reach else np.sign(gaps)
        weights = (1 - np.minimum(np.abs(gaps), 1) ** 3) ** 3
        weights /= weights.sum()
        middle, level = weights @ gaps, weights @ y
        spread = weights @ (gaps - middle) ** 2
        slope = (weights * (gaps - middle)) @ (y - level) / spread if spread > 1e-6 else 0.0
        heights.append(level - slope * middle)
    return np.column_stack([places, heights])


class _PowerTrials:
    """What one more column would do to the fit."""

    def __init__(self, exact: Exact, X: Array, residuals: Array) -> None:
        assert exact.inverse is not None
        terms = (exact.model.basis.columns(X) - exact.model.centre) @ exact.inverse[1:, 1:]
        self.Q = np.linalg.qr(
            np.column_stack([np.ones(len(X)), terms]) if exact.problem.intercept else terms
        ).Q
        self.leverage, self.residuals = np.square(self.Q).sum(axis=1), self._unexplained(residuals)
        self.freedom, self.is_centred = len(X) - self.Q.shape[1] - 1, exact.problem.intercept

    def _unexplained(self, values: Array) -> Array:
        return np.asarray(values - self.Q @ (values @ self.Q))

    def bends(self, column: int | None, values: Array, powers: Sequence[int]) -> Iterator[Bend]:
        """Powers that the model has already are passed over."""
        values = values - values.mean() * self.is_centred
        for power in powers if values.any() else ():
            raised = (values / np.abs(values).max()) ** power
            new = self._unexplained(raised)
            if (length := np.linalg.norm(new)) <= 1e-7 * np.linalg.norm(raised):
                continue
            new /= length
            weight = float(new @ self.residuals)
            left, slack = self.residuals - weight * new, 1 - self.leverage - new**2
            # The larger of the usual variance and HC3, so that uneven noise or one far row is no bend.
            robust = np.square(new * left / np.maximum(slack, 1 - FULL_LEVERAGE)).sum()
            variance = max(left @ left / self.freedom, robust)
            p = t_tails(weight / sqrt(variance), self.freedom) if variance else 0.0
            if (slack[new**2 > 0.1] > 1 - FULL_LEVERAGE).all():
                yield Bend(column, power, weight**2 / (self.residuals @ self.residuals), weight > 0, p)


def find_bend(exact: Exact, found: Influence, columns: Sequence[int], degree: int) -> Bend | None:
    """The further power, of one of these columns of X or of ŷ, that would help most, if any clearly would."""
    rows = _some_rows(exact.problem.m, max(min(MOST_ROWS, MOST_CELLS // exact.rank), 3 * exact.rank))
    X = exact.problem.reduction.checked_rows()[0][rows]
    trials = _PowerTrials(exact, X, found.residuals[rows])
    tried = [bend for j in columns for bend in trials.bends(j, X[:, j], (degree + 1, degree + 2))]
    if X.shape[1] > 1:
        tried += trials.bends(None, found.fitted[rows], (2,))
    clear = [bend for bend in tried if bend.p * len(tried) < FALSE_ALARMS and bend.share >= LEAST_BEND]
    # A power is no use to try before the one below it.
    lowest = {bend.column: bend for bend in reversed(clear)}
    return max(lowest.values(), key=lambda bend: bend.share, default=None)


def _ranks(values: Array) -> Array:
    """Centred. Equal values share a rank."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - counts / 2 - len(values) / 2)[places])


def find_widening(found: Influence) -> Widening | None:
    """By Spearman's correlation between the fitted values and the size of the studentised residuals."""
    rows = _some_rows(len(found.fitted), MOST_ROWS)
    rows = rows[np.isfinite(found.studentised[rows])]
    sizes, freedom = np.abs(found.studentised[rows]), len(rows) - 2
    if freedom < LEAST_FREEDOM:
        return None
    along, ranked = _ranks(found.fitted[rows]), _ranks(sizes)
    if not along.any() or not ranked.any():
        return None
    r = along @ ranked / np.linalg.norm(along) / np.linalg.norm(ranked)
    p = t_tails(r * sqrt(freedom / max(1 - r * r, 1e-15)), freedom)
    first, second = np.quantile(along, [1 / 3, 2 / 3])
    lower, upper = (along <= first) & (along < along.max()), (along >= second) & (along > along.min())
    low, high = float(sizes[lower].mean()), float(sizes[upper].mean())
    is_large = high > LEAST_WIDENING * low if r > 0 else low > LEAST_WIDENING * high
    return Widening(high / low if low else inf, p) if p < FALSE_ALARMS and is_large else None


def find_swaying_row(exact: Exact, found: Influence) -> int | None:
    """The row of greatest Cook's distance, among those that move the fit and that the others contradict.

    In a small table some row's distance is often large by chance, so it must pass Bonferroni's test too.
    """
    freedom, heavy = exact.problem.m - exact.rank, np.flatnonzero(found.cooks_distance >= LEAST_COOK)
    for row in heavy[np.argsort(-found.cooks_distance[heavy])].tolist():
        own = float(found.studentised[row])
        by_others = own * sqrt((freedom - 1) / max(freedom - own**2, 1e-15))
        if t_tails(by_others, freedom - 1) * exact.problem.m < 2 * FALSE_ALARMS:
            return int(row)
    return None
