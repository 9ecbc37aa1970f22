"""Which row holds the names, and where the data starts."""

import re
from dataclasses import dataclass

import numpy as np

from engine.basics import Indices, InputError
from mvlr_gui.files.reading import forms
from mvlr_gui.files.reading.asides import REMARK
from mvlr_gui.files.reading.rows import Rows

SEARCHED_ROWS = 500
BODY_SAMPLE = 200
UNIT = re.compile(
    r"[(\[].*[)\]]|in .+|[^\w\s]+|°.|.*[/²³$€£%].{0,6}"
    r"|[kcmµμn]?(?:m[23]?|g|s|l|L|W|Wh|V|A|J|N|Pa|Hz|mol)|[KCFh]|hPa|MPa|MW|"
    r"(?i:usd|eur|gbp|inr|euros?|dollars?|ft|sq ?ft|in|lbs?|mi|miles|mpg|mph|hp|cc|ppm|ppb|bar|psi|deg ?[cf]?"
    r"|sec|seconds|min|minutes|hrs?|hours|days|months|yrs?|years|percent|pct|count|units?|pcs)"
)


@dataclass(frozen=True)
class Header:
    row: int | None
    neighbours: tuple[int, ...]
    """Rows of units or group names, which may name a column that the header leaves blank."""
    start: int
    """The first row that may be data."""


def find_header(rows: Rows, wanted: int | None) -> Header:
    top = np.flatnonzero(~rows.blank)[:SEARCHED_ROWS]
    if wanted is not None and not 0 <= wanted <= rows.grid.height:
        raise InputError(f"The header cannot be in row {wanted}: there are {rows.grid.height:,} rows.")
    if wanted:
        return below(rows, wanted - 1, ())
    if not rows.value_columns.any():
        row = int(top[np.argmax(rows.filled[top] >= rows.span)])
        return Header(None, (), row) if wanted == 0 else Header(row, (), row + 1)

    first = first_data_row(rows, top)
    above = [int(row) for row in top[top < first]]
    named = [row for row in above if could_be_names(rows, row)]
    if not named:
        return Header(None, (), next((row for row in above if is_data_with_gaps(rows, row)), first))
    if wanted == 0:
        return Header(None, (), best_names(rows, named))
    row = best_names(rows, named)
    return below(rows, row, (row - 1,) if row - 1 in above and rows.filled[row - 1] > 1 else ())


def first_data_row(rows: Rows, top: Indices) -> int:
    """The first row of values, other than details such as "Rows, 100" above the table."""
    solid = (rows.fits > rows.words) & (2 * rows.filled >= rows.span)
    candidates = top[solid[top]]
    candidates = candidates[~rows.first_cells(candidates).str.contains(r"^#[^0-9A-Za-z]|^//|:$").to_numpy()]
    first = next((int(row) for row in candidates if not has_number_names(rows, row)), None)
    if first is None:
        return int(top[np.argmax(rows.fits[top] > 0)])
    # Full names further down, over more data than stands above them, start the real table.
    for row in top[(top > first) & ~solid[top] & (rows.filled[top] >= rows.span) & (rows.fits[top] == 0)]:
        earlier = candidates[candidates < row]
        apart = rows.after_blank[row] or (rows.filled[earlier] < rows.span).all()
        later = candidates[candidates > row]
        if (
            rows.words[row] >= (rows.value_columns & rows.used_columns).sum()
            and apart
            and len(later) > len(earlier)
        ):
            texts = rows.grid.row_texts(row)
            if not any(rows.grid.row_texts(other) == texts for other in top[top < first]):
                return int(later[0])
    return first


