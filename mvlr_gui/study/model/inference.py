"""The coefficient table, each weight's meaning and the figures of the fit, all as text."""

from collections import Counter
from dataclasses import dataclass
from math import isnan

import numpy as np

from engine import Exact, infer, prediction_errors
from engine.errors import InputError
from engine.progress import Progress, no_progress
from engine.statistics import Inference
from engine.types import Array
from mvlr_gui.study.fit.analysis import Solution
from mvlr_gui.study.fit.folds import validation_error
from mvlr_gui.study.model.slopes import average_slopes
from mvlr_gui.study.text.notation import Notation, display_name
from mvlr_gui.study.text.numbers import format_number, quoted

SMALLEST_P = 1e-300

NO_TESTS = {
    "ridge": "ridge pulls the weights towards zero on purpose, and the usual formulas do not allow for that",
    "no_spare_rows": "the fit passes through every row, so no rows are left to measure the noise with",
    "large_and_singular": "the data cannot tell so many terms apart",
    "perfect_fit": "the fit is perfect to within rounding, so there is no noise to measure",
}
"""By the engine's name for the obstacle."""

COLUMN_TIPS = {
    "Term": "The parameter, and what it multiplies.",
    "Weight": "The exact solution, in the columns’ own units.",
    "Std. error": "How much the weight would vary from sample to sample: s·√((XᵀX)⁻¹ⱼⱼ).",
    "t": "The weight over its standard error.",
    "p": "The chance of a t this far from zero, if the true weight were zero.",
    "95% from": "The low end of the 95% confidence interval.",
    "95% to": "The high end of the 95% confidence interval.",
    "VIF": "1/(1 − R²) of this term on the others. Above 10, they nearly repeat it.",
}


def format_p(p: float | None) -> str:
    return "< 10⁻³⁰⁰" if p is not None and p < SMALLEST_P else format_number(p, 3)


@dataclass(frozen=True, eq=False)
class Coefficients:
    """A row for each parameter, in the order of θ."""

    solution: Solution
    tests: Inference
    columns: dict[str, Array]
    """By heading. A column that holds for no term is left out."""
    omission: str
    """What is left out and why, or nothing."""
    terms_using: Counter[str]
    """How many terms each raw column enters."""
    slopes: dict[str, float]
    """The average effect of each column of numbers that enters several."""

    @staticmethod
    def of(solution: Solution, progress: Progress = no_progress) -> "Coefficients":
        found, exact = infer(solution.exact), solution.exact
        columns = {"Weight": exact.model.parameters}
        if not found.obstacle:
            columns |= {"Std. error": found.std_errors, "t": found.t, "p": found.p}
            columns |= {"95% from": found.low, "95% to": found.high}
        if not np.isnan(found.vif).all():
            columns["VIF"] = found.vif
        if found.obstacle:
            omission = f"Standard errors, tests and intervals are left out: {NO_TESTS[found.obstacle]}."
        else:
            omission = _untested(exact, solution.data.parameter_names)
        terms = range(len(solution.data.term_names))
        using = Counter(name for term in terms for name in _columns_of(solution, term))
        levels = solution.data.encoding.levels
        shared = [name for name, count in using.items() if count > 1 and name not in levels]
        return Coefficients(
            solution, found, columns, omission, using, average_slopes(solution, shared, progress)
        )

    def __len__(self) -> int:
        return self.solution.problem.size

    @property
    def headers(self) -> list[str]:
        return ["Term", *self.columns]

    def row(self, place: int, notation: Notation) -> list[str]:
        texts = [
            (format_p if heading == "p" else format_number)(float(values[place]))
            for heading, values in self.columns.items()
        ]
        return [self.solution.label(place, notation), *texts]

    def meaning(self, place: int) -> str:
        """What this parameter says about the target, in the user's own columns."""
        data, exact = self.solution.data, self.solution.exact
        weight, term = float(exact.model.parameters[place]), place - exact.problem.intercept
        name, target = display_name(data.parameter_names[place]), f"the predicted {data.target.name}"
        if exact.redundant[place]:
            return f"The data cannot tell “{name}” from other terms, so its weight means nothing by itself."
        if term < 0:
            baselines = " and every category is at its baseline" if data.encoding.levels else ""
            return f"Where every term is 0{baselines}, {target} is {format_number(weight)}."
        if exact.problem.constant[term]:
            return f"“{name}” never varies, so it gets no weight."
        rest = ", with the rest held equal" if len(self.terms_using) > 1 else ""
        formula, level = data.encoding.sources[data.reduction.basis.terms.table[term][0][0]]
        column = data.table.column(formula.columns[0])
        if level is not None:
            where = f"Where {column.name} is “{column.levels[level]}”"
            if (baseline := data.encoding.baseline(column.name)) is None:
                others = " and every other term is 0" if len(self.terms_using) > 1 else ""
                return f"{where}{others}, {target} is {format_number(weight)}."
            return (
                f"{where}, {target} is {format_number(abs(weight))} {'lower' if weight < 0 else 'higher'} "
                f"than where it is “{column.levels[baseline]}”{rest}."
            )
        if shared := [each for each in _columns_of(self.solution, term) if each in self.slopes]:
            text = f"This weight says little alone, since other terms also use {quoted(shared)}."
            effects = [
                self._change(each, self.slopes[each]) for each in shared if not isnan(self.slopes[each])
            ]
            return (
                f"On average over the rows, one more {', and one more '.join(effects)}{rest}. {text}"
                if effects
                else text
            )
        return f"One more {self._change(data.term_names[term], weight)}{rest}."

    def _change(self, name: str, slope: float) -> str:
        data = self.solution.data
        is_date = name in data.table.by_name and data.table.column(name).kind == "date"
        return (
            f"{'day' if is_date else 'unit'} of {display_name(name)} {'lowers' if slope < 0 else 'raises'} "
            f"the predicted {data.target.name} by {format_number(abs(slope))}"
        )


