"""The engine beside scikit-learn and the vectorised loop. Each pair of answers is checked to agree."""

from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.linear_model import LinearRegression

import engine
from mvlr_gui.study.fit.analysis import analyse
from tests.benchmarks import validating
from tests.benchmarks.common import RANDOM, heading, line, median_time, ms, project, regression, timed
from tests.benchmarks.validating import with_powers

SHAPES = [(60, 3), (1_000, 5), (8_000, 9), (100_000, 10), (1_000_000, 20), (20_000, 500)]


def _exact(X, y, **options):
    return engine.normal_equation(engine.prepare(X, y, **options)).model


def _beside_sklearn(name, X, y, degree=1):
    peer = LinearRegression(tol=1e-12)
    if degree > 1:
        peer = with_powers(degree, peer)
    repeats = 50 if X.size < 200_000 else 5
    ours, model = median_time(partial(_exact, X, y, degree=degree), repeats)
    theirs, _ = median_time(partial(peer.fit, X, y), repeats)
    gram, _ = median_time(lambda: X.T @ X, repeats)
    np.testing.assert_allclose(model.predict(X[:100]), peer.predict(X[:100]), atol=1e-6 * y.std())
    line(name, ms(ours), ms(theirs), f"{theirs / ours:.1f}×", ms(gram))


def _loop(X, y, alpha, steps):
    design = np.column_stack([np.ones(len(y)), (X - X.mean(axis=0)) / X.std(axis=0)])
    theta = np.zeros(design.shape[1])
    for _ in range(steps):
        theta -= alpha / len(y) * (design.T @ (design @ theta - y))
    return theta


def _descend(X, y, alpha):
    return engine.gradient_descent(engine.prepare(X, y), alpha, 1500, early_stop=False).theta


def _redoing():
    heading("`analyse` with the last results to reuse", "Change", "50 × 10", "1,000,000 × 10")
    fitted = [analyse(each.table, each.settings) for each in (project(50, 10), project(1_000_000, 10))]
    changes = {
        "α, converging": {"alpha": 0.3},
        "α, 1,500 steps": {"alpha": 0.001},
        "Start": {"start": (5.0,) * 11},
        "Degree 5": {"degree": 5},
    }
    for name, change in changes.items():
        works = (partial(analyse, old.data.table, replace(old.settings, **change), [old]) for old in fitted)
        line(name, *(ms(median_time(work)[0]) for work in works))


def measure(long):
    heading("`prepare` + `normal_equation`", "Data", "Engine", "scikit-learn", "Speed-up", "Bare `X.T @ X`")
    for rows, features in SHAPES:
        for order in "CF" if rows > 10_000 else "C":
            _beside_sklearn(f"{rows:,} × {features}, {order} order", *regression(rows, features, order))
    for rows, features in [(8_000, 9), (600_000, 20), (20_000, 500)]:
        _beside_sklearn(
            f"{rows:,} × {features}, ill-conditioned", *regression(rows, features, collinear=True)
        )
    X, y = regression(1_000_000, 30)
    X[:, 5:] = RANDOM.integers(0, 26, (len(y), 1)) == np.arange(25)
    _beside_sklearn("1,000,000 × 5 and 26 levels", X, y)
    _beside_sklearn("1,000,000 × 1, degree 8", *regression(1_000_000, 1), degree=8)
    _beside_sklearn("1,000,000 × 10, degree 5", *regression(1_000_000, 10, "F"), degree=5)

    heading("`prepare` + 1,500 steps", "Data", "Engine", "NumPy loop", "Speed-up")
    for rows, features, alpha in [
        (50, 3, 0.1),
        (10_000, 10, 0.1),
        (100_000, 20, 0.1),
        (1_000_000, 20, 0.1),
        (1_500, 8_000, 0.01),
    ]:
        X, y = regression(rows, features)
        descend = partial(_descend, X, y, alpha)
        ours, theta = timed(descend) if features > rows else median_time(descend)
        theirs, wanted = timed(partial(_loop, X, y, alpha, 1500))
        np.testing.assert_allclose(theta, wanted, atol=1e-9)
        line(f"{rows:,} × {features:,}", ms(ours), ms(theirs), f"{theirs / ours:.3g}×")
    _redoing()
    validating.measure()
