"""Marks that stand at points."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen, QPixmap, QPixmapCache

from engine.types import Array, Indices
from mvlr_gui.widgets.plot.frame import Frame, faded
from mvlr_gui.widgets.plot.shapes import polygon_of

BEAD = 5.5  # Pixels.
MOST_BEADS = 60
_TURNS = np.arange(10) * np.pi / 5
_STAR = np.column_stack([np.sin(_TURNS), -np.cos(_TURNS)]) * np.tile([1.0, 0.45], 5)[:, None]


def _sprites(colours: Sequence[QColor], diameter: float, ratio: float) -> QPixmap:
    """A dot of each colour, side by side."""
    key, sprite = f"dots {[colour.rgba() for colour in colours]} {diameter} {ratio}", QPixmap()
    if not QPixmapCache.find(key, sprite):
        side = ceil(diameter * ratio) + 2
        sprite = QPixmap(side * len(colours), side)
        sprite.fill(Qt.GlobalColor.transparent)
        with QPainter(sprite) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            middles = [[side * (place + 0.5), side / 2] for place in range(len(colours))]
            _discs(painter, np.array(middles), diameter * ratio, colours)
        QPixmapCache.insert(key, sprite)
    return sprite


def _discs(painter: QPainter, pixels: Array, diameter: float, colours: Sequence[QColor]) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    for (x, y), colour in zip(pixels.tolist(), colours, strict=True):
        painter.setBrush(colour)
        painter.drawEllipse(QPointF(x, y), diameter / 2, diameter / 2)


def row_names(positions: Indices) -> Callable[[int], str]:
    return lambda place: f"row {positions[place] + 1}"


@dataclass(eq=False)
class Dots:
    points: Array
    colour: str
    size: float = 7.0
    opacity: float = 1.0
    name_of: Callable[[int], str] | None = None
    """What the readout calls the dot at a place."""
    groups: Indices | None = None
    """For each dot, its place in `palette`, which then stands in for `colour`."""
    palette: Sequence[str] = ()

    @staticmethod
    def of_rows(points: Array, colour: str, positions: Indices | None = None) -> "Dots":
        """Smaller and fainter the more there are, so that density shows. `positions` are in the table."""
        name_of = None if positions is None else row_names(positions)
        return Dots(points, colour, *((7.0, 0.8) if len(points) <= 200 else (4.5, 0.5)), name_of)

    def nearest(self, point: Array, frame: Frame, reach: float = 9) -> int | None:
        """The dot under the pointer, if there is one."""
        near = frame.nearest(self.points, point, reach)
        return near[1] if near else None

    def paint(self, painter: QPainter, frame: Frame) -> None:
        pixels = frame.pixels(self.points)
        in_view = frame.holds(pixels, self.size)
        pixels, diameter = pixels[in_view], self.size * frame.look.line_scale**0.7
        groups = np.zeros(len(pixels), np.intp) if self.groups is None else self.groups[in_view]
        colours = [faded(colour, self.opacity) for colour in self.palette or [self.colour]]
        if len(pixels) < 8 or painter.paintEngine().type() != QPaintEngine.Type.Raster:
            _discs(painter, pixels, diameter, [colours[group] for group in groups.tolist()])
            return
        # Stamping one small picture is some twenty times as fast as drawing each circle.
        ratio = painter.deviceTransform().m11()
        sprite = _sprites(colours, diameter, ratio)
        stamps = PrimitiveArray(QPainter.PixmapFragment, 10)
        stamps.resize(len(pixels))
        stamps.ndarray()[:, :2] = pixels
        stamps.ndarray()[:, 2:] = 0, 0, sprite.height(), sprite.height(), 1 / ratio, 1 / ratio, 0, 1
        stamps.ndarray()[:, 2] = groups * sprite.height()
        painter.drawPixmapFragments(*stamps.drawargs(), sprite)  # type: ignore[call-arg]


@dataclass(eq=False)
class Beads:
    """Dots along a path, where its points lie far enough apart to count. More appear in a zoom."""

    points: Array
    colour: str

    def paint(self, painter: QPainter, frame: Frame) -> None:
        pixels = frame.pixels(self.points)
        with np.errstate(invalid="ignore"):
            apart = np.abs(np.diff(pixels, axis=0)).max(axis=1) > BEAD
        shown = self.points[1:][apart & frame.holds(pixels[1:])]
        Dots(shown[:MOST_BEADS], self.colour, BEAD).paint(painter, frame)


@dataclass(eq=False)
class Marker:
    """One point that matters, outlined so that it shows on any shade."""

    point: Array
    colour: str
    shape: Literal["dot", "ring", "star"] = "dot"
    size: float = 12.0

    def paint(self, painter: QPainter, frame: Frame) -> None:
        pixel, look = frame.pixels(self.point), frame.look
        if not frame.holds(pixel, self.size):
            return
        radius = self.size / 2 * look.line_scale**0.7
        fill, edge = (look.card, self.colour) if self.shape == "ring" else (self.colour, look.card)
        painter.setPen(QPen(QColor(edge), (2.5 if self.shape == "ring" else 1.2) * look.line_scale))
        painter.setBrush(QColor(fill))
        if self.shape == "star":
            painter.drawPolygon(polygon_of(pixel + radius * _STAR))
        else:
            painter.drawEllipse(QPointF(*pixel), radius, radius)
