"""Marks made of lines."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from engine.types import Array, Indices, Mask
from mvlr_gui.widgets.plot.frame import Frame
from mvlr_gui.widgets.plot.shapes import polygon_of

CELL = 2.0  # Pixels. Steps shorter than this merge.
LONG = 14.0
INK = 7_000.0  # Pixels of wide, smooth line that a path may spend on long segments, and again on short ones.


def draw_segments(painter: QPainter, segments: Array, pen: QPen) -> None:
    """Separate segments: a wide joined line takes a thousand times as long where it crosses itself."""
    if len(segments):
        lines = PrimitiveArray(QLineF, 4)
        lines.resize(len(segments))
        lines.ndarray()[:] = segments
        painter.setPen(pen)
        painter.drawLines(*lines.drawargs())


def draw_hairlines(painter: QPainter, segments: Array, colour: QColor) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    draw_segments(painter, segments, QPen(colour, 0))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@dataclass(frozen=True)
class _Thinned:
    """A path cut down to what pixels can show."""

    frame: Frame
    segments: Array
    ends: Indices
    """The point at which each segment ends."""
    bold: Mask
    """Past the ink budget a path has filled its area, and hairlines look the same."""
    corners: Indices

    @staticmethod
    def of(points: Array, frame: Frame, ink: float) -> "_Thinned":
        pixels = frame.pixels(points)
        cells = np.floor(pixels / CELL)
        keep = np.ones(len(points), bool)
        keep[1:-1] = (cells[1:-1, 0] != cells[:-2, 0]) | (cells[1:-1, 1] != cells[:-2, 1])
        corners = np.flatnonzero(keep)
        segments, visible = frame.clipped(pixels[corners[:-1]], pixels[corners[1:]])
        ends = corners[1:][visible]
        if len(segments) > 50:
            keys = (segments / CELL + 16).astype(np.int64) @ (1 << np.arange(0, 60, 15))
            fresh = np.sort(np.unique(keys, return_index=True)[1])
            segments, ends = segments[fresh], ends[fresh]
        lengths = np.hypot(segments[:, 2] - segments[:, 0], segments[:, 3] - segments[:, 1])
        long = lengths > LONG
        spent = np.where(long, np.cumsum(lengths * long), np.cumsum((lengths + 4) * ~long))
        return _Thinned(frame, segments, ends, spent <= ink, corners)


@dataclass(eq=False)
class Line:
    """Points joined in order. NaN breaks the line."""

    points: Array
    colour: str
    width: float = 2.0
    opacity: float = 1.0
    dashed: bool = False
    ink: float = INK
    name_of: Callable[[int], str] | None = None
    """What the readout calls the point at a place."""
    _thinned: _Thinned | None = field(default=None, init=False, repr=False)

    def thinned(self, frame: Frame) -> _Thinned:
        if not self._thinned or self._thinned.frame != frame:
            self._thinned = _Thinned.of(self.points, frame, self.ink)
        return self._thinned

    def paint(self, painter: QPainter, frame: Frame) -> None:
        self.paint_up_to(painter, frame, len(self.points))

    def paint_up_to(self, painter: QPainter, frame: Frame, last: int) -> None:
        thinned, pen = self.thinned(frame), frame.pen(self.colour, self.width, self.opacity, self.dashed)
        count = int(thinned.ends.searchsorted(last, side="right"))
        segments, bold = thinned.segments[:count], thinned.bold[:count]
        if not bold.all():
            draw_hairlines(painter, segments[~bold], pen.color())
        wide = segments[bold]
        if self.dashed and len(wide):
            # Dashes only carry on from one segment to the next along a joined line.
            painter.setPen(pen)
            for piece in np.split(wide, np.flatnonzero((wide[1:, :2] != wide[:-1, 2:]).any(axis=1)) + 1):
                painter.drawPolyline(polygon_of(np.vstack([piece[:1, :2], piece[:, 2:]])))
        else:
            draw_segments(painter, wide, pen)


@dataclass(eq=False)
class Trail:
    """A line up to one of its points, and on to the head. A line kept between frames is thinned once."""

    line: Line
    last: int
    head: Array

    @property
    def points(self) -> Array:
        return np.vstack([self.line.points[: self.last + 1], self.head])

    @property
    def travelled(self) -> Line:
        return replace(self.line, points=self.line.points[: self.last + 1])

    def paint(self, painter: QPainter, frame: Frame) -> None:
        line = self.line
        line.paint_up_to(painter, frame, self.last)
        corners = line.thinned(frame).corners
        corner = corners[corners.searchsorted(self.last, side="right") - 1]
        Segments(line.points[corner][None], self.head[None], line.colour, line.width).paint(painter, frame)


@dataclass(eq=False)
class Segments:
    starts: Array
    ends: Array
    colour: str
    width: float = 1.0
    opacity: float = 1.0
    dashed: bool = False

    def paint(self, painter: QPainter, frame: Frame) -> None:
        segments, _ = frame.clipped(frame.pixels(self.starts), frame.pixels(self.ends))
        pen = frame.pen(self.colour, self.width, self.opacity, self.dashed)
        if len(segments) > 120:
            draw_hairlines(painter, segments, pen.color())
        else:
            draw_segments(painter, segments, pen)


@dataclass(eq=False)
class Rule:
    """A dashed line across the whole plot, at one value of x or of y."""

    value: float
    colour: str
    vertical: bool = False

    def paint(self, painter: QPainter, frame: Frame) -> None:
        ends = np.array(
            [(self.value, y) for y in frame.y] if self.vertical else [(x, self.value) for x in frame.x]
        )
        Segments(ends[:1], ends[1:], self.colour, 1.3, dashed=True).paint(painter, frame)


@dataclass(eq=False)
class Arrow:
    """From a point, `length` pixels along a direction that is given in the plot's own units."""

    start: Array
    direction: Array
    length: float
    colour: str

    def tip(self, frame: Frame) -> Array:
        """In the plot's own units."""
        unit = self.direction / np.abs(self.direction).max()
        reach = self.length * frame.look.line_scale**0.5
        return np.asarray(self.start + unit * reach / np.hypot(*(unit * frame.scale)))

    def paint(self, painter: QPainter, frame: Frame) -> None:
        start = frame.pixels(self.start)
        if not self.direction.any() or not frame.holds(start):
            return
        tip = frame.pixels(self.tip(frame))
        if not (length := np.hypot(*(tip - start))) > 0:
            return
        back = (start - tip) / length * 10 * frame.look.line_scale**0.7
        side = np.array([back[1], -back[0]]) * 0.45
        painter.setPen(frame.pen(self.colour, 2))
        painter.drawLine(QPointF(*start), QPointF(*(tip + back)))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self.colour))
        painter.drawPolygon(polygon_of(np.array([tip, tip + back + side, tip + back - side])))
