"""Speed experiments on the textbook algorithms, and what their timings say."""

import ast
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from threading import Lock
from typing import TypeAlias

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from engine import textbook
from engine.progress import Progress
from engine.types import Array
from mvlr_gui.study.solvers.stopwatch import format_seconds, measure
from mvlr_gui.study.text.numbers import counted, format_roughly

WRITTEN_OUT, LOOP, DOT = "Written out", "Python loop", "np.dot"
DESCENT, NORMAL = "Descent", "Normal equation"

VECTOR_SIZES = (*textbook.WRITTEN_OUT, 30, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000)
FEATURE_COUNTS = (12, 25, 50, 100, 200, 400, 800, 1_600, 3_200)
ROWS_A_FEATURE = 1.25  # At the largest n. With fewer rows than features, XᵀX would be singular.
SAFE_ALPHA = 0.25  # For standard normal features with n < m, λmax is below 4.
FITTED_POINTS = 3  # The largest sizes, where the cost of a call no longer hides that of the arithmetic.
FURTHEST = 2.0  # Decades by which a line may be extrapolated.
AT_ONCE = 100  # The largest n that is timed without being asked for.
SHOWN_WRITTEN_OUT = 2
RULE_OF_THUMB = 10_000  # The n up to which courses say that the solve suits.

_ONE_AT_A_TIME = Lock()  # Two experiments at once would slow each other.


@dataclass(frozen=True)
class Timing:
    method: str
    n: int
    seconds: float


Curves: TypeAlias = Mapping[str, Array]
"""For each method, rows of (log₁₀ n, log₁₀ seconds)."""


Experiment: TypeAlias = Callable[[Progress], Iterator[Timing]]


def on_one_core(
    experiment: Experiment, largest: float, report: Callable[[Timing], None], progress: Progress
) -> None:
    """Threads that wait for a busy core make spikes of a hundred times, which would ruin the slopes."""
    while not _ONE_AT_A_TIME.acquire(timeout=0.02):
        progress(0)
    try:
        with threadpool_limits(1, "blas"):
            for timing in experiment(progress):
                if timing.n > largest:
                    return
                report(timing)
    finally:
        _ONE_AT_A_TIME.release()


@cache
def cores_text() -> str:
    """Apple's library takes no new limit on its threads once it has loaded, and is not listed."""
    return "one core" if any(pool["user_api"] == "blas" for pool in threadpool_info()) else "several cores"


def _predictions(n: int) -> dict[str, Callable[[Array, Array, float], float]]:
    written = {WRITTEN_OUT: textbook.WRITTEN_OUT[n]} if n in textbook.WRITTEN_OUT else {}
    return {**written, LOOP: textbook.loop_prediction, DOT: textbook.dot_prediction}


@cache
def prediction_code() -> dict[str, str]:
    """The body of each function that is timed, read from its source."""
    bodies = {}
    for node in ast.walk(ast.parse(inspect.getsource(textbook))):
        if isinstance(node, ast.Lambda):
            bodies[node.lineno] = f"return {ast.unparse(node.body)}"
        elif isinstance(node, ast.FunctionDef):
            bodies[node.lineno] = "\n".join(map(ast.unparse, node.body))
    ways = _predictions(SHOWN_WRITTEN_OUT)
    return {method: bodies[predict.__code__.co_firstlineno] for method, predict in ways.items()}


def time_predictions(progress: Progress) -> Iterator[Timing]:
    """f = w·x + b in three ways, each on the same NumPy arrays."""
    for place, n in enumerate(VECTOR_SIZES):
        w, x = np.random.default_rng(0).random((2, n))
        for method, predict in _predictions(n).items():
            progress(place / len(VECTOR_SIZES))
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
        size = f"n ≈ {format_roughly(10 ** self.point[0])}"
        return f"{size} (extrapolated)" if self.is_extrapolated else size


def slopes_text(curves: Curves) -> str:
    lines = [f"{method}: {slope(curve):.1f}" for method, curve in curves.items() if method != WRITTEN_OUT]
    return "\n".join(["Slope at large n", *lines])


def predictions_verdict(curves: Curves) -> str:
    n, loop, dot = 10 ** curves[LOOP][-1, 0], 10 ** curves[LOOP][-1, 1], 10 ** curves[DOT][-1, 1]
    return (
        f"At n = {n:,.0f} the loop takes {format_seconds(loop)} and np.dot takes {format_seconds(dot)}: "
        f"{format_roughly(loop / dot)} times as fast."
    )


def solvers_verdict(curves: Curves, steps: int) -> str:
    """The quicker is not always the better, so this also says why the rule of thumb lies elsewhere."""
    descent, normal, crossover = curves[DESCENT], curves[NORMAL], Crossover.of(curves)
    walk = f"Descent’s {counted(steps, 'step')}"
    if crossover:
        verb = "would take" if crossover.is_extrapolated else "took"
        race = f"{walk} {verb} less time from {crossover.label}"
    elif normal[-1, 1] < descent[-1, 1]:
        race = "The normal equation took less time at the largest n, with no crossover in sight"
    else:
        race = f"{walk} took less time at every n"
    # With the rows growing as n does, both mn² and n³ grow as its cube.
    seconds = 10 ** normal[-1, 1] * (RULE_OF_THUMB / 10 ** normal[-1, 0]) ** 3
    return (
        f"{race}. But the solve is exact, while descent may need far more steps. That is why the solve "
        f"suits n up to about {RULE_OF_THUMB:,}, where it would take roughly {format_seconds(seconds)} here."
    )
