"""From a grid to a table, with an account of how it was read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.progress import Progress
from engine.types import Indices
from mvlr_gui.files.reading.cells.columns import Cells
from mvlr_gui.files.reading.cells.conventions import settle_decimal, settle_order
from mvlr_gui.files.reading.cells.flags import without_flags
from mvlr_gui.files.reading.finding.grid import CellGrid
from mvlr_gui.files.reading.finding.layout import Layout, find_layout
from mvlr_gui.files.reading.options import Note, Reading, ReadOptions
from mvlr_gui.files.reading.wording import EXAMPLES, examples, quoted
from mvlr_gui.study.data.table import Column, Kind, Table
from mvlr_gui.study.text.numbers import counted

MOST_NOTES = 20


@dataclass(frozen=True)
class Origin:
    description: str
    lengths: Indices | None = None
    """The field count of each line of delimited text."""
    likely_marks: str = ""
    """Unless the file shows otherwise, "." here makes 1.234 a decimal, and "," makes 1,234 a whole number."""
    notes: tuple[Note, ...] = ()


def assemble(grid: CellGrid, origin: Origin, options: ReadOptions, progress: Progress) -> Reading:
    progress(0.8)
    grid, flagged = without_flags(grid)
    layout = find_layout(grid, origin.lengths, options)
    reading = reading_of(grid, layout, origin, options, progress)
    if not flagged.any():
        return reading
    numbers = [i for i, c in zip(layout.names, reading.table.columns, strict=True) if c.kind == "number"]
    rows, columns = np.nonzero(flagged[grid.places[numbers][:, layout.rows]].T)
    shown = examples(
        (f"row {row + 1}", grid.row_texts(layout.rows[row])[numbers[column]])
        for row, column in zip(rows, columns, strict=True)
    )
    note = f"Read {counted(len(rows), 'number')} without the mark or flag that follows: {shown}."
    return replace(reading, notes=(*reading.notes, Note(note))) if len(rows) else reading


def settle(columns: Sequence[tuple[Cells, Kind]], options: ReadOptions, likely_marks: str) -> ReadOptions:
    options = settle_decimal([cells for cells, kind in columns if kind == "number"], options, likely_marks)
    return settle_order([cells for cells, kind in columns if kind == "date"], options)


def reading_of(
    grid: CellGrid, layout: Layout, origin: Origin, options: ReadOptions, progress: Progress
) -> Reading:
    found = []
    for done, (index, name) in enumerate(layout.names.items()):
        progress(0.85 + 0.05 * done / len(layout.names))
        cells = Cells(name, grid, index, layout.rows)
        found.append((cells, cells.likely_kind()))
    options = replace(settle(found, options, origin.likely_marks), header_row=layout.header_row)
    columns: list[Column] = []
    notes: list[str] = []
    for done, (cells, kind) in enumerate(found):
        progress(0.9 + 0.1 * done / len(found))
        columns.append(cells.as_column(kind))
        notes.extend(column_notes(cells, columns[-1]))
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = [f"{counted(len(notes) - MOST_NOTES, 'more column')} had cells that do not fit."]
    table = Table(tuple(columns))
    progress(1)
    said = tuple(
        Note(note) if isinstance(note, str) else note for note in (*origin.notes, *layout.notes, *notes)
    )
    return Reading(table, options, summary=summary(table, origin, options), notes=said)


def column_notes(cells: Cells, column: Column) -> Iterator[str]:
    name = quoted(column.name)
    if column.strays:
        wanted = f"{column.kind} in {column.unit}" if column.unit else column.kind
        shown = examples((f"row {row + 1}", text) for row, text in column.strays.items())
        yield f"{name} has {counted(len(column.strays), 'cell')} with no {wanted}, taken as missing: {shown}."
    elif cells.units is not None and cells.mixes_units:
        units = cells.units["unit"].drop_nulls()
        if len(units) > len(cells.rows) / 2:
            shown = ", ".join(units.unique(maintain_order=True).head(EXAMPLES))
            yield f"{name} is not read as numbers, because its cells differ in their units ({shown})."


def summary(table: Table, origin: Origin, options: ReadOptions) -> str:
    details = [
        f"names in row {options.header_row}"
        if options.header_row
        else "no header" * (options.header_row == 0),
        {".": "decimal point", ",": "decimal comma", None: ""}[options.decimal],
        {True: "day before month", False: "month before day", None: ""}[options.day_first],
        (options.encoding or "").upper().removesuffix("-SIG"),
    ]
    size = f"{counted(table.row_count, 'row')} and {counted(len(table.columns), 'column')}"
    return ", ".join([f"Read {size} from {origin.description}", *filter(None, details)]) + "."
