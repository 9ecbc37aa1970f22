"""The parts of the summary that judge the exact solution, whichever solver was chosen."""

from argparse import Namespace
from math import isfinite
from typing import Any

from engine import infer, influence
from engine.judging.nested import FTest
from engine.types import Array
from mvlr_gui.study.fit.analysis import Solution
from mvlr_gui.study.model.judging.feature_tests import FeatureTests
from mvlr_gui.study.model.judging.rivals import against_smaller
from mvlr_gui.study.model.judging.selection import SelectionPath
from mvlr_gui.study.model.judging.verdicts import verdicts


def _test(test: FTest | None) -> dict[str, Any]:
    return {"f": test and test.f, "p": test and test.p}


def _numbers(values: Array) -> list[float | None]:
    return [value if isfinite(value) else None for value in values.tolist()]


def exact_tests(found: Solution, is_settled: bool) -> dict[str, Any]:
    """They belong to the exact solution, and would mislead beside the weights of an unfinished descent."""
    figures = infer(found.exact)
    summary = {
        "residual_std_error": figures.residual_std_error,
        "aic": figures.aic,
        "bic": figures.bic,
        "anova": [{"feature": name, **_test(test)} for name, test in FeatureTests.of(found).tests.items()],
    }
    return summary if is_settled else dict.fromkeys(summary)


def asked_for(found: Solution, arguments: Namespace, notes: list[str]) -> dict[str, Any]:
    summary: dict[str, Any] = {}
    if "against" in arguments:
        summary["comparison"] = _test(against_smaller(found, arguments.against))
    if "forward" in arguments:
        selection = SelectionPath.of(found, found.settings.features)
        notes.extend(note.text for note in selection.notes)
        errors, count = selection.path.validation[1:].tolist(), selection.path.simplest_near_best
        steps = zip(selection.features, errors, strict=True)
        summary["forward"] = [{"feature": name, "cv_rmse": error} for name, error in steps]
        summary["suggested"] = selection.features[:count]
    if "diagnose" in arguments:
        rows = influence(found.exact)
        summary["verdicts"] = [
            {"check": each.name, "level": each.level, "text": each.text, "cure": each.fix and each.fix.label}
            for each in verdicts(found, rows)
        ]
        if arguments.fitted:
            for key in ("leverage", "studentised", "cooks_distance"):
                summary[key] = _numbers(getattr(rows, key))
    return summary
