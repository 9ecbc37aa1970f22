"""Rows below the header that are not data: notes, repeated names, totals and further tables."""

import numpy as np

from engine.basics import Array, Indices, Mask
from mvlr_gui.files.reading import forms
from mvlr_gui.files.reading.rows import Rows

REMARK = (
    r"^(?:[#%*†](?: |$)|//|```|©|sep=)|:$"
    r"|(?i:^(?:data )?(?:sources?|notes?|footnotes?|quelle|fuente|fonte|copyright|title) ?:)"
    r"|(?i:^(?:exported|generated|created|printed|downloaded|retrieved|last updated)(?:$|:| on| by| from| at))"
)
RULE = r"^:?[-=_*+]{3,}[-=_*+:| ]*$"
TOTAL = (
    r"(?i)^(?:(?:grand|sub)[- ]?)?(?:totals?|totale|totaal|totalt|sum|summe|summa|suma|somme|soma|gesamt\w*"
    r"|insgesamt|итого|всего|razem|toplam|合计|总计|合計|합계|σ)(?:$|[ :(.])|(?i) (?:sub)?total:?$"
)
STATISTIC = (
    r"(?i)^(?:average|avg|mean|median|min|minimum|max|maximum|count|n|rows|sd|std|st\.? ?dev|std\.? ?dev"
    r"|standard deviation|variance|overall|all|mittelwert|durchschnitt|moyenne|promedio|media|média)[.:]?$"
)
LAST_ROWS = 12


def data_rows(rows: Rows, header: int | None, start: int) -> Indices:
    keep = ~rows.blank
    keep[:start] = False
    if rows.value_columns.any():
        keep[end_of_table(rows, keep, header) :] = False
        keep[notes(rows, keep, header)] = False
        keep[subtotals(rows, keep)] = False
    body = np.flatnonzero(keep)
    return body[: len(body) - closing_rows(rows, body)]


def repeats_header(rows: Rows, among: Indices, header: int | None) -> Mask:
    same = np.full(len(among), header is not None)
    for column in np.flatnonzero(rows.used_columns)[:3] if header is not None else ():
        same &= (
            rows.grid.texts(column, among) == rows.grid.texts(np.array([column]), header or 0)[0]
        ).to_numpy()
    return same


def end_of_table(rows: Rows, keep: Mask, header: int | None) -> int:
    """Where a blank row is followed by other names, or by no more data."""
    data = np.flatnonzero(keep & (rows.fits > 0))
    if not len(data):
        return len(keep)
    breaks = np.flatnonzero(keep & rows.after_blank & (rows.fits == 0))
    breaks = breaks[(breaks > data[0]) & ~repeats_header(rows, breaks, header)]
    # Rows of missing values are data still.
    gaps = (rows.grid.forms[:, breaks][rows.value_columns] == forms.MISSING).any(axis=0)
    heads = (rows.words[breaks] > 1) | (breaks > data[-1])
    titled = np.append(rows.words * (rows.fits == 0), 0)[breaks + 1] > 1
    titled[titled] = ~repeats_header(rows, breaks[titled] + 1, header)
    return int(min(breaks[(heads | titled) & ~gaps], default=len(keep)))


def notes(rows: Rows, keep: Mask, header: int | None) -> Indices:
    """Remarks, rules, headings and repeated names, wherever they stand."""
    odd = np.flatnonzero(keep & ((rows.fits == 0) | (rows.words > 0) | (rows.filled < rows.span)))
    first = rows.first_cells(odd)
    valueless = rows.fits[odd] == 0
    marked = first.str.contains(REMARK).to_numpy() & (rows.fits[odd] <= rows.words[odd] + 1)
    comment = first.str.contains(f"^#|{RULE}").to_numpy() & (rows.grid.forms[0, odd] != forms.MISSING)
    alone = (rows.filled[odd] == 1) & (rows.span > 1) & (rows.grid.forms[:, odd] == forms.WORD).any(axis=0)
    prose = first.str.contains(r"\S+ \S+ \S+ \S|[:()]").to_numpy()
    heading = alone & (prose | (rows.words[odd] > 0) | rows.after_blank[odd])
    return odd[marked | (valueless & (comment | heading)) | repeats_header(rows, odd, header)]


