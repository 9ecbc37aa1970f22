import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

from engine.progress import no_progress
from mvlr_gui.study.fit.analysis import solve
from mvlr_gui.study.model.tuning import tune_degree, tune_ridge
from mvlr_gui.study.project.settings import Settings
from tests.support.folds import fold_rows
from tests.support.reference import table_of

RANDOM = np.random.default_rng(1)
X = RANDOM.uniform(-1, 1, 60)
Y = 3 * X + 0.15 * X**2 + RANDOM.normal(size=60) / 2


def solved(**choices):
    return solve(table_of(x=X, y=Y), Settings("y", ("x",), **choices))


@pytest.mark.parametrize("choices", [{"folds": 5}, {"folds": 60}, {"holdout": 0.3}])
def test_standard_errors_are_those_of_the_folds_scores(choices):
    found = solved(**choices)
    if "folds" in choices:
        splits = [(np.delete(range(60), rows), rows) for rows in fold_rows(60, choices["folds"])]
    else:
        splits = [(found.data.training.positions, [row]) for row in found.data.held_out.positions]
    powers = np.column_stack([X, X**2])
    scores = -cross_val_score(LinearRegression(), powers, Y, cv=splits, scoring="neg_mean_squared_error")
    of_mean_square = scores.std(ddof=1) / np.sqrt(len(scores))
    want = of_mean_square / (2 * np.sqrt(scores.mean()))
    assert tune_degree(found, no_progress).curve.std_errors[1] == pytest.approx(want)


def test_a_win_by_luck_is_not_recommended():
    tunings = [tune_degree(solved(seed=seed), no_progress) for seed in range(5)]
    assert any(tuning.curve.best > 1 for tuning in tunings)
    assert {tuning.recommended for tuning in tunings} == {1}


def test_the_simplest_ridge_is_the_largest():
    tuning = tune_ridge(solved(), no_progress)
    within = tuning.curve.validation <= tuning.least_error + tuning.std_error
    assert tuning.recommended == tuning.curve.values[within].max() > tuning.curve.best


def test_one_held_out_row_has_no_standard_error():
    tuning = tune_degree(solved(holdout=0.01), no_progress)
    assert tuning.recommended == tuning.curve.best
    assert "±" not in tuning.verdict
