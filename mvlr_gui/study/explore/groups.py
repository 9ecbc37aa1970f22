"""Rows sorted into a few groups by one column, to colour them by."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from engine.types import Array, Indices
from mvlr_gui.study.data.model_columns import GAP_LEVEL
from mvlr_gui.study.data.table import Column
from mvlr_gui.study.project.column_roles import examined
from mvlr_gui.study.text.numbers import format_value

MOST_GROUPS = 7  # As many as there are colours to tell apart, beside grey.


@dataclass(frozen=True, eq=False)
class Groups:
    values: Array
    """Those with a group of their own, rising. One more group takes the rarer ones and the gaps."""
    names: tuple[str, ...]
    rest: str
    """The name of that last group, if it has rows."""

    def places(self, cells: Array) -> Indices:
        places = np.full(len(cells), len(self.values), np.intp)
        for place, value in enumerate(self.values):
            places[cells == value] = place
        return places


_GROUPS: WeakKeyDictionary[Column, Groups] = WeakKeyDictionary()
_DIVIDES: WeakKeyDictionary[Column, bool] = WeakKeyDictionary()


def groups_of(column: Column) -> Groups:
    if column not in _GROUPS:
        values, counts = np.unique(column.usable[~column.missing], return_counts=True)
        kept = np.sort(values[np.argsort(-counts, kind="stable")[:MOST_GROUPS]])
        names = (column.levels[int(value)] if column.levels else format_value(value, 12) for value in kept)
        rest = "(others)" if len(kept) < len(values) else GAP_LEVEL if column.missing_count else ""
        _GROUPS[column] = Groups(kept, tuple(names), rest)
    return _GROUPS[column]


def divides_rows(column: Column) -> bool:
    """A category, or numbers that repeat a few values, as codes do."""
    if column not in _DIVIDES:
        values = examined(column)
        count = len(set(values[~np.isnan(values)].tolist()))  # np.unique would load numpy.ma at the start.
        is_code = column.kind == "number" and 1 < count <= min(MOST_GROUPS, len(values) / 3)
        _DIVIDES[column] = is_code or column.kind == "category"
    return _DIVIDES[column]
