"""Whether names further down start another table, or only head another page of the same one."""

import re
from dataclasses import dataclass

import numpy as np

from engine.types import Indices, Mask
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.finding.header import Header, has_number_names
from mvlr_gui.files.reading.finding.remarks import CREDIT, RULE, has_gaps
from mvlr_gui.files.reading.finding.rows import RowFit

NO_TITLE = re.compile(rf"{CREDIT}|{RULE}|^(?:[#%*†]|//)|(?i:\b(?:page|cont(?:inued|'?d|\.)))")
MOST_BREAKS = 300
SURE_NAMES = 3
"""So many different words among numbers are names, even with no gap or title above them."""


@dataclass(frozen=True)
class NextTable:
    start: int
    header: int


def next_table(rows: RowFit, keep: Mask, repeated: Mask, header: Header) -> NextTable | None:
    """`repeated` marks the rows that are copies of the header's."""
    is_data = keep & ~repeated & (rows.fits > 0) & (rows.filled >= min(rows.span, 2))
    data = np.flatnonzero(is_data)
    if len(data) < 2:
        return None
    # Only the first row of names under a title or a gap, or a row of words alone, can start a table.
    worded = (rows.fits == 0) & (rows.words > 0)
    breaks = keep & (rows.filled > 1) & (worded | ~np.roll(is_data, 1))
    breaks[: data[0] + 1] = breaks[data[-1] :] = False
    breaks &= ~is_data | (rows.after_blank & bool(header.row is not None)) | np.roll(rows.filled == 1, 1)
    known = {wording(rows, row) for row in np.flatnonzero(~rows.blank[: header.start]).tolist()}
    for row in np.flatnonzero(breaks)[:MOST_BREAKS].tolist():
        gap = np.arange(data[np.searchsorted(data, row) - 1] + 1, row)
        apart = bool(rows.after_blank[[*gap, row]].any())
        titles = titles_in(rows, gap, known) if apart or rows.uneven[gap].any() or len(known) > 1 else []
        if repeated[row]:
            is_new = bool(titles)
        elif is_data[row]:
            is_new = header.row is not None and are_other_years(rows, row, header.row)
        else:
            first_gap = apart and not rows.blank[data[0] : gap[0]].any()
            is_new = are_names(rows, row, 1 if titles or first_gap else 2 if apart else SURE_NAMES)
        if is_new:
            return NextTable(titles[0] if titles else row, row)
    return None


def wording(rows: RowFit, row: int) -> str:
    """Without figures, so that the heading of one page is that of the next."""
    return re.sub(r"[\W\d]+", "", "".join(rows.grid.row_texts(row))).casefold()


def titles_in(rows: RowFit, gap: Indices, known: set[str]) -> list[int]:
    lines = gap[~rows.blank[gap] & ((rows.filled[gap] == 1) | rows.uneven[gap]) & ~has_gaps(rows, gap)]
    return [
        row
        for row in lines.tolist()
        if wording(rows, row) not in known and not NO_TITLE.search(" ".join(rows.filled_texts(row)))
    ]


def are_names(rows: RowFit, row: int, fewest_words: int) -> bool:
    """Whether a row of words stands over more data, and is no record such as "Bob, absent, absent"."""
    texts = rows.filled_texts(row)
    under = rows.fits[row + 1 : row + 3].any()
    wordy = rows.words[row] >= fewest_words and not rows.fits[row] and len(set(texts)) > len(texts) / 2
    varied = rows.words_among_values(row).n_unique() >= min(rows.words[row], 2)
    odd = NO_TITLE.match(texts[0]) or has_gaps(rows, np.array([row]))[0]
    return bool(under and wordy and varied and not odd)


def are_other_years(rows: RowFit, row: int, header: int) -> bool:
    """Whether a row has numbers for names, as the header has."""
    return bool(forms.is_number(rows.forms[:, header]).any() and has_number_names(rows, row))
