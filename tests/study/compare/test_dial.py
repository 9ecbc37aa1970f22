"""The dial against the loop that a course would write, on the rows themselves."""

import numpy as np
import pytest

from engine import InputError
from mvlr_gui.study.compare.dial import Dial
from mvlr_gui.study.data.table import Column, Table
from mvlr_gui.study.fit.analysis import solve
from mvlr_gui.study.project.settings import Settings

A, B, NOISE = np.random.default_rng(1).normal(size=(3, 200))
Y = 50 + 3 * A + 2 * B + NOISE


def solved(y=Y, settings=None, **features):
    table = Table(tuple(Column(name, "number", values) for name, values in (features | {"y": y}).items()))
    return solve(table, Settings("y", tuple(features), **settings or {}))


def z(values):
    return (values - values.mean()) / values.std()


@pytest.mark.parametrize("settings", [{}, {"scaling": "none", "ridge": 5.0}, {"intercept": False}])
@pytest.mark.parametrize("times", [1, 4, 10])
def test_it_is_the_whole_descent_with_an_intercept(times, settings):
    wide, narrow = 900 + 400 * A, 3 + 0.4 * A + B
    dialled = Dial.of(solved(settings=settings, narrow=narrow, wide=wide)).at(times)
    X = np.column_stack([np.ones(200), times * z(wide), z(narrow)])
    flat, _, steep = np.linalg.eigvalsh(X.T @ X / 200)
    theta, path = np.zeros(3), []
    for _ in range(dialled.run.steps + 1):
        path.append(theta)
        theta = theta - 2 / (steep + flat) * X.T @ (X @ theta - Y) / 200
    assert dialled.run.thetas == pytest.approx(np.array(path)[:, 1:], abs=1e-8)
    assert path[-1] == pytest.approx(np.linalg.lstsq(X, Y)[0], rel=1e-6)
    assert dialled.exact.cost == pytest.approx(np.square(X @ path[-1] - Y).mean() / 2)


@pytest.mark.parametrize(("spread", "heading"), [(100, "4× as wide as x₀"), (0.001, "4× as narrow as x₀")])
def test_one_feature_is_set_against_the_constant(spread, heading):
    dial = Dial.of(solved(x=7 + spread * z(A)))
    assert dial.heading(4) == f"x made {heading}"
    assert dial.at(1).run.steps == 1
    assert dial.at(1e9).exact.theta == pytest.approx([np.polyfit(spread * z(A), Y, 1)[0], Y.mean()])


def test_correlation_is_blamed_for_its_own_share():
    dial = Dial.of(solved(a=50 * A, b=A + 0.1 * B))
    r = np.corrcoef(A, A + 0.1 * B)[0, 1]
    length = f"{np.sqrt((1 + r) / (1 - r)):.2g}"
    assert f"{length} times as long as it is wide because" in dial.explanation(dial.at(1))
    assert dial.explanation(dial.at(10)).endswith(f"(r = {r:.3f}) alone would make that {length}.")


def test_it_picks_a_partner_that_shows_the_valley():
    solution = solved(copy=A, echo=A + 0.1 * NOISE, wide=100 * A, flat=np.ones(200), useful=B)
    assert Dial.of(solution).terms == Dial.of(solution, ("gone", "flat")).terms == ("wide", "useful")
    assert Dial.of(solved(wide=100 * A, copy=A)).terms == ("wide", "")


def test_nothing_varies():
    with pytest.raises(InputError, match="varies"):
        Dial.of(solved(flat=np.ones(200)))
    assert Dial.of(solved(y=np.ones(200), a=A, b=B)).at(4).run.steps == 0


@pytest.mark.parametrize("ratio", [1, 3, 1e4, 1e12])
def test_the_dial_reaches_the_real_ratio_and_can_go_to_ten(ratio):
    dial = Dial.of(solved(a=ratio * z(A), b=z(B)), ("a", "b"))
    assert dial.times_at(dial.place_of(dial.real)) == pytest.approx(ratio)
    assert (dial.times_at(0), dial.times_at(1)) == pytest.approx((1, max(ratio, 10)))
    assert np.isfinite(dial.curve).all()
    assert dial.at(1e99).exact.theta[1] == pytest.approx(dial.equal.exact.theta[1])
