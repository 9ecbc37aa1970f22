"""Speed experiments on the textbook algorithms, and what their timings say."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np
from threadpoolctl import threadpool_limits

from engine import textbook
from engine.progress import Progress
from engine.types import Array
from mvlr_gui.study.solvers.stopwatch import format_seconds, measure
from mvlr_gui.study.text.numbers import format_roughly

WRITTEN_OUT, LOOP, DOT = "Written out", "Python loop", "np.dot"
DESCENT, NORMAL = "Descent", "Normal equation"

VECTOR_SIZES = (*textbook.WRITTEN_OUT, 30, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000)
FEATURE_COUNTS = (12, 25, 50, 100, 200, 400, 800, 1_600, 3_200)
ROWS_A_FEATURE = 1.25  # At the largest n. With fewer rows than features, XᵀX would be singular.
SAFE_ALPHA = 0.25  # For standard normal features with n < m, λmax is below 4.
FITTED_POINTS = 3  # The largest sizes, where the cost of a call no longer hides that of the arithmetic.
FURTHEST = 2.0  # Decades by which a line may be extrapolated.


@dataclass(frozen=True)
class Timing:
    method: str
    n: int
    seconds: float


Curves: TypeAlias = Mapping[str, Array]
"""For each method, rows of (log₁₀ n, log₁₀ seconds)."""


Experiment: TypeAlias = Callable[[Progress], Iterator[Timing]]


def on_one_core(experiment: Experiment, progress: Progress) -> Iterator[Timing]:
    """Threads that wait for a busy core make spikes of a hundred times, which would ruin the slopes."""
    with threadpool_limits(1, "blas"):
        yield from experiment(progress)


def time_predictions(progress: Progress) -> Iterator[Timing]:
    """f = w·x + b in three ways, each on the same NumPy arrays."""
    for place, n in enumerate(VECTOR_SIZES):
        w, x = np.random.default_rng(0).random((2, n))
        ways = {WRITTEN_OUT: textbook.WRITTEN_OUT.get(n), LOOP: textbook.loop_prediction}
        for method, predict in (*ways.items(), (DOT, textbook.dot_prediction)):
            progress(place / len(VECTOR_SIZES))
            if predict:
                yield Timing(method, n, measure(partial(predict, w, x, 1.0), 0.15))


def rows_for(largest: int) -> int:
    return round(ROWS_A_FEATURE * largest)


def time_solvers(largest: int, steps: int, progress: Progress) -> Iterator[Timing]:
    """Random data with the same number of rows throughout, and ever more features."""
    random, sizes = np.random.default_rng(0), [n for n in FEATURE_COUNTS if n <= largest]
    y = random.standard_normal(rows_for(largest))
    for n in sizes:
        X = random.standard_normal((len(y), n + 1))
        X[:, 0] = 1

        def report(share: float, n: int = n) -> None:
            progress(n * (1 + share) / (2 * largest))

        descend = partial(textbook.descent_loop, X, y, SAFE_ALPHA, steps, report)
        yield Timing(DESCENT, n, measure(descend, 0.3))
        progress(n / largest)
        yield Timing(NORMAL, n, measure(partial(textbook.inverse_solve, X, y), 0.3))


def curves_of(timings: Sequence[Timing]) -> Curves:
    return {
        method: np.log10([(timing.n, timing.seconds) for timing in timings if timing.method == method])
        for method in dict.fromkeys(timing.method for timing in timings)
    }


def slope(curve: Array) -> float:
    """The power of n by which the time grows, at the largest sizes."""
    sizes, times = curve[-FITTED_POINTS:].T
    return float(np.polyfit(sizes, times, 1)[0])


@dataclass(frozen=True, eq=False)
class Crossover:
    """From here on descent is the quicker."""

    point: Array
    is_extrapolated: bool

    @staticmethod
    def of(curves: Curves) -> "Crossover | None":
        descent, normal = curves[DESCENT], curves[NORMAL]
        lead = descent[:, 1] - normal[:, 1]
        if lead[-1] > 0:
            gain = slope(normal) - slope(descent)
            if lead[-1] > FURTHEST * gain:
                return None
            return Crossover(descent[-1] + np.array([1, slope(descent)]) * lead[-1] / gain, True)
        if not (lead > 0).any():
            return None
        last = np.flatnonzero(lead > 0)[-1]
        share = lead[last] / (lead[last] - lead[last + 1])
        return Crossover(descent[last] + share * (descent[last + 1] - descent[last]), False)

    @property
    def label(self) -> str:
        return f"n ≈ {format_roughly(10 ** self.point[0])}" + " (extrapolated)" * self.is_extrapolated


def slopes_text(curves: Curves) -> str:
    lines = [f"{method}: {slope(curve):.1f}" for method, curve in curves.items() if method != WRITTEN_OUT]
    return "\n".join(["Slope at large n", *lines])


def predictions_verdict(curves: Curves) -> str:
    n, loop, dot = 10 ** curves[LOOP][-1, 0], 10 ** curves[LOOP][-1, 1], 10 ** curves[DOT][-1, 1]
    return (
        f"At n = {n:,.0f} the loop takes {format_seconds(loop)} and np.dot takes {format_seconds(dot)}: "
        f"{format_roughly(loop / dot)} times as fast."
    )


def solvers_verdict(curves: Curves) -> str:
    descent, normal, crossover = curves[DESCENT], curves[NORMAL], Crossover.of(curves)
    if not crossover:
        winner = "The normal equation" if normal[-1, 1] < descent[-1, 1] else "Descent"
        return f"{winner} is quicker at the largest n, with no crossover in sight."
    text = f"Descent is quicker from {crossover.label}"
    if 10 ** crossover.point[0] >= rows_for(10 ** descent[-1, 0]):
        text += ", where the solve would also need more rows"
    return f"{text}. A slope of 2 means that doubling n takes four times as long."
