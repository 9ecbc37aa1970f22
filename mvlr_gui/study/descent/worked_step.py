"""One step of descent, taken apart."""

from dataclasses import dataclass

import numpy as np

from engine import Run
from engine.descent import update
from engine.optimisers import one_at_a_time
from engine.types import Array
from mvlr_gui.study.fit.analysis import FIRST_FEW, Results
from mvlr_gui.study.fit.dataset import Rows

MISTAKEN_UPDATES = 1_000  # Single-parameter updates. They run while the window waits.


def can_show_mistake(run: Run) -> bool:
    return run.optimiser.is_textbook(run.problem) and run.problem.size <= MISTAKEN_UPDATES // 10


def mistaken_path(run: Run) -> Array:
    """The first steps as they would go if each parameter saw the new values of those before it."""
    thetas = [run.thetas[0]]
    for step in range(min(run.steps, MISTAKEN_UPDATES // run.problem.size)):
        theta = one_at_a_time(run.problem, thetas[-1], run.alpha_at(step))
        if not np.abs(theta).max() < 1e150:
            break
        thetas.append(theta)
    return np.array(thetas)


@dataclass(frozen=True, eq=False)
class WorkedStep:
    """The numbers in one step, for a few rows of the data."""

    step: int
    theta: Array
    rows: Rows
    design: Array
    predictions: Array
    errors: Array
    cost: float
    gradient: Array
    """Over all rows, for the first few parameters."""
    alpha: float
    following: Array | None
    """θ after the step, where the rule lets that be known."""

    @staticmethod
    def of(results: Results, step: int, rows: Rows) -> "WorkedStep":
        run, problem = results.run, results.problem
        place = run.place_of(step)
        theta = run.thetas[place]
        design, gradient, alpha = problem.design(rows.X), results.first_slopes(theta), run.alpha_at(step)
        following = update(theta[:FIRST_FEW], alpha, gradient) if run.optimiser.is_textbook(problem) else None
        if step + 1 in run.kept_steps[place : place + 2]:
            following = run.thetas[place + 1]
        predictions = results.predictions(design, theta)
        cost = float(run.costs[step])
        return WorkedStep(
            step, theta, rows, design, predictions, predictions - rows.y, cost, gradient, alpha, following
        )
