"""One step of descent, taken apart."""

import numpy as np

from engine import Run
from engine.basics import Array
from engine.descent import one_at_a_time

MISTAKEN_UPDATES = 1_000  # Single-parameter updates. They run while the window waits.


def mistaken_path(run: Run) -> Array:
    """The first steps as they would go if each parameter saw the new values of those before it."""
    thetas = [run.thetas[0]]
    with np.errstate(all="ignore"):
        for step in range(min(run.steps, MISTAKEN_UPDATES // run.problem.size)):
            theta = one_at_a_time(run.problem, thetas[-1], run.alpha_at(step))
            if not np.abs(theta).max() < 1e150:
                break
            thetas.append(theta)
    return np.array(thetas)
