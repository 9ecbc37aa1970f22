"""Every figure that a lesson can quote or expect, and how it is found from the results."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import inf

import numpy as np

from engine.progress import Progress
from engine.slips import SLIPS
from engine.types import Array
from mvlr_gui.study.checking.gallery import example_of
from mvlr_gui.study.compare.dial import Dial, DialledRun
from mvlr_gui.study.descent.comparison import ComparedRun
from mvlr_gui.study.descent.ranges import Ranges
from mvlr_gui.study.descent.units import in_original_units
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.fit.equation import AT_A_GLANCE, Equation
from mvlr_gui.study.fit.folds import validation_error
from mvlr_gui.study.model.prediction import Prediction, Predictor
from mvlr_gui.study.model.tuning import USUAL_FOLDS, tune_degree
from mvlr_gui.study.project.project import Project
from mvlr_gui.study.text.notation import NOTATIONS
from mvlr_gui.study.text.numbers import format_roughly

ROUNDING = 1e-9  # J moves by less than this share through rounding alone.


@dataclass(frozen=True, eq=False)
class StepFacts:
    """Rows and features count from 1, and parameter 0 is the intercept, as on the blackboard."""

    results: Results
    project: Project
    progress: Progress

    def parameter(self, values: Array, j: int) -> float:
        return _counted(values, j + self.results.problem.intercept)

    def reached(self, j: int) -> float | None:
        model = self.results.run.model
        return self.parameter(model.parameters, j) if model else None

    def theta_at(self, step: int) -> Array:
        run = self.results.run
        if run.kept_steps[place := run.place_of(step)] != step:
            raise IndexError(step)
        return np.asarray(run.thetas[place])

    @property
    def valley(self) -> float:
        return float(self.results.exact.curvature_ratio**0.5)

    def row(self, i: int) -> Array:
        """Its features, then its target."""
        rows = self.results.data.training
        place = rows.places_of(np.array([i - 1]))[0]
        return np.append(rows.X[place], rows.y[place])

    @property
    def ranges(self) -> Ranges:
        return Ranges(self.results.problem)

    @cached_property
    def prediction(self) -> Prediction:
        predictor = Predictor(self.results, dict(self.project.typed_weights))
        return Prediction.of(predictor, dict(self.project.inputs), self.progress)

    @property
    def rises(self) -> int:
        costs = self.results.run.costs
        return int(np.count_nonzero(costs[1:] > costs[:-1] * (1 + ROUNDING)))

    @property
    def steps_needed(self) -> str:
        entry = ComparedRun.of(self.results)
        if entry.steps_needed is None or self.results.run.status == "converged":
            return entry.steps_text
        return _forecast_text(entry.steps_needed)

    @cached_property
    def dial(self) -> Dial:
        return Dial.of(self.results, self.project.view.dial_terms)

    @cached_property
    def dialled(self) -> DialledRun:
        return self.dial.at(self.project.view.dial)

    @property
    def dial_steps_text(self) -> str:
        steps = self.dialled.steps_needed
        return f"{steps:,.0f}" if self.dialled.run.status == "converged" else _forecast_text(steps)

    @cached_property
    def slipped(self) -> Array:
        """θ and then J at each step of the gallery's run."""
        if (slip := self.project.view.slip) not in SLIPS:
            raise KeyError(slip)
        culprit = example_of(self.results, slip, self.progress).verdict.culprit
        assert culprit
        return culprit.values

    @property
    def validation_error(self) -> float:
        problem, settings = self.results.problem, self.results.settings
        folds = settings.folds or min(USUAL_FOLDS, problem.m)
        return validation_error(self.results.data, problem, folds, settings.seed, self.progress)


def _forecast_text(steps: float) -> str:
    return "endlessly many" if steps == inf else f"about {format_roughly(steps)}"


def _counted(values: Array, number: int) -> float:
    if number < 1:
        raise IndexError(number)
    return float(values[number - 1])


@dataclass(frozen=True)
class Placeholder:
    meaning: str
    find: Callable[..., float | str | None]
    numbers: int = 0
    """How many follow its name: {weight 2} has one."""
    digits: int = 4
    say: Callable[[StepFacts], str] | None = None
    """Its words, where the bare number would claim too much."""


_Find = Callable[[StepFacts], float | str | None]


def _one(meaning: str, find: _Find, digits: int = 4) -> Placeholder:
    return Placeholder(meaning, find, 0, digits)


def _each(meaning: str, find: Callable[[StepFacts, int], float | None], digits: int = 4) -> Placeholder:
    return Placeholder(meaning, find, 1, digits)


