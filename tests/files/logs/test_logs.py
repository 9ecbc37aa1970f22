"""Logs as students write and paste them, and what `mvlr-fit --check` says of them."""

import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import engine
from mvlr_gui.cli import main
from mvlr_gui.files.logs import read_log
from tests.support import students

N = np.nan
X, Y = students.classroom(np.random.default_rng(3))
X = np.column_stack([X[:, 0], X[:, 0] + np.random.default_rng(0).normal(0, X[:, 0].std(), len(X))])
PROBLEM = engine.prepare(X, Y)
THETAS = [[1.5, 2.5, -3.5, N], [4.5, 5.5, 6.5, N]]
BOTH = [[1.5, 2.5, -3.5, 1200], [4.5, 5.5, 6.5, 900]]
COSTS = [[N, N, N, 1200], [N, N, N, 900]]


@pytest.mark.parametrize(
    ("text", "numbers", "values"),
    [
        ("J;theta2;theta1;theta0;step\n1200;-3,5;2,5;1,5;1\n900;6,5;5,5;4,5;2\n", [1, 2], BOTH),
        ("# iter theta[0] theta[1] theta[2] cost\n1 1.5 2.5 -3.5 1200\n2 4.5 5.5 6.5 900", [1, 2], BOTH),
        ("θ₀,θ₁,θ₂,J(θ),seconds\n1.5,2.5,-3.5,1200,1\n4.5,5.5,6.5,900,2", None, BOTH),
        ("theta1,theta2,theta3\n1.5,2.5,-3.5\n4.5,5.5,6.5", None, THETAS),
        ("step,J\n1,1200\n2,950\n2,900\n", [1, 2], COSTS),
        ("step,J\n3,800\n2,900\n1,1200\n", [1, 2, 3], [*COSTS, [N, N, N, 800]]),
        ("Iteration 10.0: Cost 1200\nIteration 20.0: Cost 900\n", [10, 20], COSTS),
        ("step,J\n1,7\n2,6\n3,5\nstep,J\n1,1200\n2,900\n", [1, 2], COSTS),
        (
            "Iteration    0: Cost 1.2e+03   \nIteration  100: Cost 9.0e+02\nFinal w: [1 2], b: 3",
            [0, 100],
            COSTS,
        ),
        ("alpha = 0.01\nEpoch 1/50 - loss: 1,200.00\nEpoch 2/50 - loss: 900.00\nDone", [1, 2], COSTS),
        ("Cost after iteration 0: 1200.0\nCost after iteration 100: 900.0", [0, 100], COSTS),
        ("Cost history: [np.float64(1200.0), np.float64(900.0)]", None, COSTS),
        (
            "Iteration 0: Cost 1.20e+03  dj_dw: -6.5e+02, dj_db: -4.0e+02  w: [ 2.5 -3.5], b: 1.5e+00\n"
            "Iteration 9: Cost 9.00e+02  dj_dw: -3.7e-01, dj_db: 6.0e-01  w: [5.5 6.5], b: 4.5e+00\n",
            [0, 9],
            BOTH,
        ),
        (
            "step 1\ntheta = [1.5, 2.5, -3.5]\nJ = 1200\nstep 2\ntheta = [4.5, 5.5, 6.5]\nJ = 900",
            [1, 2],
            BOTH,
        ),
        ("[[ 1.5  2.5 -3.5]\n [ 4.5  5.5  6.5]]", None, THETAS),
        ("[[ 1.5]\n [ 2.5]\n [-3.5]]\n[[4.5]\n [5.5]\n [6.5]]", None, THETAS),
        ("[array([ 1.5,  2.5, -3.5], dtype=float32), array([4.5, 5.5, 6.5], dtype=float32)]", None, THETAS),
        ("array([ 1.5,  2.5,\n       -3.5])", None, THETAS[:1]),
        ("1.5, 2.5, -3.5", None, THETAS[:1]),
        ("1.5\n2.5\n-3.5\n", None, THETAS[:1]),
        ("Theta computed from gradient descent: \n 1.500000 \n 2.500000 \n -3.500000 \n", None, THETAS[:1]),
        ("theta =\n\n   1.5000e+00\n   2.5000e+00\n  -3.5000e+00\n", None, THETAS[:1]),
        ("b,w found by gradient descent: 1.50,[ 2.5 -3.5]", None, THETAS[:1]),
    ],
)
def test_forms(text, numbers, values):
    log = read_log(text).log_for(PROBLEM)
    assert_array_equal(log.values, values)
    assert numbers == (None if log.numbers is None else log.numbers.tolist())


