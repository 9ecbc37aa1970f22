"""Where the table stands in a grid: its names, its columns and its rows."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.errors import InputError
from engine.types import Indices
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.finding.grid import CellGrid
from mvlr_gui.files.reading.finding.header import UNIT, Header, find_header
from mvlr_gui.files.reading.finding.names import distinct_names, with_units_joined
from mvlr_gui.files.reading.finding.remarks import drop_remarks
from mvlr_gui.files.reading.finding.rows import RowFit, usual_length
from mvlr_gui.files.reading.finding.totals import without_totals
from mvlr_gui.files.reading.formats.fields import SPACE_RUNS
from mvlr_gui.files.reading.limits import check_rows
from mvlr_gui.files.reading.options import ReadOptions
from mvlr_gui.files.reading.wording import examples
from mvlr_gui.study.text.numbers import counted

COMMENT_MARK = re.compile(r"^# (?!of )")


@dataclass(frozen=True)
class Layout:
    header_row: int | None
    """As in `ReadOptions`, or None where the names stand in no row."""
    names: Mapping[int, str]
    """By the grid's column."""
    rows: Indices
    notes: list[str]


def find_layout(grid: CellGrid, lengths: Indices | None, options: ReadOptions) -> Layout:
    """`lengths` is the field count of each line, for delimited text."""
    if not grid.forms.any():
        raise InputError("There is no data: every line is empty.")
    rows = RowFit(grid, lengths)
    header = find_header(rows, options.header_row)
    keep = ~rows.blank
    keep[: header.start] = False
    drop_remarks(rows, keep, header.row)
    body = without_totals(rows, np.flatnonzero(keep))
    if not len(body):
        raise InputError("There are no rows of data, only a header or notes.")
    check_rows(len(body))

    names, notes = written_names(grid, header), skipped(rows, header, body)
    if lengths is not None:
        spaced = options.separator in SPACE_RUNS
        names = aligned(names, grid, header, body, lengths, spaced)
        notes += check_lengths(grid, names, body, lengths, spaced)
    in_body = np.zeros(grid.height, bool)
    in_body[body] = True
    columns = [column for column, name in enumerate(names) if name or grid.forms[column].any(where=in_body)]
    distinct = distinct_names([names[column] for column in columns])
    return Layout(
        0 if header.row is None else header.row + 1, dict(zip(columns, distinct, strict=True)), body, notes
    )


def written_names(grid: CellGrid, header: Header) -> list[str]:
    if header.row is None:
        return [""] * grid.width
    names = grid.row_texts(header.row)
    for row in header.neighbours:
        others = grid.row_texts(row)
        names = stacked(names, others) if row > header.row else stacked(others, names, lower_leads=True)
    names[0] = COMMENT_MARK.sub("", names[0])
    return [name.removesuffix(" 00:00:00") for name in names]


def stacked(upper: list[str], lower: list[str], lower_leads: bool = False) -> list[str]:
    """Names from two rows. A heading merged over several columns yields to theirs, or tells repeats apart."""
    names, group, repeats = [], "", Counter(lower)
    for place, (above, below) in enumerate(zip(upper, lower, strict=True)):
        merged = upper[place + 1 : place + 2] == [""] and lower[place + 1] and not UNIT.fullmatch(below)
        if above or not below:
            group = above if merged else ""
        if below and group:
            names.append(f"{group} {below}" if repeats[below] > 1 else below)
        else:
            names.append((below or above) if lower_leads else (above or below))
    return names


def aligned(
    names: list[str], grid: CellGrid, header: Header, body: Indices, lengths: Indices, spaced: bool
) -> list[str]:
    """Mend a header that NumPy put a # before, that spaces cut at its units, or that lacks R's row names."""
    if header.row is None:
        return names
    named, usual = int(lengths[header.row]), usual_length(lengths[body])
    commented = names[0] in ("#", "%")
    if named > usual and (spaced or commented):
        joined = with_units_joined(names[:named])
        if len(joined) - commented == usual:
            return joined[-usual:] + [""] * (len(names) - usual)
    if named >= usual or not grid.forms[named:, body].any():
        return names
    first = grid.texts(0, body)
    numbered = (np.diff(grid.values[0, body]) == 1).mean() > 0.5 if len(body) > 1 else False
    if (
        named == usual - 1
        and first.is_unique().all()
        and (numbered or (grid.forms[0, body] == forms.WORD).all())
    ):
        return ["", *names[:-1]]
    raise InputError(
        f"The header in line {header.row + 1} has {counted(named, 'name')}, but the rows have {usual} cells. "
        "Check the separator and the header row, and quote cells that contain the separator."
    )


def check_lengths(
    grid: CellGrid, names: list[str], body: Indices, lengths: Indices, spaced: bool
) -> list[str]:
    """Refuse rows whose cells may have slipped into the wrong columns."""
    usual = usual_length(lengths[body])
    named = max((column + 1 for column, name in enumerate(names) if name), default=0)
    if spaced and named > usual:
        raise InputError(
            f"The header has {named} words, but the rows have {usual} cells. Quote names that contain spaces."
        )
    expected, last = max(usual, named), named or usual
    uneven = body[lengths[body] != usual]
    long, short = uneven[lengths[uneven] > expected], uneven[lengths[uneven] < min(usual, last)]
    wrong = long[grid.forms[last:, long].any(axis=0)]
    if spaced:
        wrong = np.union1d(wrong, short)
    if len(wrong):
        advice = "Write NA in empty cells, and quote" if spaced else "Quote"
        raise InputError(
            f"Line {wrong[0] + 1} has {counted(lengths[wrong[0]], 'cell')} where {expected} are expected. "
            f"{advice} cells that contain the separator."
        )
    if not len(short):
        return []
    lines = counted(len(short), "line")
    return [f"{lines} ended early, starting with line {short[0] + 1}. The cells left off are missing."]


def skipped(rows: RowFit, header: Header, body: Indices) -> list[str]:
    left_out = ~rows.blank
    left_out[body] = False
    if header.row is not None:
        left_out[header.row] = False
    found = np.flatnonzero(left_out)
    if not len(found):
        return []
    shown = examples((f"row {row + 1} of the file", " ".join(rows.grid.row_texts(row))) for row in found)
    return [f"Skipped {counted(len(found), 'row')} of titles, notes, totals or the like: {shown}."]
