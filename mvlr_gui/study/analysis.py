"""From a table and settings to results. The window and the command line both come through here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

from engine import Exact, Problem, Run, automatic_alpha, gradient_descent, normal_equation
from engine.basics import Array, Progress, no_progress
from mvlr_gui.study.dataset import Dataset, build_dataset, with_terms
from mvlr_gui.study.diagnoses import Examination
from mvlr_gui.study.messages import Message
from mvlr_gui.study.notation import Notation, display_name, equation
from mvlr_gui.study.notes import model_notes
from mvlr_gui.study.settings import Settings
from mvlr_gui.study.table import Table

FIRST_FEW = 16  # Parameters that panels write out one by one.


@dataclass(frozen=True, eq=False)
class Solution:
    """The exact answer, which does not depend on how descent is set up."""

    settings: Settings
    data: Dataset
    exact: Exact
    notes: tuple[Message, ...]

    @property
    def problem(self) -> Problem:
        return self.exact.problem

    def symbol(self, place: int, notation: Notation) -> str:
        return notation.symbol(place, self.problem.intercept)

    def label(self, place: int, notation: Notation) -> str:
        """θ₁ (size)."""
        return f"{self.symbol(place, notation)} ({display_name(self.data.parameter_names[place])})"

    def equation(self, parameters: Array, digits: int = 4, most: int = 8) -> str:
        return equation(self.data.target.name, self.data.term_names, parameters, digits, most)

    @cached_property
    def _first_curvatures(self) -> Array:
        problem = self.problem
        return np.asarray(problem.A[:, :FIRST_FEW].T @ problem.A / problem.m)

    def first_slopes(self, theta: Array) -> Array:
        """The start of ∇J. With thousands of features, all of it would take longer than a frame."""
        rest = (self.problem.penalty * theta - self.problem.pull)[:FIRST_FEW]
        return np.asarray(self._first_curvatures @ theta + rest)

    def shares_surface(self, other: "Solution") -> bool:
        return self.data.table is other.data.table and self.settings.surface_key == other.settings.surface_key

    @cached_property
    def unpenalised(self) -> Exact:
        """The exact answer without ridge."""
        if not self.problem.ridge:
            return self.exact
        return normal_equation(Problem.of(self.data.reduction, self.settings.scaling))

    @cached_property
    def sample_design(self) -> Array:
        """The design matrix of the plotted rows: times θ, it gives their predictions."""
        return self.problem.design(self.data.sample.X)


@dataclass(frozen=True, eq=False)
class Results(Solution):
    run: Run
    safe_alpha: float
    """The automatic α, whether or not it is in use."""
    diagnoses: tuple[Message, ...]
    """How the run ended, then why."""

    @property
    def messages(self) -> tuple[Message, ...]:
        return self.diagnoses + self.notes

    def scores_at(self, step: int) -> tuple[float, float | None]:
        """RMSE and R² on the training rows."""
        problem, theta = self.problem, self.run.theta_at(step)
        squared_error = max(problem.m * float(2 * self.run.costs[step] - theta**2 @ problem.penalty), 0.0)
        return sqrt(squared_error / problem.m), problem.r_squared(squared_error)


def solve(
    table: Table, settings: Settings, reuse: Sequence[Solution] = (), progress: Progress = no_progress
) -> Solution:
    """`reuse` holds earlier answers. Where one has read the same rows, they are not read again."""
    alike = [
        old for old in reuse if old.data.table is table and old.settings.columns_key == settings.columns_key
    ]
    for old in alike:
        if old.settings.surface_key == settings.surface_key:
            return Solution(settings, old.data, old.exact, old.notes)
    data = next((old.data for old in alike if old.settings.rows_key == settings.rows_key), None)
    if not data:
        data = (
            with_terms(alike[0].data, settings, progress)
            if alike
            else build_dataset(table, settings, progress)
        )
    exact = normal_equation(Problem.of(data.reduction, settings.scaling, settings.ridge))
    return Solution(settings, data, exact, tuple(model_notes(data, exact, settings)))


def analyse(
    table: Table, settings: Settings, reuse: Sequence[Solution] = (), progress: Progress = no_progress
) -> Results:
    solution = solve(table, settings, reuse, lambda share: progress(0.3 * share))
    data, exact = solution.data, solution.exact
    # An edit can add or remove a level, and with it a parameter that the start was chosen for.
    start = settings.start if settings.start and len(settings.start) == exact.problem.size else None
    # For mini-batches the automatic α takes a pass over the rows.
    alike = (old for old in reuse if isinstance(old, Results) and old.exact is exact)
    known = next((old.safe_alpha for old in alike if old.run.optimiser == settings.update_rule), None)
    safe_alpha = known or automatic_alpha(exact.problem, settings.update_rule)
    run = gradient_descent(
        exact.problem,
        safe_alpha if settings.alpha is None else settings.alpha,
        settings.steps,
        settings.early_stop,
        start=None if start is None else np.array(start),
        optimiser=settings.update_rule,
        alpha_changes=settings.alpha_changes,
        exact=exact,
        progress=lambda share: progress(0.3 + 0.7 * share),
    )
    diagnoses = tuple(Examination(data, exact, run, settings, safe_alpha).messages())
    return Results(settings, data, exact, solution.notes, run, safe_alpha, diagnoses)
