"""Cross-validation in which each fold is encoded by what its training rows alone show."""

from dataclasses import dataclass

import numpy as np

from engine import Problem, cross_validate
from engine.progress import Progress, no_progress
from engine.types import Array, Indices
from mvlr_gui.study.fit.dataset import Dataset


@dataclass(frozen=True, eq=False)
class FoldEncoding:
    """The engine's `Recoding` for a dataset. A fold that takes all of a level away changes the indicators."""

    data: Dataset

    def _values(self, name: str) -> Array:
        return self.data.table.column(name).usable[self.data.training.positions]

    def folds_affected(self, fold_of_row: Indices) -> set[int]:
        encoding, affected = self.data.encoding, set[int]()
        for name, seen in encoding.levels.items():
            codes = self._values(name).astype(np.intp)
            home = np.zeros(max(seen) + 1, np.intp)
            home[codes] = fold_of_row
            elsewhere = np.bincount(codes, fold_of_row != home[codes])
            # Any other level that is lost gets no weight, and so counts as the baseline already.
            baseline = encoding.baseline(name)
            watched = seen if baseline is None else [baseline]
            affected.update(int(home[level]) for level in watched if not elsewhere[level])
        return affected

    def without(self, rows: Indices) -> Array:
        encoding = self.data.encoding
        values = {column.name: self._values(column.name) for column in encoding.inputs}
        kept = {name: np.delete(values[name], rows) for name in encoding.levels}
        learnt = encoding.learn(encoding.table, encoding.formulas, kept, encoding.intercept)
        for name, (first, *_) in learnt.levels.items():
            values[name] = learnt.as_seen(name, values[name])
            if (baseline := encoding.baseline(name)) is not None:
                values[name][values[name] == first] = baseline
        return encoding.matrix(values)


def validation_error(
    data: Dataset, problem: Problem, folds: int, seed: int, progress: Progress = no_progress
) -> float:
    """The cross-validated RMSE of a problem that was posed on this dataset."""
    return cross_validate(problem, folds, seed, progress, recoding=FoldEncoding(data))
