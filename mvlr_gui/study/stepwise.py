"""One step of descent, taken apart."""

from dataclasses import dataclass

import numpy as np

from engine import Run
from engine.basics import Array
from engine.descent import one_at_a_time
from engine.reduction import column_norms
from mvlr_gui.study.analysis import Results, Solution
from mvlr_gui.study.dataset import Rows

HAND_PARAMETERS = 16
MISTAKEN_UPDATES = 1_000  # Single-parameter updates. They run while the window waits.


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
    """Over all rows."""
    alpha: float
    following: Array | None
    """θ after the step, where the rule lets that be known."""

    @staticmethod
    def of(results: Results, step: int, rows: Rows) -> "WorkedStep":
        run, problem = results.run, results.problem
        # A very long run does not keep every θ, and one between those kept would not be a real step.
        place = int(run.kept_steps.searchsorted(step, side="right")) - 1
        step, theta = int(run.kept_steps[place]), run.thetas[place]
        design, gradient, alpha = problem.design(rows.X), problem.gradient(theta), run.alpha_at(step)
        following = theta - alpha * gradient if run.optimiser.is_textbook(problem) else None
        if step + 1 in run.kept_steps[place : place + 2]:
            following = run.thetas[place + 1]
        predictions = design @ theta
        cost = float(run.costs[step])
        return WorkedStep(
            step, theta, rows, design, predictions, predictions - rows.y, cost, gradient, alpha, following
        )


def hand_reach(solution: Solution) -> Array:
    """How far to either side of the optimum a parameter is worth moving by hand: always past zero."""
    problem = solution.problem
    sizes = column_norms(problem.A[:, :HAND_PARAMETERS]) / problem.m**0.5
    noticeable = (problem.reduction.target_sigma or 1) / np.where(sizes > 0, sizes, 1)
    return np.maximum(1.5 * np.abs(solution.exact.theta[:HAND_PARAMETERS]), noticeable)
