"""From a change of setting to the painted result."""

from functools import partial

import numpy as np

from tests.benchmarks.common import heading, line, ms, project
from tests.benchmarks.screen import Screen

SIZES = (50, 10_000, 1_000_000)
FEATURES = tuple(f"x{j + 1}" for j in range(10))
CHANGES = {
    "α": [{"alpha": alpha} for alpha in (0.001, 0.01, 0.1, 0.5, 0.003)],
    "Start": [{"start": (float(value),) * 11} for value in range(5)],
    "Scaling": [{"scaling": name, "alpha": None} for name in ("none", "max", "min-max", "mean", "z-score")],
    "A feature": [{"features": FEATURES[:count]} for count in (9, 10, 9, 10)],
    "Degree 1 to 2 and back": [{"degree": degree} for degree in (2, 1, 2, 1, 2)],
    "Degree 3": [{"degree": 3}],
    "Degree 5": [{"degree": 5}],
    "100,000 Adam steps": [{"degree": 1, "optimiser": "adam", "steps": 100_000, "early_stop": False}],
}


def _cases(screen, rows):
    screen.load(project(rows, 10))
    for changes in CHANGES.values():
        times, freezes = zip(
            *(screen.act(partial(screen.document.set, "Change", **each)) for each in changes), strict=True
        )
        yield f"{ms(np.median(times))} ({ms(max(freezes))})"


def _wide(screen):
    heading("2,000 rows × 10,000 features in the window", "Action", "Time", "Longest freeze")
    line("Both solvers, first paint", *map(ms, screen.load(project(2_000, 10_000))))
    line("Frame, 95th percentile", ms(np.percentile(screen.frames(), 95)), "")
    line("Change α", *map(ms, screen.act(partial(screen.document.set, "α", alpha=0.1))))
    for tab in ("model", "normal"):
        line(f"Open the {tab} tab", *map(ms, screen.show(tab=tab)))


def measure(long):
    screen = Screen()
    found = [list(_cases(screen, rows)) for rows in SIZES]
    heading(
        "Change to painted result, median (longest freeze)", "Change", *(f"{rows:,} × 10" for rows in SIZES)
    )
    for name, *cells in zip(CHANGES, *found, strict=True):
        line(name, *cells)
    _wide(screen)
    screen.close()
