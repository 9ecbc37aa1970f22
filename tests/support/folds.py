import numpy as np

from engine.validation import assign_folds


def fold_rows(count, folds, seed=0):
    fold_of_row = assign_folds(count, folds, seed)
    return [np.flatnonzero(fold_of_row == fold) for fold in range(folds)]
