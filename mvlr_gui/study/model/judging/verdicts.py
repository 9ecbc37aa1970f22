"""What the residuals say in plain words, each with the usual cure to try."""

from functools import partial

import numpy as np

from engine.judging.patterns import LEAST_FREEDOM, Bend, find_bend, find_swaying_row, find_widening
from engine.statistics import Influence, obstacle_to_tests
from engine.terms import MAX_DEGREE
from mvlr_gui.study.data.edits import with_rows_switched
from mvlr_gui.study.data.parsing import as_operand
from mvlr_gui.study.data.table import Table
from mvlr_gui.study.fit.analysis import Solution
from mvlr_gui.study.model.inference import NO_TESTS
from mvlr_gui.study.project.fixes import TableFix
from mvlr_gui.study.text.messages import Fix, Message
from mvlr_gui.study.text.notation import display_name
from mvlr_gui.study.text.numbers import format_number

MOST_CROSSED = 10  # Features. More would have too many cross terms to offer.
LARGE_COOK = 1


def verdicts(solution: Solution, found: Influence) -> list[Message]:
    """On curvature, spread and influence, in that order; or one message that says why there are none."""
    exact = solution.exact
    if obstacle := obstacle_to_tests(exact):
        return [Message("not_judged", "info", f"The residuals are not judged: {NO_TESTS[obstacle]}.")]
    if exact.problem.m - exact.rank < LEAST_FREEDOM:
        return [Message("not_judged", "info", "There are too few rows to tell a pattern from chance.")]
    return [verdict(solution, found) for verdict in (_curvature, _spread, _influence)]


def _curvature(solution: Solution, found: Influence) -> Message:
    encoding, degree = solution.data.encoding, solution.settings.degree
    plain = {formula.text for formula in encoding.formulas if formula.is_column}
    # Beside x, the powers of x^2 or log(x) would only be clumsier ways to bend along x.
    columns = [
        place
        for place, (formula, _) in enumerate(encoding.sources)
        if formula.takes_powers and (formula.is_column or not plain.issuperset(formula.columns))
    ]
    if not (bend := find_bend(solution.exact, found, columns, degree)):
        return Message("curvature", "good", "No clear curve is left in the residuals.")
    along = "the fitted values" if bend.column is None else display_name(encoding.names[bend.column])
    text = f"The residuals curve along {along}. That is {bend.share:.0%} of the squared error."
    return Message("curvature", "warning", text, _straightened(solution, bend))


def _straightened(solution: Solution, bend: Bend) -> Fix | None:
    settings, encoding = solution.settings, solution.data.encoding
    if bend.column is None:
        if bend.is_upward and (squeezed := _squeezed_target(solution)):
            return squeezed
        can_cross = (
            not settings.interactions and 1 < len(encoding.sources) - len(encoding.indicators) <= MOST_CROSSED
        )
        return Fix("Try cross terms", {"interactions": True}) if can_cross else None
    formula = encoding.sources[bend.column].formula
    # Powers of a date, unlike the degree's, would not be centred.
    if (
        settings.degree > 1
        or settings.interactions
        or any(encoding.by_name[n].kind == "date" for n in formula.columns)
    ):
        return Fix(f"Try degree {bend.power}", {"degree": bend.power}) if bend.power <= MAX_DEGREE else None
    base = as_operand(formula.text) if formula.is_column else f"({formula.text})"
    powers = [f"{base}^{power}" for power in range(2, bend.power + 1)]
    features = tuple(dict.fromkeys((*settings.features, *powers)))
    return Fix(f"Try adding {display_name(powers[-1])}", {"features": features})


def _squeezed_target(solution: Solution) -> Fix | None:
    """The logarithm, or with zeros the root."""
    data = solution.data
    lowest = min(rows.y.min(initial=np.inf) for rows in (data.training, data.held_out))
    if not data.outcome.formula.is_column or data.target.kind != "number" or lowest < 0:
        return None
    target = f"{'log' if lowest else 'sqrt'}({as_operand(data.target.name)})"
    return Fix(f"Try {display_name(target)}", {"target": target})


def _spread(solution: Solution, found: Influence) -> Message:
    if not (widening := find_widening(found)):
        return Message("spread", "good", "The spread does not clearly change with the fitted value.")
    grows = widening.ratio > 1
    times = format_number(widening.ratio, 2)
    text = (
        f"The spread {'grows' if grows else 'shrinks'}: it is {times} times as wide at high fitted values "
        "as at low, so the intervals mislead."
    )
    return Message("spread", "warning", text, _squeezed_target(solution) if grows else None)


def _influence(solution: Solution, found: Influence) -> Message:
    positions, distances = solution.data.training.positions, np.nan_to_num(found.cooks_distance)
    swaying = find_swaying_row(solution.exact, found)
    place = int(distances.argmax()) if swaying is None else swaying
    row, cook = int(positions[place]), format_number(float(distances[place]), 2)
    if swaying is None and distances[place] < LARGE_COOK:
        return Message("influence", "good", f"No stray row sways the fit: Cook’s distance is at most {cook}.")
    if swaying is None:
        text = f"Row {row + 1} weighs heavily (Cook’s distance {cook}), but may well fit the rest."
    else:
        text = f"Row {row + 1} sways the fit (Cook’s distance {cook}) and is at odds with the rest. Check it."
    fix = TableFix(f"Try without row {row + 1}", {}, partial(_without, row, solution.data.table.row_count))
    return Message("influence", "info" if swaying is None else "warning", text, fix)


def _without(row: int, row_count: int, table: Table) -> Table:
    """If rows have come or gone since, the number means another row."""
    return with_rows_switched(table, np.array([row]), on=False) if table.row_count == row_count else table
