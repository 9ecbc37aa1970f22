"""Predictions for every row of another file."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.progress import Progress, no_progress, stage
from engine.types import Array, Mask
from mvlr_gui.files.csv_writing import Cells, beside, write_csv
from mvlr_gui.files.reading import ReadOptions, read_table, with_kind
from mvlr_gui.files.writing import is_same_file
from mvlr_gui.study.data.encoding import Encoding
from mvlr_gui.study.data.table import Column, Table, level_key
from mvlr_gui.study.model.inputs import extents, over_rows
from mvlr_gui.study.model.prediction import Predictor
from mvlr_gui.study.text.numbers import counted, listed_rows, quoted

UNDECIDED = "arbitrary, as a constant or redundant feature breaks its pattern"


@dataclass(frozen=True, eq=False)
class PredictedFile:
    source: Path
    columns: list[tuple[str, Cells]]
    """Those of the file, then the new ones."""
    report: str
    blank_rows: int

    def save(self, path: Path, progress: Progress = no_progress) -> None:
        if is_same_file(path, self.source):
            raise InputError(f"“{path.name}” is the file that was read, which is never overwritten.")
        write_csv(path, self.columns, progress)


def predict_file(
    predictor: Predictor, path: Path, options: ReadOptions, progress: Progress = no_progress
) -> PredictedFile:
    data = predictor.solution.data
    table = read_table(path, options, stage(progress, 0, 3)).table
    found = _matching_columns(data.encoding, table, path.name)
    values: dict[str, Array] = {}
    faults: dict[str, Mask] = {}
    for known, column in zip(data.encoding.inputs, found, strict=True):
        values[known.name] = _as_fitted(data.encoding, known, column, options)
        empty = np.isnan(column.values)
        empty[list(column.strays)] = False
        faults[f"“{known.name}” is missing"] = empty | np.isin(column.values, known.missing_codes)
        unusable = "a level that the fit never saw" if known.kind == "category" else f"no {known.kind}"
        faults[f"“{known.name}” holds {unusable}"] = np.isnan(values[known.name])
    faults |= {f"“{each.text}” has no value": each.fails_at(values) for each in data.encoding.formulas}
    predicted = over_rows(data.encoding, values, predictor.predict, stage(progress, 1, 3))
    margin = over_rows(data.encoding, values, predictor.margin, stage(progress, 2, 3))
    blank = np.isnan(predicted)
    faults["the answer is too large to hold"] = blank
    outside = np.zeros(table.row_count, bool)
    for extent in extents(data):
        outside |= extent.excludes(values[extent.column.name]) & ~blank

    undecided = np.isnan(margin) & ~blank & predictor.has_intervals
    doubts = {UNDECIDED: undecided, "outside the range of the data": outside}
    notes = _first_causes(faults | doubts)
    added: dict[str, Cells] = {f"predicted {data.target.name}": _like(data.target, predicted)}
    if not np.isnan(margin).all():
        added["95% from"] = _like(data.target, predicted - margin)
        added["95% to"] = _like(data.target, predicted + margin)
    if notes.levels:
        added["note"] = notes
    report = _report(path.name, notes, blank, doubts)
    report += " The weights that you typed were used." * bool(predictor.typed)
    return PredictedFile(path, beside(table, added), report, int(blank.sum()))


def _matching_columns(encoding: Encoding, table: Table, file_name: str) -> list[Column]:
    """By exact name, or else by a name that differs only in case or spacing, if there is just one."""
    alike: dict[str, list[Column]] = {}
    for column in table.columns:
        alike.setdefault(level_key(column.name), []).append(column)
    matches = {
        known.name: [table.by_name[known.name]]
        if known.name in table.by_name
        else [
            each for each in alike.get(level_key(known.name), []) if each.name not in encoding.table.by_name
        ]
        for known in encoding.inputs
    }
    if lacking := [name for name, columns in matches.items() if len(columns) != 1]:
        hint = table.suggestion(lacking[0]) if len(lacking) == 1 else ""
        raise InputError(f"The model needs {quoted(lacking)}, which “{file_name}” does not have.{hint}")
    return [columns[0] for columns in matches.values()]


def _as_fitted(encoding: Encoding, known: Column, column: Column, options: ReadOptions) -> Array:
    """The new cells as the fitted column stores them. NaN where one cannot be used."""
    column = with_kind(column, known.kind, options)
    if known.kind == "category":
        codes = {level_key(known.levels[code]): code for code in encoding.levels[known.name]}
        lookup = np.array([*(codes.get(level_key(level), np.nan) for level in column.levels), np.nan], float)
        return lookup[np.nan_to_num(column.values, nan=-1).astype(np.intp)]
    if known.unit and column.unit and level_key(known.unit) != level_key(column.unit):
        raise InputError(f"“{known.name}” was fitted in {known.unit}, but this file has it in {column.unit}.")
    return replace(column, missing_codes=known.missing_codes).usable


def _like(target: Column, values: Array) -> Cells:
    days = target.as_dates(values)
    return values if days is None else Column("", "date", days)


def _first_causes(causes: dict[str, Mask]) -> Column:
    """For each row, the first cause that applies to it."""
    codes, levels = np.full(len(next(iter(causes.values()))), np.nan), list[str]()
    for cause, applies in causes.items():
        if applies.any() and (fresh := applies & np.isnan(codes)).any():
            codes[fresh] = len(levels)
            levels.append(cause)
    return Column("", "text", codes, tuple(levels))


def _report(file_name: str, notes: Column, blank: Mask, doubts: dict[str, Mask]) -> str:
    text = f"Predicted {len(blank) - blank.sum():,} of {counted(len(blank), 'row')} of “{file_name}”."
    if blank.any():
        codes = np.unique(notes.values[blank]).astype(int).tolist()
        causes = [
            f"{notes.levels[code]} in {listed_rows(np.flatnonzero(notes.values == code).data)}"
            for code in codes[:3]
        ]
        others = f"; and {counted(len(codes) - 3, 'other cause')}" * (len(codes) > 3)
        text += f" {blank.sum():,} left blank: {'; '.join(causes)}{others}."
    for doubt, rows in doubts.items():
        if rows.any():
            text += f" {doubt.capitalize()}: {counted(int(rows.sum()), 'row')}."
    return text