def labelled(rows: Rows, among: Indices, pattern: str) -> Mask:
    """Which rows have a label that matches, in one of the first columns."""
    found = np.zeros(len(among), bool)
    for column in np.flatnonzero(rows.grid.forms[:, among[:LAST_ROWS]].any(axis=1) | rows.used_columns)[:3]:
        worded = np.flatnonzero(rows.grid.forms[column, among] == forms.WORD)
        found[worded] |= rows.grid.texts(column, among[worded]).str.contains(pattern).to_numpy()
    return found


def agree(stated: Array, computed: Array) -> Mask:
    """Allowing for the rounding of a printed figure."""
    return np.asarray(np.abs(stated - computed) <= 2e-3 * np.abs(computed)) & (computed != 0)


def subtotals(rows: Rows, keep: Mask) -> Indices:
    """Rows that are called a total, and add up the rows since the last such row, or all the others."""
    body = np.flatnonzero(keep)
    called = labelled(rows, body, TOTAL) if len(body) else np.zeros(0, bool)
    if not called.any():
        return body[called]
    values = rows.grid.values[rows.number_columns][:, body]
    running = np.cumsum(np.where(called, 0, np.nan_to_num(values)), axis=1)
    stated, upto = values[:, called], running[:, called]
    adds_up = agree(stated, np.diff(upto, prepend=0)) | agree(stated, running[:, -1:])
    return body[called][adds_up.any(axis=0)]


def closing_rows(rows: Rows, body: Indices) -> int:
    """How many of the last rows sum up the others."""
    last = body[max(len(body) - LAST_ROWS, 2) :]
    if not len(last) or not rows.number_columns.any():
        return 0
    totals, statistics = labelled(rows, last, TOTAL), labelled(rows, last, STATISTIC)
    named = totals | statistics
    # Try the longest run of such labels first, since each row sums up only the rows above the run.
    run = int(np.argmin(np.append(named[::-1], False)))
    for length in range(run, 0, -1):
        if sums_up(rows, body[:-length], int(body[-length]), bool(totals[-length])):
            return length
    return int(is_bare_total(rows, body[:-1], int(body[-1])))


def sums_up(rows: Rows, above: Indices, row: int, called_total: bool) -> bool:
    """Whether a row called Total or Mean is one, and not a firm called Total or a pupil called Max."""
    if rows.after_blank[row] or rows.words[row] or not rows.fits[row]:
        return True
    values = np.ma.masked_invalid(rows.grid.values[rows.number_columns][:, above])
    stated = rows.grid.values[rows.number_columns, row]
    if called_total:
        return bool(rows.filled[row] < rows.span or (stated > values.max(axis=1).filled(np.inf)).any())
    figures = (values.mean(axis=1), values.min(axis=1), values.max(axis=1), values.count(axis=1))
    figures += (np.ma.median(values, axis=1), values.std(axis=1, ddof=1))
    given = np.isfinite(stated)
    # A mean is often printed with a digit or two only.
    slack = np.where(stated % 1 == 0, 0, 0.05)
    return any(
        (agree(stated, figure) | (np.abs(stated - figure) <= slack))[given].all()
        for figure in (np.ma.filled(figure.astype(float), np.nan) for figure in figures)
    )


def is_bare_total(rows: Rows, above: Indices, row: int) -> bool:
    """Whether a row holds the columns' sums, whatever it is called. One sum in a full row may be chance."""
    columns = np.flatnonzero(rows.number_columns & forms.is_number(rows.grid.forms[:, row]))
    if len(above) < 3 or not len(columns):
        return False
    matches = 0
    for column in columns:
        values, stated = rows.grid.values[column, above], rows.grid.values[column, row]
        if np.count_nonzero(values > 0) < 3 or not np.isclose(stated, np.nansum(values), rtol=1e-9, atol=0):
            return False
        matches += 1
    return matches > 1 or bool(rows.filled[row] < rows.span or rows.words[row])
