"""Typed and pasted text into a project's cells. What does not fit its column is kept there, as a stray."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from engine.errors import InputError
from engine.progress import Progress
from engine.types import Indices
from mvlr_gui.files.reading import (
    Ambiguous,
    ReadOptions,
    column_from_texts,
    read_text,
    split_cells,
    with_kind,
)
from mvlr_gui.study.data import edits
from mvlr_gui.study.data.table import Column, Kind, Table
from mvlr_gui.study.project.follow_table import with_table
from mvlr_gui.study.project.project import Project
from mvlr_gui.study.sheet.cells import as_it_was_copied
from mvlr_gui.study.text.numbers import parse_number

_PLAIN_NUMBER = re.compile(r"[-+−0-9.,eE]+(?:×10\S+)?")
_BARE_NUMBER = re.compile(r"[-+−(]?[\d.,'’\s]+(?:[eE][-+]?\d+)?\)?")
SPLIT_CHARACTERS = 200_000


def plain_number(text: str) -> float | None:
    """None for anything else, such as 5'10, which is left to the reader."""
    try:
        return parse_number(text) if _PLAIN_NUMBER.fullmatch(text) else None
    except InputError:
        return None


def typed(project: Project, name: str, row: int, text: str) -> tuple[Project, str]:
    """The project with one cell set, and a message if the text can be read in two ways."""
    table, text, doubt = edits.with_rows_up_to(project.table, row), text.strip(), ""
    column, rows = table.column(name), np.array([row])
    if not text:
        return with_table(project, edits.with_columns(table, [edits.without_cells(column, rows)])), ""
    if column.kind in ("category", "text"):
        cell = Column(name, column.kind, np.zeros(1), (text,))
    elif column.kind == "number" and (value := plain_number(text)) is not None:
        cell = Column(name, "number", np.array([value]))
    else:
        try:
            cell = _read(project, column, [text], ReadOptions())
        except Ambiguous as error:
            cell, doubt = Column(name, column.kind, np.full(1, np.nan), strays={0: text}), _doubt(text, error)
    return with_table(project, edits.with_columns(table, [_put(column, rows, cell)])), doubt


def _doubt(text: str, error: Ambiguous) -> str:
    if error.option == "day_first":
        return f"“{text}” may have the day or the month first. Write it as in 2024-03-31."
    return f"“{text}” could mean {text.replace(',', '')} or {text.replace(',', '.')}. Write one of those."


def pasted(
    project: Project, text: str, rows: Indices, first: int, options: ReadOptions, progress: Progress
) -> Project:
    """From the column at `first`, down `rows`. They run to the foot of the table, in the order on show."""
    table = project.table
    if len(rows) == table.row_count and not first and (whole := _as_whole_table(table, text, options)):
        return with_table(project, whole)
    columns = _columns_of(text)
    height = len(columns[0])
    if len(columns) > 1 and ("," in text or "/" in text):
        options = _settled(text, options)
    if (lacking := first + len(columns) - len(table.columns)) > 0:
        table = edits.with_blank_columns(table, len(table.columns), lacking)
    rows = np.append(rows[:height], table.row_count + np.arange(max(height - len(rows), 0)))
    table = edits.with_rows_up_to(table, int(rows.max()))
    changed = []
    for done, (column, texts) in enumerate(zip(table.columns[first:], columns, strict=False)):
        progress(done / len(columns))
        changed.append(_put(column, rows, _read(project, column, texts, options)))
    return with_table(project, edits.with_columns(table, changed))


def filled(
    project: Project,
    text: str,
    rows: Indices,
    places: Sequence[int],
    options: ReadOptions,
    progress: Progress,
) -> Project:
    """One copied cell in every selected one."""
    table, [texts] = project.table, _columns_of(text)
    changed = []
    for done, place in enumerate(places):
        progress(done / len(places))
        cell = _read(project, table.columns[place], texts, options)
        strays = dict.fromkeys(range(len(rows)), cell.strays[0]) if cell.strays else {}
        cells = replace(cell, values=np.repeat(cell.values, len(rows)), strays=strays)
        changed.append(_put(table.columns[place], rows, cells))
    return with_table(project, edits.with_columns(table, changed))


