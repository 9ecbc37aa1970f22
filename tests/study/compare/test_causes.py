import numpy as np
import pytest

from engine import SCALINGS, normal_equation, prepare
from mvlr_gui.study.compare.causes import Causes

U, V, Y = np.random.default_rng(2).uniform(size=(3, 2000))
HOUSES = np.column_stack([50 + 1950 * U, 1 + 4 * V])


def causes(X, scaling, **options):
    return Causes.of(normal_equation(prepare(X, Y, scaling=scaling, **options)))


@pytest.mark.parametrize(
    ("X", "scaling", "text"),
    [
        (HOUSES, "none", "unlike widths, off centre"),
        (HOUSES, "max", "off centre, narrower than x₀"),
        (HOUSES, "min-max", "off centre, narrower than x₀"),
        (HOUSES, "mean", "narrower than x₀"),
        (HOUSES, "z-score", "nearly round"),
        (HOUSES[:, :1] - HOUSES[:, 0].mean(), "none", "wider than x₀"),
        (np.column_stack([U, U + 0.3 * V]), "z-score", "only correlation is left"),
        (np.column_stack([U, U + 0.01 * V]), "mean", "narrower than x₀, correlation"),
        (np.column_stack([U, 2 * U, np.ones(2000)]), "z-score", "only correlation is left"),
    ],
)
def test_the_cause_is_named(X, scaling, text):
    assert causes(X, scaling).text == text


@pytest.mark.parametrize("options", [{}, {"ridge": 30.0}, {"intercept": False}])
@pytest.mark.parametrize("scaling", SCALINGS)
def test_the_factors_multiply_to_the_condition_number(scaling, options):
    problem = prepare(HOUSES, Y, scaling=scaling, **options)
    X = problem.design(HOUSES)
    wanted = np.linalg.cond(X.T @ X / len(X) + np.diag(problem.penalty))
    assert np.prod([*causes(HOUSES, scaling, **options).factors.values()]) == pytest.approx(wanted)


def test_levels_that_stand_in_for_the_intercept_give_finite_factors():
    X = np.column_stack([U < 0.5, U >= 0.5, 100 * V])
    assert max(causes(X, "none", intercept=False).factors.values()) < 1e6
