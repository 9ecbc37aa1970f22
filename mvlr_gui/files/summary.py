"""What `mvlr-fit` reports: one dictionary, which is also written out for people."""

from collections.abc import Sequence
from math import isfinite
from typing import Any

from engine import InputError, cross_validate
from mvlr_gui.study.fit.analysis import Results, Solution
from mvlr_gui.study.project.project import Project
from mvlr_gui.study.text.numbers import counted, format_number


def columns_summary(project: Project) -> dict[str, Any]:
    columns = [{"name": column.name, "kind": column.kind} for column in project.table.columns]
    return {"rows": project.table.row_count, "columns": columns, "notes": list(project.reading_notes)}


def fit_summary(
    project: Project, found: Solution, predict: Sequence[str] | None, fitted: bool
) -> dict[str, Any]:
    data, exact, settings = found.data, found.exact, found.settings
    run = found.run if isinstance(found, Results) else None
    model = run.model if run else exact.model
    summary = columns_summary(project)
    summary["notes"] += [
        message.text for message in (found.messages if isinstance(found, Results) else found.notes)
    ]
    summary |= {
        "target": settings.target,
        "rows_used": len(data.training),
        "status": run.status if run else "solved",
        "steps": run.steps if run else 0,
        "alpha": run.alpha if run else None,
        "cost": float(run.costs[-1]) if run else exact.cost,
        **dict.fromkeys(["equation", "coefficients", "theta", "rmse", "r_squared"]),
    }
    if model:
        # Standard errors belong to the exact solution, which an unfinished descent is not.
        settled = not run or run.status == "converged"
        errors = [error if settled and isfinite(error) else None for error in exact.std_errors.tolist()]
        rows = zip(data.parameter_names, model.parameters.tolist(), errors, strict=True)
        summary["equation"] = found.equation(model.parameters, digits=6)
        summary["coefficients"] = [
            {"term": term, "value": value, "std_error": se} for term, value, se in rows
        ]
        summary["theta"] = model.theta.tolist()
        summary["rmse"], summary["r_squared"] = (
            found.scores_at(found.run.steps) if isinstance(found, Results) else (exact.rmse, exact.r_squared)
        )
    if settings.folds:
        summary["cv_rmse"] = cross_validate(found.problem, settings.folds, settings.seed)
    if settings.holdout:
        summary["holdout_rmse"] = data.held_out.rmse(model) if model else None
    if predict is not None:
        row = data.encoding.typed_row(predict)
        summary["prediction"] = float(model.predict(row)[0]) if model else None
        if model and not isfinite(summary["prediction"]):
            raise InputError("The prediction for these values is too large to hold as a number.")
    if fitted:
        summary["fitted"] = model.predict(data.training.X).tolist() if model else None
    return summary


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows
    ]


_FIGURES = {
    "cost": "Cost J",
    "rmse": "RMSE",
    "r_squared": "R²",
    "cv_rmse": "Cross-validated RMSE",
    "holdout_rmse": "Hold-out RMSE",
    "prediction": "Prediction",
}


def summary_text(summary: dict[str, Any]) -> str:
    if "status" not in summary:
        columns = _aligned([(column["name"], column["kind"]) for column in summary["columns"]])
        return "\n".join([counted(summary["rows"], "row"), *columns])
    how = "Solved by the normal equation"
    if summary["status"] != "solved":
        ending = {"step_limit": "stopped at the step limit"}.get(summary["status"], summary["status"])
        how = f"Descent {ending} after {counted(summary['steps'], 'step')} with α = {summary['alpha']:g}"
    lines = [f"{how}, on {summary['rows_used']:,} of {counted(summary['rows'], 'row')}.", ""]
    if summary["coefficients"]:
        rows = [
            (row["term"], *(format_number(value, 8) for value in (row["value"], row["std_error"], theta)))
            for row, theta in zip(summary["coefficients"], summary["theta"], strict=True)
        ]
        table = _aligned([("term", "coefficient", "std. error", "θ (scaled)"), *rows])
        lines += [summary["equation"], "", *table, ""]
    lines += _aligned(
        [(name, format_number(summary[key], 8)) for key, name in _FIGURES.items() if key in summary]
    )
    if summary.get("fitted"):
        lines += ["", "Fitted values", *map(repr, summary["fitted"])]
    return "\n".join(lines)
