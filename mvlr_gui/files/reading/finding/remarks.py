"""Rows below the header that are words about the data: notes, repeated names and further tables."""

import numpy as np

from engine.types import Indices, Mask
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.finding.rows import RowFit

CREDIT = r"^©|(?i:^(?:data )?(?:sources?|notes?|footnotes?|quelle|fuente|fonte|copyright) ?:)"
REMARK = (
    rf"{CREDIT}|^(?:#[^0-9]|[#%*†](?: |$)|//|```|sep=)|:$"
    r"|(?i:^(?:exported|generated|created|printed|downloaded|retrieved|last updated)(?::| (?:on|by|from|at)))"
)
RULE = r"^:?[-=_*+]{3,}[-=_*+:| ]*$"
PROSE = r"\S+ \S+ \S+ \S|[:()]"
LAST_ROWS = 12


def drop_remarks(rows: RowFit, keep: Mask, header: int | None) -> None:
    data = np.flatnonzero(keep & (rows.fits > 0))
    if len(data):
        keep[end_of_table(rows, keep, data, header) :] = False
        keep[notes(rows, keep, data, header)] = False


def repeats_header(rows: RowFit, among: Indices, header: int | None) -> Mask:
    if header is None:
        return np.zeros(len(among), bool)
    same = rows.filled[among] == rows.filled[header]
    names = rows.grid.row_texts(header)
    for column in np.flatnonzero(rows.used_columns):
        if not same.any():
            break
        same[same] = (rows.grid.texts(column, among[same]) == names[column]).to_numpy()
    return np.asarray(same)


def has_gaps(rows: RowFit, among: Indices) -> Mask:
    """A row with NA in it is data, though it may hold no number."""
    return np.asarray((rows.forms[:, among][rows.value_columns] == forms.MISSING).any(axis=0))


def end_of_table(rows: RowFit, keep: Mask, data: Indices, header: int | None) -> int:
    """Where a blank row is followed by other names, perhaps under a title, or by no more data."""
    breaks = np.flatnonzero(keep & rows.after_blank & (rows.fits == 0))
    breaks = breaks[(breaks > data[0]) & ~has_gaps(rows, breaks)]
    for row in breaks[breaks < data[-1]]:
        names = row + (rows.filled[row] == 1)
        distinct = (
            not rows.fits[names] and rows.words[names] > 1 and rows.words_among_values(names).n_unique() > 1
        )
        if distinct and not repeats_header(rows, np.array([names]), header)[0]:
            return int(row)
    return int(min(breaks[breaks > data[-1]], default=len(keep)))


def notes(rows: RowFit, keep: Mask, data: Indices, header: int | None) -> Indices:
    """Comments, rules, headings and repeated names, wherever they stand."""
    suspect = (rows.fits == 0) | (rows.words > 0) | rows.uneven
    suspect[data[-LAST_ROWS:]] = True
    odd = np.flatnonzero(keep & suspect)
    first = rows.first_cells(odd)

    def matches(pattern: str) -> Mask:
        return first.str.contains(pattern).to_numpy()

    valueless = (rows.fits[odd] == 0) & ~has_gaps(rows, odd)
    # A comment that has commas in it may put a number under a column by chance.
    comment = matches("^# ") & (rows.uneven[odd] | (rows.words[odd] > 0))
    credit = matches(CREDIT) & (odd >= data[-1] - LAST_ROWS) & (rows.fits[odd] <= 1)
    # A lone label may be a row whose numbers are all missing, so something more must set it apart.
    apart = (
        rows.uneven[odd] | rows.after_blank[odd] | (rows.words[odd] > 0) | (matches(PROSE) & (odd > data[-1]))
    )
    heading = apart & (rows.filled[odd] == 1) & (rows.span > 1)
    footer = rows.uneven[odd] & (odd > data[-1])
    remark = valueless & (matches(f"{REMARK}|{RULE}") | heading | footer)
    return np.asarray(odd[remark | comment | credit | repeats_header(rows, odd, header)])
