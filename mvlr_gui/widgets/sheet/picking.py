"""The table's selection and pointer, shared with the plots and the worked step."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QObject, Signal

from engine.types import Indices
from mvlr_gui.state.lab import Lab
from mvlr_gui.widgets.sheet.view import SheetView

MOST_RUNS = 100  # Qt is slow with many separate blocks. With more, the rows are only tinted.

_Flag = QItemSelectionModel.SelectionFlag


class Picking(QObject):
    changed = Signal()
    """The selection or the cursor."""

    def __init__(self, view: SheetView, lab: Lab) -> None:
        super().__init__(view)
        self.view, self.lab, self.cells = view, lab, view.cells
        self.is_following = False
        """While this is set, the view's selection changes for other reasons than the user's choice."""
        self._shared = lab.selection.rows
        self._hovered: tuple[int, str] | None = None
        view.selectionModel().selectionChanged.connect(self._share)
        view.selectionModel().currentChanged.connect(self.changed)
        view.hovered.connect(self._hover)
        lab.selection.changed.connect(self._follow)
        lab.selection.pointed.connect(self._follow_pointer)

    def _spans(self) -> list[tuple[int, int, range]]:
        """The first line, the end and the places of each selected block, or else of the cursor."""
        spans = [
            (part.top(), part.bottom() + 1, range(part.left(), part.right() + 1))
            for part in self.view.selectionModel().selection().toList()
            if part.isValid()
        ]
        if not spans and not len(self.lab.selection.rows) and (cell := self.view.currentIndex()).isValid():
            return [(cell.row(), cell.row() + 1, range(cell.column(), cell.column() + 1))]
        return spans

    def blocks(self) -> list[tuple[Indices, range]]:
        """The rows and the places of each selected block."""
        found = [(self.cells.rows_at(first, end), places) for first, end, places in self._spans()]
        return found or [(self.lab.selection.rows, range(self.cells.sheet.width))]

    def has_rows(self) -> bool:
        return any(first < self.cells.row_count for first, _, _ in self._spans()) or bool(len(self._shared))

    def first_line(self) -> int:
        """Of the selection. Without one, it is the line after the last row."""
        if spans := self._spans():
            return min(first for first, _, _ in spans)
        return int(self.cells.lines_of(self._shared).min(initial=self.cells.row_count))

    def rows(self) -> Indices:
        """In the order on show."""
        blocks = self.blocks()
        if len(blocks) == 1 and self._spans():
            return blocks[0][0]
        lines = self._rising([self.cells.lines_of(rows) for rows, _ in blocks])
        return self.cells.order.rows[lines] if self.cells.order else lines

    def places(self) -> list[int]:
        if spans := self._spans():
            return sorted(set().union(*(places for _, _, places in spans)))
        return list(range(self.cells.sheet.width if len(self._shared) else 0))

    def _rising(self, parts: list[Indices]) -> Indices:
        marked = np.zeros(self.cells.row_count, bool)
        for part in parts:
            marked[part] = True
        return np.flatnonzero(marked)

    def _share(self) -> None:
        if self.is_following:
            return
        parts = self.view.selectionModel().selection().toList()
        self._shared = self._rising([self.cells.rows_at(part.top(), part.bottom() + 1) for part in parts])
        self.lab.selection.select(self._shared)
        self._shared = self.lab.selection.rows
        self.view.redraw()
        self.changed.emit()

    def _follow(self) -> None:
        if self.lab.selection.rows is not self._shared and self.view.isVisible():
            self.show_selection(scroll=True)

    def catch_up(self) -> None:
        """With a new sheet, or with what was picked while the table was hidden."""
        self._follow()
        if self._hovered and self._hovered[0] >= self.cells.row_count:
            self._hover(QModelIndex())
        self.light(scroll=False)

    def show_selection(self, scroll: bool) -> None:
        cells, model = self.cells, self.view.selectionModel()
        self._shared = rows = self.lab.selection.rows
        lines = self._rising([cells.lines_of(rows[rows < cells.row_count])])
        starts = np.flatnonzero(np.diff(lines, prepend=-2) > 1)
        selection = QItemSelection()
        if 0 < len(starts) <= MOST_RUNS:
            for first, last in zip(
                lines[starts].tolist(), lines[np.roll(starts, -1) - 1].tolist(), strict=True
            ):
                selection.select(cells.index(first, 0), cells.index(last, cells.sheet.width - 1))
        if len(lines):
            self.view.finish_typing()
        self.is_following = True
        if len(lines) and scroll:
            place = max(self.view.currentIndex().column(), 0)
            model.setCurrentIndex(cells.index(int(lines[0]), place), _Flag.NoUpdate)
        model.select(selection, _Flag.ClearAndSelect)
        self.is_following = False
        self.view.redraw()
        self.changed.emit()

    def _hover(self, index: QModelIndex) -> None:
        names = self.cells.sheet.names
        is_cell = index.isValid() and index.row() < self.cells.row_count and index.column() < len(names)
        cell = (self.cells.line(index.row()).row, names[index.column()]) if is_cell else None
        if cell != self._hovered:
            self._hovered = cell
            self.lab.selection.point_at(cell)

    def _follow_pointer(self) -> None:
        if self.view.isVisible():
            self.light(scroll=True)

    def light(self, scroll: bool) -> None:
        """Light the cell that another panel points at, or else the one that a lesson marks."""
        selection, view = self.lab.selection, self.view
        cell = selection.cell if selection.cell and selection.cell != self._hovered else selection.marked
        lit: tuple[int, list[int]] = -1, []
        if cell and cell[0] < self.cells.row_count:
            lit = cell[0], self.cells.sheet.places_of(cell[1])
            if scroll and lit != view.delegate.lit and not self._hovered:
                line = int(self.cells.lines_of(np.array([cell[0]]))[0])
                view.scrollTo(self.cells.index(line, lit[1][0] if lit[1] else max(view.columnAt(0), 0)))
        if lit != view.delegate.lit:
            view.delegate.lit = lit
            view.viewport().update()
