"""Sorting, which is only a way of looking: the table keeps its order, and each row its number."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from engine.progress import Progress, no_progress
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.sheet.cells import sorted_rows
from mvlr_gui.study.sheet.sheet import Sheet
from mvlr_gui.widgets.sheet.edit_queue import is_small
from mvlr_gui.widgets.sheet.model import Order

QUICK_ROWS = 20_000


class SortKey(NamedTuple):
    name: str
    is_fit: bool
    """Whether it is ŷ or the residual, whose names a column may have too."""
    falling: bool

    def place_in(self, sheet: Sheet) -> int | None:
        places = range(len(sheet.names), sheet.width) if self.is_fit else range(len(sheet.names))
        return next((place for place in places if sheet.name(place) == self.name), None)


class Sorting(QObject):
    """An edited cell does not sort the rows again, since they would jump away under the cursor."""

    changed = Signal()

    def __init__(self, parent: QObject, lab: Lab) -> None:
        super().__init__(parent)
        self.key: SortKey | None = None
        self.order: Order | None = None
        self._lane = lab.jobs.lane()
        self._sorted_count = 0
        self._is_due = False
        lab.document.replaced.connect(self._forget)

    def sort(self, sheet: Sheet, place: int, falling: bool, step: int | None) -> None:
        self.key = SortKey(sheet.name(place), place >= len(sheet.names), falling)
        self._sorted_count, self._is_due = sheet.table.row_count, False

        def work(progress: Progress) -> Order:
            return Order.of(sorted_rows(sheet, place, step, falling, progress))

        column = sheet.stored(place)
        if (
            is_small(sheet.table)
            and self._sorted_count <= QUICK_ROWS
            and not (column and column.kind == "text")
        ):
            self._lane.cancel()
            self._take(work(no_progress))
        else:
            self._lane.submit("Sorting", work, self._take, abandoned=self.clear)

    def cycle(self, sheet: Sheet, place: int, step: int | None) -> None:
        """Rising, then falling, then as in the table."""
        key = self.key if self.key and self.key.place_in(sheet) == place else None
        if key and key.falling:
            self.clear()
        else:
            self.sort(sheet, place, bool(key), step)

    def clear(self) -> None:
        self._forget()
        self.changed.emit()

    def follow(self, sheet: Sheet) -> None:
        """New rows end the sort, so that they show where they were put. After a deletion it is due again."""
        if self.key and sheet.table.row_count > self._sorted_count:
            self._forget()
        elif self.key and sheet.table.row_count < self._sorted_count:
            self._lane.cancel()
            self.order, self._sorted_count, self._is_due = None, sheet.table.row_count, True

    def resume(self, sheet: Sheet, step: int | None) -> None:
        """Sort again if that is due, once the column has its values."""
        if self.key and self._is_due:
            if (place := self.key.place_in(sheet)) is None:
                self.clear()
            elif sheet.stored(place) or sheet.aligned:
                self.sort(sheet, place, self.key.falling, step)

    def _forget(self) -> None:
        self._lane.cancel()
        self.key, self.order, self._is_due = None, None, False

    def _take(self, order: Order) -> None:
        self.order = order
        self.changed.emit()
