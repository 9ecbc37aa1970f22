"""What `prepare` accepts, what it refuses, and what happens when the caller's arrays change."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import engine


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.int32,
        np.float32,
        np.asfortranarray,
        lambda values: values.astype(float).repeat(2, axis=0)[::2],
    ],
)
@pytest.mark.parametrize("copies", [1, 5000])
def test_any_kind_of_array(oracle, convert, copies):
    random = np.random.default_rng(0)
    X, y = random.integers(0, 200_000, (30, 2)), random.integers(0, 100, 30)
    problem = engine.prepare(convert(np.tile(X, (copies, 1))), convert(np.tile(y, copies)), 4)
    assert_allclose(engine.normal_equation(problem).model.parameters, oracle.solve(X, y, 4)[0], rtol=1e-10)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("m", [3, 50, 50_000])
@pytest.mark.parametrize("degree", [1, 2])
def test_a_missing_value_is_named(oracle, bad, m, degree):
    X, y = oracle.sample(0, m)
    y[1] = bad
    with pytest.raises(engine.InputError, match=r"y\[1\]"):
        engine.prepare(X, y, degree)
    X[m - 1, 2] = bad
    with pytest.raises(engine.InputError, match=rf"X\[{m - 1}, 2\]"):
        engine.prepare(X, y, degree)


@pytest.mark.parametrize(
    ("x_size", "y_size", "degree", "cause"),
    [
        (1e200, 1, 1, "large"),
        (1e30, 1, 15, "large"),
        (1, 1e200, 1, "large"),
        (1e-200, 1, 1, "small"),
        (1e-320, 1, 2, "small"),
        (1e-15, 1, 15, "small"),
        (1, 1e-200, 1, "small"),
    ],
)
def test_values_that_cannot_be_squared_are_refused(oracle, x_size, y_size, degree, cause):
    X, y = oracle.sample(0, 100)
    with pytest.raises(engine.InputError, match=f"too {cause}"):
        engine.prepare(X * x_size, y * y_size, degree)


@pytest.mark.parametrize(
    "settings",
    [
        {"X": [], "y": []},
        {"X": [[1], [2, 3]]},
        {"X": ["a", "b"]},
        {"X": np.array([1j, 2])},
        {"y": [1, 2, 3]},
        {"degree": 0},
        {"degree": 16},
        {"degree": 1.5},
        {"scaling": "best"},
        {"ridge": -1},
        {"ridge": np.nan},
        {"indicators": [4]},
        {"X": np.ones((2, 50)), "degree": 15, "interactions": True},
    ],
)
def test_bad_input_gets_one_line(settings):
    with pytest.raises(engine.InputError) as refusal:
        engine.prepare(**{"X": [1, 2], "y": [3, 5]} | settings)
    assert "\n" not in str(refusal.value)


READERS = [
    lambda problem: engine.cross_validate(problem, 3),
    lambda problem: engine.influence(engine.normal_equation(problem)).residuals,
    lambda problem: engine.Problem.of(problem.reduction, "min-max").scaling.divisor,
    lambda problem: engine.gradient_descent(problem, 0.01, 5, optimiser=engine.Optimiser(batch_size=2)).theta,
]
CHANGES = [
    lambda X, y: X.fill(0),
    lambda X, y: X.put(77, X.flat[77] + 1),
    lambda X, y: y.put(5, np.nan),
    lambda X, y: y.sort(),
    lambda X, y: np.add(X, 1, out=X),
]


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("degree", [1, 2])
def test_changing_the_arrays_never_gives_a_wrong_answer(oracle, read, change, degree):
    X, y = oracle.sample(1)
    problem, want = engine.prepare(X, y, degree), read(engine.prepare(X.copy(), y.copy(), degree))
    change(X, y)
    assert_allclose(read(problem), want)

    X, y = oracle.sample(1, 90_000)
    problem = engine.prepare(X, y, degree)
    change(X, y)
    with pytest.raises(engine.InputError, match="changed"):
        read(problem)


@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize("intercept", [True, False])
def test_untouched_arrays_raise_no_alarm(oracle, degree, intercept):
    X, y = oracle.sample(2, 60_000)
    X = np.c_[X * [1e-20, 1, 1e20] + [0, 1e13, 0], X[:, 0], 0 * y, 0 * y + 0.1, np.arange(60_000) == 0]
    assert engine.prepare(X, y + 1e11, degree, intercept=intercept).reduction.checked_rows()[0] is X