GROUPS: dict[str, dict[str, Placeholder]] = {
    "Data": {
        "m": _one("Rows fitted", lambda f: f.results.problem.m, 12),
        "n": _one("Features, powers included", lambda f: len(f.results.data.term_names)),
        "parameters": _one("Parameters", lambda f: f.results.problem.size),
        "x": Placeholder("Row i, feature j", lambda f, i, j: _counted(f.row(i)[:-1], j), 2, 6),
        "y": _each("The target in row i", lambda f, i: float(f.row(i)[-1]), 6),
        "low": _each("Feature j at its least", lambda f, j: _counted(f.ranges.before[:, 0], j)),
        "high": _each("Feature j at its greatest", lambda f, j: _counted(f.ranges.before[:, 1], j)),
        "scaled low": _each("Its least, scaled", lambda f, j: _counted(f.ranges.after[:, 0], j), 3),
        "scaled high": _each("Its greatest, scaled", lambda f, j: _counted(f.ranges.after[:, 1], j), 3),
        "offset": _each("What scaling subtracts", lambda f, j: _counted(f.results.problem.scaling.offset, j)),
        "divisor": _each(
            "What scaling divides by", lambda f, j: _counted(f.results.problem.scaling.divisor, j)
        ),
    },
    "Settings": {
        "alpha": _one("The learning rate α", lambda f: f.results.run.alpha),
        "beta": _one("Momentum’s β", lambda f: f.results.settings.beta),
        "batch size": _one("Rows a step", lambda f: f.results.settings.batch_size or f.results.problem.m, 12),
        "degree": _one("The degree", lambda f: f.results.settings.degree),
        "ridge": _one("Ridge λ", lambda f: f.results.settings.ridge),
        "notations": _one(
            "The model in both notations",
            lambda f: " or ".join(f"{each.hypothesis}(x) = {each.model}" for each in NOTATIONS.values()),
        ),
    },
    "Descent": {
        "steps": _one("Steps taken", lambda f: f.results.run.steps, 12),
        "steps needed": Placeholder(
            "Steps to converge, forecast if need be",
            lambda f: ComparedRun.of(f.results).steps_needed,
            say=lambda f: f.steps_needed,
        ),
        "converged": _one("1 if it converged, or else 0", lambda f: int(f.results.run.status == "converged")),
        "diverged": _one("1 if it diverged, or else 0", lambda f: int(f.results.run.status == "diverged")),
        "cost": _one("J at the end", lambda f: float(f.results.run.costs[-1])),
        "cost at": _each("J at step k", lambda f, k: float(f.results.run.costs[k])),
        "rises": _one("Steps at which J rose", lambda f: f.rises, 12),
        "slope": _each(
            "∂J/∂θⱼ at the start",
            lambda f, j: f.parameter(f.results.problem.gradient(f.results.run.thetas[0]), j),
        ),
        "first step": _each("θⱼ after one step", lambda f, j: f.parameter(f.results.run.thetas[1], j)),
        "theta at step": Placeholder(
            "θⱼ at step k, in scaled units", lambda f, j, k: f.parameter(f.theta_at(k), j), 2
        ),
        "weight at step": Placeholder(
            "Weight j at step k, in original units",
            lambda f, j, k: f.parameter(in_original_units(f.results.problem, f.theta_at(k)), j),
            2,
        ),
        "reached": _each("Weight j where descent ended", StepFacts.reached),
        "smooth limit": _one("α where zigzags begin", lambda f: f.results.problem.spectrum.smooth_limit, 3),
        "stable limit": _one(
            "α where divergence begins", lambda f: f.results.problem.spectrum.stable_limit, 3
        ),
        "valley": Placeholder(
            "How many times as long as wide J’s valley is",
            lambda f: f.valley,
            say=lambda f: format_roughly(f.valley),
        ),
    },
    "Compare tab": {
        "dial width": _one("How many times as wide the dial is set", lambda f: f.dialled.times, 3),
        "dial steps": Placeholder(
            "Steps needed at that width", lambda f: f.dialled.steps_needed, say=lambda f: f.dial_steps_text
        ),
        "dial steps when equal": _one(
            "Steps needed at equal widths", lambda f: f.dial.equal.steps_needed, 12
        ),
        "slipped theta at step": Placeholder(
            "θⱼ at step k, with My run’s slip", lambda f, j, k: f.parameter(f.slipped[k, :-1], j), 2
        ),
        "slipped cost at": _each("J at step k, with that slip", lambda f, k: float(f.slipped[k, -1])),
    },
    "Exact solution": {
        "equation": _one(
            "The fitted model", lambda f: Equation.of(f.results, f.results.exact.model, AT_A_GLANCE).text
        ),
        "sum with y": _each(
            "Entry j of Xᵀy, in scaled units",
            lambda f, j: -f.results.problem.m * f.parameter(f.results.problem.gradient_at_zero, j),
        ),
        "weight": _each(
            "Weight j, in original units", lambda f, j: f.parameter(f.results.exact.model.parameters, j)
        ),
        "theta": _each("θⱼ, in scaled units", lambda f, j: f.parameter(f.results.exact.theta, j)),
        "least cost": _one("The minimum of J", lambda f: f.results.exact.cost),
        "error": _one("RMSE on the fitted rows", lambda f: f.results.exact.rmse),
        "unseen error": _one("Cross-validated RMSE", lambda f: f.validation_error),
        "R squared": _one("R²", lambda f: f.results.exact.r_squared, 3),
        "best degree": _one(
            "The degree that validates best", lambda f: tune_degree(f.results, f.progress).curve.best
        ),
        "rank": _one("The rank of XᵀX", lambda f: f.results.exact.rank),
    },
    "Prediction": {
        "prediction": _one("The answer on the Predict page", lambda f: f.prediction.answer, 6),
        "input": _each("The value of term j", lambda f, j: f.parameter(f.prediction.terms, j), 6),
        "used weight": _each(
            "Its weight, typed or fitted", lambda f, j: f.parameter(f.prediction.predictor.weights, j), 6
        ),
    },
}
FIGURES = {name: figure for group in GROUPS.values() for name, figure in group.items()}
