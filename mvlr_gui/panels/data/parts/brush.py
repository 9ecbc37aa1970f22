"""Selecting rows with a click on a dot, or with a box dragged around many."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from engine.types import Array, Indices, Mask
from mvlr_gui.state.lab import Lab
from mvlr_gui.widgets.plot import Mark, Plot, Polygons

DRAG_PIXELS = 4


def select(lab: Lab, rows: Indices) -> None:
    """With Ctrl, they join the selection."""
    is_adding = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier
    lab.selection.select(np.union1d(lab.selection.rows, rows) if is_adding else rows)


def inside(x: Array, y: Array, first: Array, second: Array) -> Mask:
    low, high = np.minimum(first, second), np.maximum(first, second)
    return np.asarray((x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1]))


class Brush(QObject):
    """A drag draws the box, so panning takes Shift."""

    moved = Signal()

    def __init__(self, lab: Lab, plot: Plot, rows_in: Callable[[Array, Array], Indices]) -> None:
        """`rows_in` gives those between two corners, whether or not they are in the plotted sample."""
        super().__init__(plot)
        self._lab, self._plot, self._rows_in = lab, plot, rows_in
        self._start: Array | None = None
        self._end: Array | None = None
        plot.grabs, plot.grab_cursor = lambda point: "rows" in plot.marks, Qt.CursorShape.CrossCursor
        plot.pressed.connect(self._begin)
        plot.dragged.connect(self._drag)
        plot.released.connect(self._finish)

    @property
    def marks(self) -> dict[str, Mark]:
        if self._start is None or self._end is None:
            return {}
        (left, bottom), (right, top), colour = self._start, self._end, self._lab.look.text
        corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
        return {"box": Polygons([corners], [colour], colour, 0.1)}

    def _begin(self, point: Array) -> None:
        self._start, self._end = point, None

    def _drag(self, point: Array) -> None:
        if (
            self._start is not None
            and np.abs((point - self._start) * self._plot.frame.scale).max() > DRAG_PIXELS
        ):
            self._end = point
            self.moved.emit()

    def _finish(self) -> None:
        start, end, self._start, self._end = self._start, self._end, None, None
        if start is not None and end is not None:
            select(self._lab, self._rows_in(start, end))
            self.moved.emit()