@pytest.fixture
def checked(tmp_path, capsys):
    np.savetxt(tmp_path / "data.csv", np.column_stack([X, Y]), delimiter=",", header="u,v,y", comments="")

    def run(text, *options, encoding="utf-8"):
        (tmp_path / "log.txt").write_text(text, encoding=encoding)
        model = ["--target", "y", "--features", "u", "v", "--alpha", "0.1"]
        status = main(
            [str(tmp_path / "data.csv"), *model, "--check", str(tmp_path / "log.txt"), "--json", *options]
        )
        out, err = capsys.readouterr()
        return err if status else json.loads(out)["check"]

    return run


@pytest.mark.parametrize("form", [students.named, students.costs, students.numpy_vectors])
def test_a_log_cut_anywhere_in_its_last_line_still_matches(checked, form):
    text = form(students.descend(X, Y, 0.1, 5), "{:.9g}".format)
    for cut in range(0, len(text.splitlines()[-1]) + 1, 3):
        assert checked(text[: len(text) - cut])["matches"], text[: len(text) - cut]


def test_the_verdict_has_both_values(checked):
    right, wrong = (students.descend(X, Y, 0.1, 9, slips=slips) for slips in ([], ["stale_error"]))
    check = checked(students.named(wrong, str), encoding="utf-16")
    assert (check["matches"], check["first_wrong_step"], check["causes"]) == (False, 2, ["stale_error"])
    shown = [
        float(check["values"][0][side].replace(",", "").replace("−", "-")) for side in ("theirs", "right")
    ]
    assert shown == pytest.approx([wrong[2, 0], right[2, 0]], rel=1e-5)


def test_what_the_numbers_show_where_no_slip_fits(checked):
    def said(run, form=students.named):
        check = checked(form(run, str))
        assert check["causes"] == ["unknown"]
        return check["message"]

    run = students.descend(X, Y, 0.1, 200)
    assert "θ₂ moved 3 times as far as it should" in said(run * [1, 1, 3, 1])
    assert "cost function: J is 7 times the right one at every step" in said(run * [1, 1, 1, 7])
    assert "other data" in said(students.descend(X[::-1], Y * 3 + 5, 0.1, 9))
    assert "last parameter is θ₀" in said(run[:, [1, 2, 0, 3]], students.bare)
    assert "each row is 20 steps on" in said(run[::20], students.bare)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("step,theta0,theta1\n1,2.5,3.5\n", [], "has 2 parameters, but this model has 3"),
        ("1.5 2.5 3.5 4.5\n2.5 3.5 4.5 5.5\n", [], "has 4 columns without names, but this model has 3"),
        ("size,price\n1,2\n3,4\n", [], "no log of a descent"),
        ("", [], "is empty"),
        ("step,J\n", [], "no rows"),
        ("step,J\n0.5,1\n1,2\n", [], "whole numbers"),
        ("[1.5 2.5 ... 3.5 4.5]", [], "NumPy left values out"),
        ("step,J\n1,2\n", ["--batch-size", "2"], "mini-batches"),
    ],
)
def test_refusals_name_the_cause(checked, text, options, words):
    assert words in checked(text, *options)


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 0, 1, 2]])
@pytest.mark.parametrize("slips", [[], ["cost_not_halved"], ["sum_not_mean"], ["target_scaled"]])
def test_without_names_the_cost_may_stand_before_or_after_theta(checked, order, slips):
    run = students.descend(X, Y, 0.1, 9, slips=slips)[:, order]
    text = "".join(f"{step} {' '.join(map(str, row))}\n" for step, row in enumerate(run))
    assert checked(text)["causes"] == slips


def test_weights_under_other_names_are_pointed_out(checked):
    assert "If “u” and “v” hold weights" in checked("step,intercept,u,v\n1,2,3,4\n2,3,4,5\n")
