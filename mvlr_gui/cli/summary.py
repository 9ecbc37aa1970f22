"""What `mvlr-fit` reports: one dictionary, to which each of `PARTS` adds its keys."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from math import isfinite
from typing import Any, TypeAlias

from engine import InputError, Run
from engine.model import Model
from mvlr_gui.cli.checking import check_summary
from mvlr_gui.cli.judging import asked_for, exact_tests
from mvlr_gui.cli.options import DESCENT_OPTIONS
from mvlr_gui.files.predicting import predict_file, refuse_input
from mvlr_gui.files.reading import ReadOptions
from mvlr_gui.study.data.table import Table
from mvlr_gui.study.fit.analysis import Results, Solution
from mvlr_gui.study.fit.equation import Equation
from mvlr_gui.study.model.errors import own_errors
from mvlr_gui.study.model.prediction import Predictor

Summary: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Fit:
    """What was asked for, and what was found."""

    arguments: Namespace
    found: Solution
    notes: list[str]
    """A part may add to these."""

    @property
    def run(self) -> Run | None:
        return self.found.run if isinstance(self.found, Results) else None

    @property
    def model(self) -> Model | None:
        """The chosen solver's. None after divergence."""
        return self.run.model if self.run else self.found.exact.model

    @property
    def is_settled(self) -> bool:
        """Whether the weights are the exact solution's, to which standard errors and tests belong."""
        return not self.run or self.run.status == "converged"


def columns_summary(table: Table) -> Summary:
    columns = [{"name": column.name, "kind": column.kind} for column in table.columns]
    return {"rows": table.row_count, "columns": columns}


def fit_summary(fit: Fit) -> Summary:
    return {key: value for part in PARTS for key, value in part(fit).items()}


def _outcome(fit: Fit) -> Summary:
    found, run = fit.found, fit.run
    fit.notes.extend(note.text for note in (found.messages if isinstance(found, Results) else found.notes))
    if not run and "check" not in fit.arguments and DESCENT_OPTIONS & vars(fit.arguments).keys():
        fit.notes.append("The options for descent have no effect without --solver descent.")
    return {
        "target": found.settings.target,
        "rows_used": len(found.data.training),
        "status": run.status if run else "solved",
        "steps": run.steps if run else 0,
        "alpha": run.alpha if run else None,
        "cost": float(run.costs[-1]) if run else found.exact.cost,
    }


def _weights(fit: Fit) -> Summary:
    found, exact, model = fit.found, fit.found.exact, fit.model
    if not model:
        return dict.fromkeys(["equation", "coefficients", "theta", "rmse", "r_squared"])
    errors = [error if fit.is_settled and isfinite(error) else None for error in exact.std_errors.tolist()]
    rows = zip(found.data.parameter_names, model.parameters.tolist(), errors, strict=True)
    rmse, r_squared = (
        found.scores_at(found.run.steps) if isinstance(found, Results) else (exact.rmse, exact.r_squared)
    )
    return {
        "equation": Equation.of(found, model).text,
        "coefficients": [{"term": term, "value": value, "std_error": se} for term, value, se in rows],
        "theta": model.theta.tolist(),
        "rmse": rmse,
        "r_squared": r_squared,
    }


def _judgement(fit: Fit) -> Summary:
    return exact_tests(fit.found, fit.is_settled) | asked_for(fit.found, fit.arguments, fit.notes)


def _validation(fit: Fit) -> Summary:
    settings, summary = fit.found.settings, Summary()
    own = own_errors(fit.found, settings.folds)
    if settings.folds:
        summary["cv_rmse"] = own.cross_validated_as_fitted
    if settings.holdout:
        summary["holdout_rmse"] = fit.found.data.held_out.rmse(fit.model) if fit.model else None
    if fit.found.data.outcome.transform and not fit.run:
        errors = {"rmse": own.training, "holdout_rmse": own.held_out, "cv_rmse": own.cross_validated}
        known = {key: each if isfinite(each) else None for key, each in errors.items() if each is not None}
        summary["own_units"] = {"column": own.name, **known}
    return summary


def _prediction(fit: Fit) -> Summary:
    if fit.arguments.predict is None:
        return {}
    row = fit.found.data.encoding.typed_row(fit.arguments.predict)
    prediction = float(fit.found.data.outcome.restore(fit.model.predict(row))[0]) if fit.model else None
    if prediction is not None and not isfinite(prediction):
        raise InputError("The prediction for these values is too large to hold as a number.")
    return {"prediction": prediction}


def _fitted(fit: Fit) -> Summary:
    if not fit.arguments.fitted:
        return {}
    return {"fitted": fit.model.predict(fit.found.data.training.X).tolist() if fit.model else None}


def _predicted_file(fit: Fit) -> Summary:
    if "predict_file" not in (arguments := fit.arguments):
        return {}
    refuse_input(arguments.output, arguments.file, arguments.predict_file)
    if not fit.model:
        raise InputError("Descent diverged, so there is no model to predict the file with.")
    # The other reading options describe the layout of the fitted file.
    options = ReadOptions(decimal=vars(arguments).get("decimal"), day_first=vars(arguments).get("day_first"))
    predictor = Predictor(fit.found, {}, fit.model if fit.run else None)
    result = predict_file(predictor, arguments.predict_file, options)
    fit.notes.append(result.save(arguments.output, vars(arguments).get("keep")))
    return {"predicted_file": {"rows": result.written.row_count, "blank": result.blank_rows}}


def _check(fit: Fit) -> Summary:
    return {"check": check_summary(fit.arguments, fit.found)} if "check" in fit.arguments else {}


PARTS: tuple[Callable[[Fit], Summary], ...] = (
    _outcome,
    _weights,
    _judgement,
    _validation,
    _prediction,
    _fitted,
    _predicted_file,
    _check,
)