def _columns_of(solution: Solution, term: int) -> list[str]:
    data = solution.data
    formulas = [data.encoding.sources[place][0] for place, _ in data.reduction.basis.terms.table[term]]
    return list(dict.fromkeys(name for formula in formulas for name in formula.columns))


def _untested(exact: Exact, names: list[str]) -> str:
    untested = [name for name, error in zip(names, exact.std_errors.tolist(), strict=True) if isnan(error)]
    cause = "the data does not pin down the weight of a constant or redundant term"
    return f"Tests are left out for {quoted(untested)}: {cause}." if untested else ""


@dataclass(frozen=True)
class FitStatistic:
    name: str
    text: str
    meaning: str


def fit_figures(solution: Solution, progress: Progress = no_progress) -> list[FitStatistic]:
    """The figures that hold for this fit. This reads the rows, and cross-validates if folds are set."""
    data, exact, settings, found = solution.data, solution.exact, solution.settings, infer(solution.exact)
    figures = [
        FitStatistic("Rows fitted", f"{len(data.training):,}", "m, the number of rows that the fit saw.")
    ]

    def add(name: str, value: float | None, meaning: str) -> None:
        if value is not None:
            figures.append(FitStatistic(name, format_number(value), meaning))

    if settings.intercept:
        add("R²", exact.r_squared, "The share of the target’s variance explained: 1 − Σe²/Σ(y − ȳ)².")
    else:
        add("R² (uncentred)", exact.r_squared, "Without an intercept it is taken about zero: 1 − Σe²/Σy².")
    add("Adjusted R²", found.adjusted_r_squared, "R², less what so many terms would explain by chance.")
    if found.f is not None:
        degrees = f"{exact.rank - settings.intercept:,} and {found.freedom:,} degrees of freedom"
        add("F", found.f, f"Explained over unexplained variance, on {degrees}.")
        meaning = "The chance of so large an F, if no term mattered."
        figures.append(FitStatistic("p of F", format_p(found.f_p), meaning))
    add("RMSE", exact.rmse, "The root of the mean squared error, √(Σe²/m), in the target’s units.")
    mae = prediction_errors(exact.model, data.training.X, data.training.y).mae
    add("MAE", mae, "The mean absolute error, Σ|e|/m, in the target’s units.")
    if held := len(data.held_out):
        errors = prediction_errors(exact.model, data.held_out.X, data.held_out.y)
        add("Hold-out RMSE", errors.rmse, f"RMSE on the rows that the fit never saw: {held:,} of them.")
        add("Hold-out MAE", errors.mae, f"MAE on the rows that the fit never saw: {held:,} of them.")
    if settings.folds:
        name = f"{settings.folds:,}-fold RMSE"
        try:
            error = validation_error(data, exact.problem, settings.folds, settings.seed, progress)
        except InputError as fault:
            figures.append(FitStatistic(name, format_number(None), str(fault)))
        else:
            add(name, error, "Cross-validation: each row is predicted by a fit to the other folds.")
    return figures
