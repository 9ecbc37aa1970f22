"""The figures in a lesson's words. {steps}, {weight 2} and {cost of pin 1} are filled from the results."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf

import numpy as np

from engine.errors import InputError
from engine.progress import Progress
from engine.types import Array
from mvlr_gui.study.descent.comparison import ComparedRun
from mvlr_gui.study.descent.ranges import Ranges
from mvlr_gui.study.fit.analysis import Results, analyse
from mvlr_gui.study.fit.equation import AT_A_GLANCE, Equation
from mvlr_gui.study.fit.folds import validation_error
from mvlr_gui.study.lessons.lesson import LessonStep
from mvlr_gui.study.model.prediction import Prediction, Predictor
from mvlr_gui.study.model.tuning import USUAL_FOLDS, tune_degree
from mvlr_gui.study.project.project import Project
from mvlr_gui.study.text.notation import NOTATIONS, Notation
from mvlr_gui.study.text.numbers import format_number, format_roughly

PLACEHOLDER = re.compile(r"\{([A-Za-z]+(?: [A-Za-z]+){0,3}?)((?: [0-9]{1,8}){0,2})(?: of pin ([0-9]))?\}")
UNKNOWN = "–"
ROUNDING = 1e-9  # J moves by less than this share through rounding alone.


@dataclass(frozen=True, eq=False)
class _Facts:
    """Rows and features count from 1, and parameter 0 is the intercept, as on the blackboard."""

    results: Results
    project: Project
    progress: Progress

    def parameter(self, values: Array, j: int) -> float:
        return _counted(values, j + self.results.problem.intercept)

    def reached(self, j: int) -> float | None:
        model = self.results.run.model
        return self.parameter(model.parameters, j) if model else None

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
        return (
            "endlessly many" if entry.steps_needed == inf else f"about {format_roughly(entry.steps_needed)}"
        )

    @property
    def validation_error(self) -> float:
        problem, settings = self.results.problem, self.results.settings
        folds = settings.folds or min(USUAL_FOLDS, problem.m)
        return validation_error(self.results.data, problem, folds, settings.seed, self.progress)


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


_Find = Callable[[_Facts], float | str | None]


def _one(meaning: str, find: _Find, digits: int = 4) -> Placeholder:
    return Placeholder(meaning, find, 0, digits)


def _each(meaning: str, find: Callable[[_Facts, int], float | None], digits: int = 4) -> Placeholder:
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
        "steps needed": _one("Steps to converge, forecast if need be", lambda f: f.steps_needed),
        "cost": _one("J at the end", lambda f: float(f.results.run.costs[-1])),
        "cost at": _each("J at step k", lambda f, k: float(f.results.run.costs[k])),
        "rises": _one("Steps at which J rose", lambda f: f.rises, 12),
        "slope": _each(
            "∂J/∂θⱼ at the start",
            lambda f, j: f.parameter(f.results.problem.gradient(f.results.run.thetas[0]), j),
        ),
        "first step": _each("θⱼ after one step", lambda f, j: f.parameter(f.results.run.thetas[1], j)),
        "reached": _each("Weight j where descent ended", _Facts.reached),
        "smooth limit": _one("α where zigzags begin", lambda f: f.results.problem.spectrum.smooth_limit, 3),
        "stable limit": _one(
            "α where divergence begins", lambda f: f.results.problem.spectrum.stable_limit, 3
        ),
        "valley": _one(
            "How many times as long as wide J’s valley is",
            lambda f: format_roughly(f.results.exact.curvature_ratio**0.5),
        ),
    },
    "Exact solution": {
        "equation": _one(
            "The fitted model", lambda f: Equation.of(f.results, f.results.exact.model, AT_A_GLANCE).text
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


def placeholder(name: str, pin: int = 0) -> str:
    """As the editor inserts it, with 1 for each number that it takes."""
    of_pin = f" of pin {pin}" if pin else ""
    return f"{{{name}{' 1' * FIGURES[name].numbers}{of_pin}}}"


def _is_figure(match: re.Match[str]) -> bool:
    return match[1] in FIGURES and FIGURES[match[1]].numbers == len(match[2].split())


def placeholders_in(step: LessonStep) -> list[re.Match[str]]:
    words = "\n".join([step.title, step.text, step.question, step.answer])
    return [match for match in PLACEHOLDER.finditer(words) if _is_figure(match)]


def work_out(step: LessonStep, reuse: Sequence[Results], progress: Progress) -> dict[str, str]:
    """The text for each placeholder. One that has no value, such as that of a missing pin, is a dash."""
    project, found = step.project, {}
    runs = {0: (project.table, project.settings)} | {
        pin.number: (pin.table, pin.settings) for pin in project.pins
    }
    facts: dict[int, _Facts] = {}
    for match in placeholders_in(step):
        figure, pin = FIGURES[match[1]], int(match[3] or 0)
        try:
            if pin not in facts:
                known = [*reuse, *(each.results for each in facts.values())]
                facts[pin] = _Facts(analyse(*runs[pin], known, progress), project, progress)
            value = figure.find(facts[pin], *map(int, match[2].split()))
        except (InputError, LookupError):
            value = UNKNOWN
        found[match[0]] = value if isinstance(value, str) else format_number(value, figure.digits)
    return found


def filled(text: str, figures: Mapping[str, str] | None, notation: Notation) -> str:
    """Other braces stay as they are. `figures` is None while they are being worked out."""

    def fill(match: re.Match[str]) -> str:
        if not _is_figure(match):
            return match[0]
        return "…" if figures is None else figures.get(match[0], UNKNOWN)

    # Reworded first, since a figure can hold the user's column names.
    return PLACEHOLDER.sub(fill, notation.reword(text.replace("θᵀx", notation.model)))
