"""Settle what 1,234 and 01/02/2024 mean, on the evidence of their column and then of the whole file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from engine.errors import InputError
from engine.types import Array, Mask
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.cells.columns import Cells
from mvlr_gui.files.reading.cells.dates import month_first
from mvlr_gui.files.reading.options import Ambiguous, ReadOptions
from mvlr_gui.files.reading.wording import quoted

Answer = TypeVar("Answer")

SLIPS = 0.05
DECIMAL_PROOF = {forms.DECIMAL_POINT: ".", forms.DECIMAL_COMMA: ","}
DOUBTFUL_MARKS = {forms.EITHER_POINT: ".", forms.EITHER_COMMA: ","}
ORDER_PROOF = {forms.DAY_FIRST: True, forms.MONTH_FIRST: False}
MARK_CHOICES = (("Decimal point: 1,234.5", "."), ("Decimal comma: 1.234,5", ","))
ORDER_CHOICES = (("Day first: 31/01/2024", True), ("Month first: 01/31/2024", False))


def proven(columns: Sequence[Cells], proof: Mapping[int, Answer]) -> set[Answer]:
    """The answers that the cells bear out. A few slips among many do not count."""
    counts = {answer: sum(cells.counts.get(form, 0) for cells in columns) for form, answer in proof.items()}
    return {answer for answer, count in counts.items() if count > SLIPS * sum(counts.values())}


def only(answers: set[Answer]) -> Answer | None:
    return next(iter(answers)) if len(answers) == 1 else None


def example(cells: Cells, form: int) -> str:
    row = int(np.argmax(cells.forms == form))
    return f"{quoted(cells.texts(np.array([row]))[0])} in row {row + 1} of {quoted(cells.name)}"


def settle_decimal(columns: Sequence[Cells], options: ReadOptions, likely: Sequence[str]) -> ReadOptions:
    """Correct the doubtful numbers in place. Without evidence, the `likely` marks imply a decimal point."""
    if options.decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark must be a point or a comma, not “{options.decimal}”.")
    in_file = proven(columns, DECIMAL_PROOF)
    used = set()
    for cells in columns:
        own = proven([cells], DECIMAL_PROOF)
        used |= own
        for form in sorted(cells.counts.keys() & DOUBTFUL_MARKS.keys()):
            mark = DOUBTFUL_MARKS[form]
            assumed = "." if not in_file and mark in likely else None
            decimal = options.decimal or only(own or in_file) or assumed
            if decimal is None:
                raise Ambiguous(
                    f"In {example(cells, form)}, the {'point' if mark == '.' else 'comma'} may mark decimals "
                    "or thousands. Choose the decimal mark.",
                    "decimal",
                    MARK_CHOICES,
                )
            used.add(decimal)
            if decimal != mark:
                cells.values[cells.forms == form] = np.round(cells.values[cells.forms == form] * 1000)
    return replace(options, decimal=options.decimal or only(used))


def monthly(day_first: Array, swapped: Array) -> set[bool]:
    """The order that gives the first of each month for over a year, where the other gives only Januaries."""
    readings = {True: day_first.astype("datetime64[D]"), False: swapped.astype("datetime64[D]")}
    return {
        order
        for order, dates in readings.items()
        if (dates == dates.astype("datetime64[M]")).all() and len(np.unique(dates)) >= 12
    }


def dotted(cells: Cells, doubtful: Mask) -> set[bool]:
    """Wherever dates are written 01.02.2024, the day comes first."""
    return {True} if cells.texts(doubtful).str.contains(r"^[0-9]+\.").all() else set()


def settle_order(columns: Sequence[Cells], options: ReadOptions) -> ReadOptions:
    """Correct the doubtful dates in place."""
    in_file = proven(columns, ORDER_PROOF)
    used = set(in_file)
    for cells in columns:
        if forms.EITHER_ORDER not in cells.counts:
            continue
        doubtful = cells.forms == forms.EITHER_ORDER
        swapped = month_first(cells.values[doubtful])
        day_first = options.day_first
        if day_first is None:
            day_first = only(
                proven([cells], ORDER_PROOF)
                or in_file
                or monthly(cells.values[doubtful], swapped)
                or dotted(cells, doubtful)
            )
        if day_first is None:
            raise Ambiguous(
                f"The date {example(cells, forms.EITHER_ORDER)} may have the day or the month first. "
                "Choose the order.",
                "day_first",
                ORDER_CHOICES,
            )
        used.add(day_first)
        if not day_first:
            cells.values[doubtful] = swapped
    return replace(options, day_first=only(used) if options.day_first is None else options.day_first)
