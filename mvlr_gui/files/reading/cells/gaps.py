"""Cells that stand for no value, and what they say about why."""

import re
from collections.abc import Sequence

import numpy as np

from engine.types import Mask
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.cells.columns import Cells
from mvlr_gui.files.reading.options import Note, Override, Remedy, Way
from mvlr_gui.files.reading.wording import EXAMPLES, examples, first_few, quoted
from mvlr_gui.study.data.table import Column

ERROR_STARTS = ("#", "Err:")
INFINITY = re.compile(r"inf|∞|[0-9][ed]\+?[0-9]{3}", re.IGNORECASE)
CAUSES = {
    "#DIV/0!": "a formula divides by zero",
    "#N/A": "a lookup found nothing",
    "#NAME?": "a formula has a name that the spreadsheet does not know",
    "#NUM!": "a formula has no numeric result",
    "#REF!": "a formula refers to a deleted cell",
    "#VALUE!": "a formula was given text for a number",
    "#SPILL!": "other cells are in the way of a formula's results",
    "#": "the column was too narrow to show the value",
}
NA = ("NA", "na")
RAREST_LEVEL = 0.1
REGIONS = ("EU", "EMEA", "APAC", "LATAM")


def note_errors(cells: Cells) -> None:
    if not cells.count(forms.MISSING):
        return
    said = [
        f"{quoted(text)}, first in row {row + 1} ({CAUSES.get(text.rstrip('#') or '#', 'a formula failed')})"
        for text, row in cells.gaps.items()
        if text.startswith(ERROR_STARTS)
    ]
    if said:
        cells.note(f"has spreadsheet errors, taken as missing: {'; '.join(said[:EXAMPLES])}.")
    if endless := [(f"row {row + 1}", text) for text, row in cells.gaps.items() if INFINITY.search(text)]:
        cells.note(f"has infinities, which no model can fit, taken as missing: first {examples(endless)}.")


def has_na(cells: Cells) -> bool:
    return cells.count(forms.MISSING) > 0 and any(text in cells.gaps for text in NA)


def na_levels(cells: Cells) -> Mask:
    """The cells in which NA is a level, such as North America or Namibia."""
    found = np.zeros(len(cells.rows), bool)
    if not has_na(cells) or cells.asks(Way.NA_MISSING):
        return found
    if cells.known:
        is_level = any(text in cells.known.levels for text in NA)
    elif not (is_level := cells.asks(Way.NA_LEVEL)) and (is_level := is_among_codes(cells)):
        cells.note("holds short codes, so NA is read as one of them.", Way.NA_MISSING)
    if is_level:
        missing = cells.forms == forms.MISSING
        found[missing] = cells.texts(missing).is_in(NA).to_numpy()
    return found


def is_among_codes(cells: Cells) -> bool:
    """Whether NA looks like the other levels, and is not far rarer than they are."""
    others = cells.sample(cells.forms >= forms.WORD).unique()
    if cells.count(forms.MISSING) * len(others) < RAREST_LEVEL * np.count_nonzero(cells.forms >= forms.WORD):
        return False
    alike = others.filter(others.str.contains("^[A-Z]{2}$" if "NA" in cells.gaps else "^[a-z]{2}$"))
    return len(alike) > len(others) / 2 or others.is_in(REGIONS).any()


def na_notes(found: Sequence[Cells], columns: Sequence[Column]) -> list[Note]:
    """One note for all the categories, since a file may have dozens with NA."""
    names = [
        quoted(cells.name)
        for cells, column in zip(found, columns, strict=True)
        if column.kind == "category" and has_na(cells) and not cells.known
        if not cells.asks(Way.NA_MISSING) and set(NA).isdisjoint(column.levels)
    ]
    remedy = Remedy("Make NA a level", Override(Way.NA_LEVEL))
    return [Note(f"NA is taken as missing among the levels of {first_few(names)}.", remedy)] if names else []