def of_kind(
    project: Project, names: Sequence[str], kind: Kind, options: ReadOptions, progress: Progress
) -> Project:
    changed = []
    for done, column in enumerate(map(project.table.column, names)):
        progress(done / len(names))
        if column.kind != kind:
            changed.append(edits.with_gaps_of(column, with_kind(column, kind, options)))
    return with_table(project, edits.with_columns(project.table, changed))


def _columns_of(text: str) -> list[list[str]]:
    """A long text is split a piece at a time, so that the window keeps its turn."""
    columns: list[list[str]] = []
    start = height = 0
    while start < len(text):
        # A line end inside quotes ends no row.
        end = text.find("\n", start + SPLIT_CHARACTERS) + 1 or len(text)
        end = len(text) if text.count('"', start, end) % 2 else end
        rows = split_cells(text[start:end])
        columns += [[""] * height for _ in range(len(rows[0]) - len(columns))]
        for place, cells in enumerate(columns):
            cells += (
                [as_it_was_copied(row[place]) for row in rows] if place < len(rows[0]) else [""] * len(rows)
            )
        start, height = end, height + len(rows)
    return columns


def _as_whole_table(table: Table, text: str, options: ReadOptions) -> Table | None:
    """A block with a header, pasted into a table that is still blank, brings its own columns."""
    if "\n" not in text.strip() or not all(map(edits.is_blank, table.columns)):
        return None
    try:
        reading = read_text(text, options)
    except Ambiguous:
        raise
    except InputError:
        return None
    return reading.table if reading.options.header_row and len(reading.table.columns) > 1 else None


def _settled(text: str, options: ReadOptions) -> ReadOptions:
    """One column's 3,5 tells what another's 1.200 means."""
    with suppress(InputError):
        found = read_text(text, replace(options, separator="\t", header_row=0)).options
        return replace(options, decimal=found.decimal, day_first=found.day_first)
    return options


def _read(project: Project, column: Column, texts: list[str], options: ReadOptions) -> Column:
    """Cells for a blank column decide its kind and its unit, unless one slip could then spoil the model."""
    settings, is_blank, is_one = project.settings, edits.is_blank(column), len(texts) == 1
    is_relied_on = column.name == settings.target or (is_one and column.name in settings.features)
    is_open = is_blank and column.kind == "number" and not is_relied_on
    cells = column_from_texts(column.name, texts, None if is_open else column.kind, options)
    if cells.levels or cells.kind == "category":
        return _with_known_levels(cells, texts, column)
    gaps = np.isnan(cells.values)
    # To the reader 1e999 is a gap, but someone meant something by it.
    lost = [row for row in np.flatnonzero(gaps).tolist() if texts[row][-1:].isdigit()]
    if (is_one or not is_blank) and _is_other_unit(cells.unit, column.unit):
        lost += [row for row in np.flatnonzero(~gaps).tolist() if not _BARE_NUMBER.fullmatch(texts[row])]
        cells = replace(cells, unit="")
    values = cells.values.copy()
    values[lost] = np.nan
    return replace(cells, values=values, strays={**cells.strays, **{row: texts[row] for row in lost}})


def _with_known_levels(cells: Column, texts: list[str], column: Column) -> Column:
    """NA is a gap, except in a column where it is already a level."""
    gaps = [row for row in np.flatnonzero(cells.missing).tolist() if texts[row]]
    known = tuple({texts[row] for row in gaps}.intersection(column.levels)) if gaps else ()
    values = cells.values.copy()
    for code, level in enumerate(known, len(cells.levels)):
        values[[row for row in gaps if texts[row] == level]] = code
    return replace(cells, values=values, levels=(*cells.levels, *known))


def _is_other_unit(new: str, old: str) -> bool:
    is_money = not old and len(new) == 1 and unicodedata.category(new) == "Sc"
    is_plural = min(len(new), len(old)) > 1 and new.removesuffix("s") == old.removesuffix("s")
    return new not in ("", old) and not is_money and not is_plural


def _put(column: Column, rows: Indices, cells: Column) -> Column:
    if cells.kind != column.kind:
        column = Column(column.name, cells.kind, column.values)
    return edits.with_cells(column, rows, cells, _level_order)


def _level_order(key: str) -> object:
    from mvlr_gui.files.reading.cells.levels import in_order

    return in_order(key)
