"""The slips that students make in gradient descent. To add one, add a record to `SLIPS`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.problem import Problem
from engine.scaling import SCALINGS
from engine.slips.program import Program


@dataclass(frozen=True)
class Slip:
    title: str
    forms: Callable[[Program], list[Program] | Iterator[Program]]
    """The program with this slip made, in each way that it can be, the commonest first."""
    symptom: str
    """What it does to a run, when it is the only slip."""
    hint: str
    """Where to look, without giving the answer away."""
    fix: str


def _without_first_row(program: Program) -> Iterator[Program]:
    problem = program.problem
    if problem.m > 2 and problem.reduction.rows:
        rest = problem.reduction.of_rows(*problem.reduction.rows, slice(1, None))
        yield replace(program, problem=Problem.of(rest, problem.scaling.name, problem.ridge))


def _other_scalings(program: Program) -> Iterator[Program]:
    problem = program.problem
    for name in reversed(SCALINGS):
        if name != problem.scaling.name:
            yield replace(program, problem=Problem.of(problem.reduction, name, problem.ridge))


def _with_scaled_target(program: Program) -> Iterator[Program]:
    problem, reduction = program.problem, program.problem.reduction
    if reduction.target_sigma:
        for count in (problem.m, problem.m - 1):
            mean, R = reduction.factor.mean.copy(), reduction.factor.R.copy()
            mean[-1] = 0
            R[:, -1] /= reduction.target_sigma * (problem.m / count) ** 0.5
            scaled = replace(reduction, factor=replace(reduction.factor, mean=mean, R=R), rows=None)
            yield replace(program, problem=replace(problem, reduction=scaled))


def _in_turns(program: Program) -> Iterator[Program]:
    problem, singly = program.problem, tuple(slice(j, j + 1) for j in range(program.problem.size))
    if problem.size > 1:
        yield replace(program, turns=singly)
    # With w and b, b may come first or last. That shows only where the features are off centre.
    if problem.intercept and np.abs(problem.scaled_mean).max() > 1e-9:
        b, w = singly[0], slice(1, None)
        yield from (replace(program, turns=turns) for turns in ((*singly[1:], b), (w, b), (b, w)))


# Those that change the data come first, in the order in which a program meets them.
SLIPS = {
    "first_row_skipped": Slip(
        "The first row is lost",
        _without_first_row,
        "Every number is a little off, and the descent itself is sound.",
        "Print m, and compare it with the number of rows in the file.",
        "The first row of data was taken for a header. Read it too: header=None in pandas, or no skiprows.",
    ),
    "other_scaling": Slip(
        "Another scaling",
        _other_scalings,
        "The descent is sound, but on other numbers.",
        "Compare the program’s scaled features with the table’s.",
        "Another scaling is no bug, but it gives another θ. Use the same one in both places. "
        "σ divides by m in NumPy, and by m − 1 in pandas, R and Octave.",
    ),
    "target_scaled": Slip(
        "y is scaled too",
        _with_scaled_target,
        "J and θ have lost the units of y.",
        "Which columns went through the scaling?",
        "Scale only the features: take y out of the table before you scale it.",
    ),
    "sum_not_mean": Slip(
        "The sum, not the mean",
        lambda program: [replace(program, rate=program.rate * program.problem.m)],
        "The steps point the right way, but are far too long.",
        "Would a step grow with more rows?",
        "Divide the gradient’s sum by m: θⱼ := θⱼ − α · (1/m) Σ (h(x) − y) xⱼ.",
    ),
    "wrong_sign": Slip(
        "The wrong sign",
        lambda program: [replace(program, rate=-program.rate)],
        "The steps have the right length.",
        "Which way does the gradient point: uphill or down?",
        "Subtract α times the gradient, and take the error as h(x) − y, not y − h(x).",
    ),
    "step_size": Slip(
        "Another step size",
        lambda program: [replace(program, rate=2 * program.rate)],
        "The steps point the right way, and are all off by one factor.",
        "Compare α, and what multiplies Σ.",
        "Another α is no bug: use the same one in both places. If α is the same, put 1/m before the "
        "gradient’s sum. The ½ in J cancels the 2 of the square.",
    ),
    "one_at_a_time": Slip(
        "One parameter at a time",
        _in_turns,
        "The parameter that is updated first is right.",
        "Which θ does each parameter’s gradient see?",
        "Work out the whole gradient from the old θ, and only then change any θⱼ.",
    ),
    "stale_error": Slip(
        "The errors are never renewed",
        lambda program: [replace(program, renews_errors=False)],
        "The first step is right, and every later one repeats it.",
        "What should change once θ has moved?",
        "Work out h(x) − y inside the loop, from the current θ.",
    ),
    "gradient_not_reset": Slip(
        "The gradient is not reset",
        lambda program: [replace(program, carry=carry) for carry in (1, 1 / program.problem.m)],
        "The first step is right, and the second is too long.",
        "What does the gradient hold as a step begins?",
        "Set the gradient to zero at the start of every step, inside the loop.",
    ),
    "intercept_frozen": Slip(
        "θ₀ never moves",
        lambda program: [replace(program, moves_intercept=False)] if program.problem.intercept else [],
        "One parameter stays where it started.",
        "Which parameters does the update reach?",
        "Update θ₀ too. Its gradient is the mean of h(x) − y, because x₀ = 1.",
    ),
    "feature_factor_missing": Slip(
        "xⱼ is left out of the gradient",
        lambda program: [replace(program, multiplies_by_x=False)],
        "All parameters move by the same amount.",
        "What should make one θⱼ’s gradient differ from the next?",
        "Multiply each row’s error by that row’s xⱼ before you add them up: Σ (h(x) − y) xⱼ.",
    ),
    "integer_theta": Slip(
        "θ holds whole numbers",
        lambda program: [replace(program, truncates=True)],
        "θ never has a fraction.",
        "What type of number does θ’s array hold?",
        "Start θ as floating point: np.zeros(n + 1), not np.array([0, 0, 0]).",
    ),
    "cost_not_halved": Slip(
        "J lacks the ½",
        lambda program: [replace(program, cost_factor=2)],
        "The path is right, and only J is off.",
        "What stands before the sum in J?",
        "Divide the sum of squared errors by 2m, not by m.",
    ),
}