def has_number_names(rows: Rows, row: int) -> bool:
    """Whether the numbers in a row are names: years, or a count such as 400, 410, 420."""
    grid = rows.grid
    cells = forms.is_number(grid.forms[:, row]) & rows.number_columns
    if rows.fits[row] > cells.sum() or not cells.any():
        return False
    names, under = grid.values[cells, row], grid.values[cells, row + 1 : row + BODY_SAMPLE]
    under = under[np.isfinite(under)]
    if not len(under):
        return False
    steps = np.diff(names)
    has_label = rows.filled[row] > len(names) or not grid.forms[rows.used_columns, row].all()
    whole = (names == np.round(names)).all()
    if whole and ((names >= 1700) & (names <= 2200)).all() and ((steps > 0).all() or (steps < 0).all()):
        if len(names) >= 3 and np.abs(steps).max() <= 10:
            return bool(np.mean(np.abs(under - names.mean()) <= np.ptp(names)) < 0.9)
        unlike = np.mean((under == np.round(under)) & (under > 1000) & (under < 3000)) < 0.1
        return bool(unlike and (has_label or (len(names) > 1 and np.abs(steps).max() <= 50)))
    counted = len(names) >= 3 and steps[0] != 0 and np.allclose(steps, steps[0])
    if rows.words[row]:
        return bool(counted)
    from_zero = whole and (names == np.arange(len(names))).all() and len(names) + has_label >= 3
    return bool(
        (from_zero or (counted and whole and has_label and len(names) > 3)) and np.mean(under % 1 > 0) > 0.5
    )


def could_be_names(rows: Rows, row: int) -> bool:
    cells = rows.grid.forms[rows.used_columns, row]
    wide = 2 * np.count_nonzero(cells) > rows.span or (rows.span == 2 and cells[-1] != forms.EMPTY)
    dated = forms.is_date(rows.grid.forms[rows.number_columns, row]).any()
    worded = rows.words[row] > rows.fits[row] or (dated and not rows.fits[row])
    return bool(wide and (worded or has_number_names(rows, row) or is_half_named(rows, row)))


def is_half_named(rows: Rows, row: int) -> bool:
    """Whether a row with as many words as numbers is like "score, 2020" rather than data with a stray word."""
    return bool(rows.words[row] == rows.fits[row] > 1)


def is_data_with_gaps(rows: Rows, row: int) -> bool:
    cells = rows.grid.forms[rows.value_columns, row]
    return bool((rows.fits[row] or (cells == forms.MISSING).any()) and rows.filled[row] >= rows.span)


def best_names(rows: Rows, candidates: list[int]) -> int:
    """The fullest row that is neither a remark nor units; of equals, the first after the last blank row."""

    def merit(row: int) -> tuple[bool, float, bool, int, int]:
        cells = [text for text in rows.grid.row_texts(row) if text]
        named = rows.grid.forms[rows.value_columns & rows.used_columns, row] != forms.EMPTY
        remark = bool(re.search(REMARK, cells[0]))
        under_names = row - 1 in candidates and looks_like_units(rows, row)
        fullness = named.sum() + min(len(set(cells)), rows.span) / (rows.span + 1)
        return not under_names, fullness, not remark, int(rows.blank[:row].sum()), row if remark else -row

    return max(candidates, key=merit)


def looks_like_units(rows: Rows, row: int) -> bool:
    texts = rows.grid.texts(np.flatnonzero(rows.value_columns & (rows.grid.forms[:, row] == forms.WORD)), row)
    return 2 * sum(UNIT.fullmatch(text) is not None for text in texts) >= max(len(texts), 1)


def below(rows: Rows, header: int, neighbours: tuple[int, ...]) -> Header:
    """Pass over the rows of units and descriptions under a header."""
    start = header + 1
    for row in np.flatnonzero(~rows.blank[header + 1 : header + 6]) + header + 1:
        labels = rows.grid.forms[rows.used_columns & ~rows.value_columns, row]
        worded = rows.words[row] > 0 and (rows.words[row] > 1 or not (labels == forms.WORD).any())
        unit_numbers = rows.words[row] > rows.fits[row] and looks_like_units(rows, row)
        if not (unit_numbers or (worded and not rows.fits[row])):
            break
        neighbours, start = (int(row), *neighbours), int(row) + 1
    return Header(header, neighbours, start)
