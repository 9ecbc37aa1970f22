"""One step of descent, taken apart."""

from dataclasses import dataclass

from engine.descent import update
from engine.types import Array
from mvlr_gui.study.fit.analysis import FIRST_FEW, Results
from mvlr_gui.study.fit.dataset import Rows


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
