"""Verdicts on programs that were written without the engine."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import engine
from engine.slips import SLIPS, Program, check
from mvlr_gui.files.logs import read_log
from tests.support import students
from tests.support.reference import scaled


def verdict_on(text, X, y, alpha, scaling="z-score", steps=1, knows_steps=True):
    problem = engine.prepare(X, y, scaling=scaling)
    log = read_log(text).log_for(problem)
    return check(Program(problem, {0: alpha}), log, np.zeros(problem.size), steps, knows_steps)


def drawn(seed):
    random = np.random.default_rng(seed)
    X, y = students.classroom(random)
    scaling, other = random.choice(list(engine.SCALINGS), 2, replace=False).tolist()
    return random, X, y, students.safe_alpha(X, scaling, random), scaling, other


@pytest.fixture
def houses():
    random = np.random.default_rng(5)
    size = random.uniform(800, 4000, 47)
    X = np.column_stack([size, np.round(size / 900 + random.normal(0, 0.7, 47))])
    return X, X @ [140, -8000] + random.normal(90_000, 50_000, 47)


@pytest.mark.parametrize("form", students.FORMS)
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_right_program_raises_no_alarm_at_any_precision(form, dtype):
    for place, show in enumerate(students.PRECISIONS):
        random, X, y, alpha, scaling, _ = drawn([place, students.FORMS.index(form), dtype is np.float32])
        logs_start = form in (students.named, students.numpy_vectors) and place % 2
        start = random.normal(0, y.std(), X.shape[1] + 1) if logs_start else None
        run = students.descend(X, y, alpha, random.choice([20, 150]), scaling, dtype=dtype, start=start)
        assert verdict_on(form(run, show), X, y, alpha, scaling).matches, show(np.pi)


@pytest.mark.parametrize("slip", SLIPS)
def test_each_slip_is_named_in_any_form(slip, houses):
    run = students.descend(*houses, 0.01, 40, slips=[slip], factor=0.737)
    spoils_only_j = np.array_equal(run[:, :-1], students.descend(*houses, 0.01, 40)[:, :-1])
    for form, show in zip(students.FORMS, students.PRECISIONS[:5] + students.PRECISIONS[:1], strict=True):
        shows_nothing = spoils_only_j and form is students.bare
        assert verdict_on(form(run, show), *houses, 0.01).causes == (() if shows_nothing else (slip,))


@pytest.mark.parametrize("seed", range(40))
def test_no_slip_is_named_that_was_not_made(seed):
    random, X, y, alpha, scaling, other = drawn(seed)
    made = random.choice(list(SLIPS), 1 + seed % 2, replace=False).tolist()
    dtype = np.float32 if seed % 5 == 0 else np.float64
    run = students.descend(
        X, y, alpha, 30, scaling, made, dtype, other=other, factor=random.uniform(0.1, 0.9)
    )
    text = random.choice(students.FORMS)(run, random.choice(students.PRECISIONS))
    verdict = verdict_on(text, X, y, alpha, scaling)
    assert any(set(causes) <= set(made) for causes in (verdict.causes, *verdict.rivals))


@pytest.mark.parametrize(
    "pair",
    [
        ("other_scaling", "one_at_a_time"),
        ("first_row_skipped", "step_size"),
        ("wrong_sign", "step_size"),
        ("integer_theta", "step_size"),
        ("stale_error", "gradient_not_reset"),
        ("target_scaled", "cost_not_halved"),
    ],
)
def test_pairs(pair, houses):
    run = students.descend(*houses, 0.01, 40, slips=pair, factor=3)
    assert verdict_on(students.named(run, str), *houses, 0.01).causes == pair


def test_a_departure_that_no_slip_gives_is_not_blamed_on_one(houses):
    run = students.descend(*houses, 0.01, 40, slips=["decay"])
    for form in (students.named, students.bare, students.costs, students.w_and_b):
        verdict = verdict_on(form(run, "{:.6g}".format), *houses, 0.01)
        assert (verdict.matches, verdict.causes, verdict.first_wrong_step) == (False, (), 11)


def test_one_wrong_digit_is_seen(houses):
    run = students.descend(*houses, 0.01, 40)
    run[17, 1] += 0.02
    assert verdict_on(students.named(run, "{:.12g}".format), *houses, 0.01).first_wrong_step == 17


def test_a_first_step_that_rounds_to_the_start(houses):
    X, y = houses[0], houses[1] / 1e6
    text = students.bare(students.descend(X, y, 0.01, 60), "{:.2f}".format)
    assert text.startswith("0.00 0.00 0.00\n") and verdict_on(text, X, y, 0.01).matches


def test_a_slip_as_slight_as_float32_rounding():
    random = np.random.default_rng(0)
    X = random.normal(5, 1, (100_000, 2))
    y = X @ [3, 4] + random.normal(size=len(X))
    run = students.descend(X, y, 0.1, 10, slips=["other_scaling"], other="z-score-sample")
    assert verdict_on(students.named(run, str), X, y, 0.1).causes == ("other_scaling",)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_running_to_nan(houses, dtype):
    run = students.descend(*houses, 0.3, 400, slips=["sum_not_mean"], dtype=dtype)
    assert np.isnan(run[-1]).all()
    assert verdict_on(students.named(run, str), *houses, 0.3).causes == ("sum_not_mean",)
    assert verdict_on(students.named(run, str), *houses, 0.3 * 47).matches


def test_a_final_theta(houses):
    def verdict(slips=(), **how):
        return verdict_on(
            str(students.descend(*houses, 0.01, 400, slips=slips)[-1, :-1]), *houses, 0.01, **how
        )

    assert verdict(steps=400).matches
    assert not verdict(steps=300).matches
    assert verdict(steps=1500, knows_steps=False).right.timing.steps.tolist() == [400]
    assert verdict(["step_size"], steps=400).causes == ("step_size",)
    assert verdict(["one_at_a_time"], steps=1500, knows_steps=False).causes == ("one_at_a_time",)


def test_one_number_is_no_evidence_of_a_step_size(houses):
    cost = students.descend(*houses, 0.0123, 40)[-1, -1]
    assert verdict_on(f"step,J\n40,{cost}\n", *houses, 0.01).causes == ()


@pytest.mark.parametrize("rule", ["plain", "momentum", "adam"])
def test_the_right_program_is_the_engine_s_descent(houses, rule):
    problem, optimiser = engine.prepare(*houses, ridge=9.0), engine.Optimiser(rule)
    run = engine.gradient_descent(problem, 0.1, 60, False, optimiser=optimiser, alpha_changes=[(25, 0.02)])
    steps = np.array([0, 1, 2, 10, 20, 30, 59])
    thetas = Program(problem, run.alphas, optimiser).thetas(np.zeros((1, 3)), steps)[:, 0]
    assert_allclose(thetas, run.thetas[steps], rtol=1e-10)


def test_b_updated_after_w(houses):
    X, y = scaled(houses[0], "max"), houses[1]
    w, b, lines = np.zeros(2), 0.0, []
    for i in range(20):
        w = w - 0.1 * X.T @ (X @ w + b - y) / len(y)
        b = b - 0.1 * np.mean(X @ w + b - y)
        lines.append(f"epoch {i + 1}: w = {w}, b = {b:.3f}")
    assert verdict_on("\n".join(lines), *houses, 0.1, "max").causes == ("one_at_a_time",)


@pytest.mark.parametrize("form", [students.bare, students.costs])
@pytest.mark.parametrize("factor", [0.5, 2, 3])
def test_another_step_size_is_found_though_whole_numbers_lose_much_of_each_step(houses, form, factor):
    X, y, slips = houses[0], houses[1] / 10_000, ["integer_theta", "step_size"]
    run = students.descend(X, y, 0.2, 30, slips=slips, factor=factor)
    assert sorted(verdict_on(form(run, str), X, y, 0.2).causes) == slips


def test_another_step_size_is_found_though_the_first_rows_round_to_nothing(houses):
    slips = ["step_size", "target_scaled"]
    run = students.descend(*houses, 0.01, 200, slips=slips, factor=0.1)
    assert sorted(verdict_on(students.bare(run, "{:.2f}".format), *houses, 0.01).causes) == slips
