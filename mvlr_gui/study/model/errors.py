"""A model's errors in the target column's own units, so that price and log(price) can be compared."""

from dataclasses import dataclass

import numpy as np

from engine.progress import Progress, no_progress
from engine.types import Array
from mvlr_gui.study.fit.analysis import Solution
from mvlr_gui.study.fit.dataset import Rows
from mvlr_gui.study.fit.folds import validation_error, validation_predictions


@dataclass(frozen=True)
class OwnErrors:
    """Each is an RMSE of the exact solution. It is infinite where a prediction is too large to hold."""

    name: str
    """What they are errors of. Those of two models can be compared if this is the same."""
    training: float
    held_out: float | None
    cross_validated: float | None


def own_errors(solution: Solution, folds: int, progress: Progress = no_progress) -> OwnErrors:
    """With 0 folds there is no cross-validation."""
    data, outcome, model = solution.data, solution.data.outcome, solution.exact.model

    @np.errstate(over="ignore")
    def rmse(rows: Rows, predicted: Array) -> float:
        misses = outcome.restore(predicted) - outcome.own.usable[rows.positions]
        return float(np.sqrt(np.mean(misses**2)))

    how = data, solution.problem, folds, solution.settings.seed, progress
    if outcome.transform:
        training = rmse(data.training, model.predict(data.training.X))
        validated = rmse(data.training, validation_predictions(*how)) if folds else None
    else:
        training, validated = solution.exact.rmse, validation_error(*how) if folds else None
    held_out = rmse(data.held_out, model.predict(data.held_out.X)) if len(data.held_out) else None
    return OwnErrors(outcome.own.name, training, held_out, validated)
