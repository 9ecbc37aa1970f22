"""Marks that cover an area."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from engine.types import Array
from mvlr_gui.widgets.plot.frame import Frame, faded

FAR = 30_000  # Pixels. Qt's rasteriser is exact only up to about here.


def polygon_of(pixels: Array) -> QPolygonF:
    polygon: QPolygonF = create_qpolygonf(len(pixels))
    if len(pixels):
        ndarray_from_qpolygonf(polygon)[:] = pixels
    return polygon


@dataclass(eq=False)
class Boxes:
    """Filled rectangles: bars, or the cells of a map."""

    corners: Array
    """Rows of left, bottom, right, top."""
    fills: Sequence[str]
    opacity: float = 1.0

    def paint(self, painter: QPainter, frame: Frame) -> None:
        pixels = np.clip(frame.pixels(self.corners.reshape(-1, 2)), -FAR, FAR).reshape(-1, 4).round()
        colours = {fill: faded(fill, self.opacity) for fill in set(self.fills)}
        for (left, bottom, right, top), fill in zip(pixels.tolist(), self.fills, strict=True):
            # A bar of one row among a million still shows, and wide neighbours stand a pixel apart.
            width, height = max(right - left - (right - left > 4), 1), max(bottom - top, 1)
            painter.fillRect(QRectF(left, bottom - height, width, height), colours[fill])


@dataclass(eq=False)
class Polygons:
    """Closed shapes, each over those before it. With no fills they are outlines."""

    shapes: Sequence[Array] | Array
    fills: Sequence[str] = ()
    edge: str = ""
    opacity: float = 1.0
    edge_opacity: float = 1.0

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if isinstance(self.shapes, np.ndarray):
            # For many small shapes, plain lists are quicker than a call to NumPy for each.
            meshes = np.clip(frame.pixels(self.shapes), -FAR, FAR).tolist()
            polygons = [QPolygonF([QPointF(x, y) for x, y in corners]) for corners in meshes]
        else:
            polygons = [polygon_of(np.clip(frame.pixels(shape), -FAR, FAR)) for shape in self.shapes]
        # A smooth hairline over a jagged fill looks like a smooth fill, at a fraction of the cost.
        pen = QPen(faded(self.edge, self.edge_opacity), 0) if self.edge else None
        for place, polygon in enumerate(polygons):
            if self.fills:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faded(self.fills[place], self.opacity))
                painter.drawPolygon(polygon)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if pen:
                painter.setPen(pen)
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawPolygon(polygon)
