"""Cross-validation in which each fold is encoded by what its training rows alone show."""

from dataclasses import dataclass, replace

import numpy as np

from engine import InputError, Problem, cross_validate, normal_equation
from engine.numerics.leave_one_out import errors_without_refitting
from engine.progress import Progress, no_progress, stage
from engine.types import Array, Indices
from engine.validation import fold_rows
from mvlr_gui.study.fit.dataset import Dataset

MOST_REFITTED_ROWS = 200_000_000  # Over all the folds that learn fills of their own.


@dataclass(frozen=True, eq=False)
class FoldEncoding:
    """The engine's `Recoding` for a dataset. A fold can take all of a level away, or move a median."""

    data: Dataset

    def folds_affected(self, fold_of_row: Indices) -> set[int]:
        refilled = self._moving_a_median(fold_of_row) if self.data.encoding.fills_gaps else set()
        if len(refilled) * len(fold_of_row) > MOST_REFITTED_ROWS:
            raise InputError(
                "Each fold learns its own fills, which is too slow for so many. Use fewer folds."
            )
        return refilled | self._losing_a_level(fold_of_row)

    def _losing_a_level(self, fold_of_row: Indices) -> set[int]:
        encoding, affected = self.data.encoding, set[int]()
        kept_whole = encoding.keeps_all.categories if encoding.keeps_all else ()
        for name, baseline in encoding.baselines.items():
            seen, codes = encoding.levels[name], encoding.at_rows(encoding.by_name[name]).astype(np.intp)
            home = np.zeros(max(seen) + 1, np.intp)
            home[codes] = fold_of_row
            elsewhere = np.bincount(codes, fold_of_row != home[codes])
            # Any other level that is lost gets no weight, and so counts as the baseline already.
            watched = seen if encoding.fills_gaps or name in kept_whole else [baseline]
            affected.update(int(home[level]) for level in watched if not elsewhere[level])
        return affected

    def _moving_a_median(self, fold_of_row: Indices) -> set[int]:
        """It stays where less than half of the other rows lie on each side of it."""
        encoding, affected = self.data.encoding, set[int]()
        for column in encoding.columns:
            if column.missing_count and (gaps := np.isnan(values := encoding.at_rows(column))).any():
                median = encoding.fill(column.name)
                known, below, above = (
                    rows.sum() - np.bincount(fold_of_row, rows)
                    for rows in (~gaps, values < median, values > median)
                )
                affected.update(np.flatnonzero(2 * np.maximum(below, above) >= known).tolist())
        return affected

    def without(self, rows: Indices) -> Array:
        encoding = self.data.encoding
        learnt = replace(encoding, rows=np.delete(encoding.rows, rows))
        X = encoding.matrix(learnt.values_of_rows(encoding.rows), encoding.rows)
        moved = learnt.baselines.items() - encoding.baselines.items()
        for place, (formula, levels) in enumerate(encoding.sources):
            if formula is not encoding.keeps_all and moved & set(
                zip(formula.categories, levels, strict=True)
            ):
                X[:, place] = 0
        return X


def validation_predictions(
    data: Dataset, problem: Problem, folds: int, seed: int, progress: Progress = no_progress
) -> Array:
    """For each training row, what a fit to the other folds predicts."""
    X, y, recoding = data.training.X, data.training.y, FoldEncoding(data)
    fold_of_row = np.arange(len(y))
    if folds == len(y) > 1:
        predicted = y + errors_without_refitting(normal_equation(problem), X, y, no_progress)
    else:
        predicted = np.full(len(y), np.nan)
        for fold, rows in enumerate(fold_rows(len(y), folds, seed)):
            fold_of_row[rows] = fold
    affected = recoding.folds_affected(fold_of_row)
    refitted = affected.union(np.unique(fold_of_row[np.isnan(predicted)]).tolist())
    for done, fold in enumerate(refitted):
        rows, others = np.flatnonzero(fold_of_row == fold), np.flatnonzero(fold_of_row != fold)
        recoded = recoding.without(rows) if fold in affected else X
        training = problem.reduction.of_rows(recoded, y, others, stage(progress, done, len(refitted)))
        model = normal_equation(Problem.of(training, problem.scaling.name, problem.ridge)).model
        predicted[rows] = model.predict(recoded[rows])
    return predicted


def validation_error(
    data: Dataset, problem: Problem, folds: int, seed: int, progress: Progress = no_progress
) -> float:
    """The cross-validated RMSE of a problem that was posed on this dataset."""
    return cross_validate(problem, folds, seed, progress, recoding=FoldEncoding(data))
