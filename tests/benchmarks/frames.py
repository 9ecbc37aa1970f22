"""Frame time in every view that plays, with real paints."""

import numpy as np

from mvlr_gui.study.project.project import View
from tests.benchmarks.common import heading, line, ms, project
from tests.benchmarks.screen import Screen

SIZES = (50, 1_000_000)
VIEWS = {
    "Descent": {},
    "Descent, with Follow": {"follow": True},
    "Bowl, 3D fit, parameters": {"panels": ("bowl", "surface", "parameters")},
    "Worked step, steps, by hand": {"panels": ("worked", "steps", "hand")},
    "α sweep": {"tab": "compare", "comparison": "sweep"},
    "Before and after": {"tab": "compare", "comparison": "before_after"},
    "Valley dial": {"tab": "compare", "comparison": "dial"},
    "Scaling race": {"tab": "compare", "comparison": "race"},
    "My run": {"tab": "compare", "comparison": "my_run", "slip": "stale_error"},
}


def _slow_frame(screen, **view):
    screen.show(**vars(View()) | view)
    return ms(np.percentile(screen.frames(), 95))


def _cases(screen, rows):
    document = screen.document
    screen.load(project(rows, 10))
    for name, view in VIEWS.items():
        yield name, _slow_frame(screen, **view)
    with screen.projecting():
        for name in ("Descent", "Before and after", "Scaling race"):
            yield f"{name}, in projector mode", _slow_frame(screen, **VIEWS[name])

    for alpha in (0.003, 0.01, 0.03, 0.1, 0.3, 0.6, 0.9):
        screen.act(lambda alpha=alpha: document.set("α", alpha=alpha))
        screen.trigger("pin_run")
    screen.act(lambda: document.set("α", alpha=0.02, optimiser="momentum"))
    yield "Eight runs, Descent", _slow_frame(screen)
    yield "Eight runs, Compare", _slow_frame(screen, tab="compare")

    screen.load(project(rows, 2, scaling="none", steps=5000))
    limit = screen.lab.results.problem.spectrum.stable_limit
    screen.act(lambda: document.set("α", alpha=0.9995 * limit))
    yield "5,000-step zigzag", _slow_frame(screen)
    yield "The same, stretched", _slow_frame(screen, equal_axes=False)
    screen.load(project(rows, 1, degree=5))
    yield "Degree 5", _slow_frame(screen)
    screen.load(project(rows, 3, levels=20, batch_size=8, steps=5000))
    yield "20 levels, mini-batches", _slow_frame(screen)


def measure(long):
    screen = Screen()
    found = [dict(_cases(screen, rows)) for rows in SIZES]
    heading("Frame time, 95th percentile", "View", *(f"{rows:,} rows" for rows in SIZES))
    for name in found[0]:
        line(name, *(each[name] for each in found))
    screen.close()
