"""A sheet's cells, worked out a few rows at a time: for the screen, for sorting and for the clipboard."""

import csv
import io
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import isnan

import numpy as np

from engine.errors import InputError
from engine.progress import Progress
from engine.statistics import influence_of
from engine.types import Array, Indices, Mask
from mvlr_gui.study.data.edits import among
from mvlr_gui.study.data.table import Column
from mvlr_gui.study.data.texts import as_series
from mvlr_gui.study.sheet.sheet import FIT_NAMES, Sheet
from mvlr_gui.study.text.numbers import format_value, rounded, typed_number
from mvlr_gui.study.text.spreadsheets import inert

EXCERPT_CELLS = 100_000
MOST_COPIED_CELLS = 20_000_000
LONGEST_NUMBER = 16
LONGEST_TEXT = 200


class Excerpt:
    """Some rows of a sheet. `step` is that of the descent which ŷ follows, or None for the exact solution."""

    def __init__(self, sheet: Sheet, rows: Indices) -> None:
        self.sheet, self.rows = sheet, rows
        self._results = sheet.aligned
        self._fitted: dict[int | None, Array] = {}

    @cached_property
    def switched_off(self) -> Mask:
        return among(self.rows, self.sheet.table.switched_off)

    @cached_property
    def left_out(self) -> Mask:
        return self.switched_off | (self._results.data.incomplete[self.rows] if self._results else False)

    @cached_property
    def held_out(self) -> Mask:
        return among(self.rows, self._results.data.held_out.positions if self._results else self.rows[:0])

    def numbers(self, place: int, step: int | None) -> Array:
        """A column's values. Rows that the model has not seen have none that are worked out."""
        if column := self.sheet.stored(place):
            return column.usable[self.rows]
        values = np.full(len(self.rows), np.nan)
        if self._results and (measure := place - len(self.sheet.names) - len(FIT_NAMES)) >= 0:
            fitted, measures = self._influence
            values[fitted] = measures[measure]
        elif self._results:
            seen, _, y = self._inputs
            if (beyond := place - len(self.sheet.names)) < 0:
                values[seen] = (self._scaled if self.sheet.mode == "scaled" else self._unscaled)[:, place]
            else:
                values[seen] = y - self._predictions(step) if beyond else self._predictions(step)
        return values

    def shown(self, place: int, step: int | None) -> list[str]:
        """Short enough to read."""
        if column := self.sheet.stored(place):
            return [_short_text(column, row) for row in self.rows.tolist()]
        digits = 5 if place == len(self.sheet.names) or self.sheet.mode == "design" else 4
        digits = 3 if place > len(self.sheet.names) else digits
        return ["" if isnan(value) else format_value(value, digits) for value in self.numbers(place, step)]

    def in_full(self, place: int, step: int | None) -> list[str]:
        """With every digit, and safe to paste into a spreadsheet."""
        column = self.sheet.stored(place)
        if column and (column.kind != "number" or column.strays or column.missing_codes):
            return [inert(column.text(row)) for row in self.rows.tolist()]
        return ["" if isnan(x) else repr(x).removesuffix(".0") for x in self.numbers(place, step).tolist()]

    @cached_property
    def _inputs(self) -> tuple[Indices, Array, Array]:
        """Which of the rows the model has seen, and their X and y."""
        assert self._results
        parts = self._results.data.training, self._results.data.held_out
        seen = np.concatenate([np.flatnonzero(among(self.rows, part.positions)) for part in parts])
        taken = [part.take(part.places_of(self.rows)) for part in parts]
        return seen, np.concatenate([part.X for part in taken]), np.concatenate([part.y for part in taken])

    @cached_property
    def _influence(self) -> tuple[Mask, tuple[Array, ...]]:
        """Which of the rows were fitted, and their values in the order of `INFLUENCE_REMARKS`."""
        assert self._results
        training = self._results.data.training
        taken = training.take(training.places_of(self.rows))
        found = influence_of(self._results.exact, taken.X, taken.y)
        return among(self.rows, training.positions), (found.leverage, found.studentised, found.cooks_distance)

    @cached_property
    def _unscaled(self) -> Array:
        assert self._results
        reduction = self._results.data.reduction
        terms = reduction.basis.terms.build(self._inputs[1])
        return np.column_stack([np.ones((len(terms), int(reduction.intercept))), terms])

    @cached_property
    def _scaled(self) -> Array:
        assert self._results
        return self._results.problem.design(self._inputs[1])

    def _predictions(self, step: int | None) -> Array:
        assert self._results
        if step not in self._fitted:
            if step is None:
                self._fitted = {step: self._results.exact.model.predict(self._inputs[1])}
            else:
                self._fitted = {
                    step: self._results.predictions(self._scaled, self._results.run.theta_at(step))
                }
        return self._fitted[step]


def _short_text(column: Column, row: int) -> str:
    text = column.text(row)
    if column.kind != "number" or row in column.strays:
        return " ".join(text[:LONGEST_TEXT].split())
    if len(text) > LONGEST_NUMBER:
        text = typed_number(rounded(column.values[row], 7))
    return text.replace("-", "−")


def as_it_was_copied(text: str) -> str:
    """Without the apostrophe that copying puts before a text such as =1+1."""
    return text[1:] if inert(text[1:]) == text else text


def _excerpts(sheet: Sheet, rows: Indices, progress: Progress) -> Iterator[Excerpt]:
    terms = len(sheet.results.data.term_names) if sheet.results else 0
    height = max(EXCERPT_CELLS // max(sheet.width, terms), 50)
    for start in range(0, len(rows), height):
        progress(start / len(rows))
        yield Excerpt(sheet, rows[start : start + height])


def sorted_rows(sheet: Sheet, place: int, step: int | None, falling: bool, progress: Progress) -> Indices:
    """The rows in the order of one column. Equal cells keep their order, and missing ones come last."""
    if column := sheet.stored(place):
        keys = _alphabetical(column) if column.kind == "text" else column.usable
    else:
        parts = _excerpts(sheet, np.arange(sheet.table.row_count), progress)
        keys = np.concatenate([np.empty(0), *(part.numbers(place, step) for part in parts)])
    return np.argsort(-keys if falling else keys, kind="stable")


def _alphabetical(column: Column) -> Array:
    # Python's own sort would hold up the window.
    ranks = as_series(column.levels).str.to_lowercase().rank("dense").to_numpy()
    return np.asarray(np.append(ranks, np.nan)[np.nan_to_num(column.values, nan=-1).astype(np.intp)])


def copied_text(
    sheet: Sheet, rows: Indices, places: Sequence[int], step: int | None, named: bool, progress: Progress
) -> str:
    """Tab-separated, as spreadsheets take it."""
    if (cells := len(rows) * len(places)) > MOST_COPIED_CELLS:
        raise InputError(f"{cells:,} cells are selected, and at most {MOST_COPIED_CELLS:,} can be copied.")

    def lines(columns: list[list[str]]) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(zip(*columns, strict=True))
        return text.getvalue()

    parts = [lines([[inert(sheet.name(place))] for place in places])] if named else []
    for part in _excerpts(sheet, rows, progress):
        parts.append(lines([part.in_full(place, step) for place in places]))
    return "".join(parts)
