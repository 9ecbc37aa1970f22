"""The map from a plot's numbers to its pixels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from engine.types import Array, Mask
from mvlr_gui.theme import Look

Span: TypeAlias = tuple[float, float]
FARTHEST = 1e14  # Pixels. Rounding decides where a line between two such points crosses the plot.


def padded(*values: ArrayLike, margin: float = 0.06) -> Span:
    """A range that holds all the finite values, and is never empty."""
    joined = np.concatenate([np.ravel(each) for each in values]).astype(float)
    finite = joined[np.isfinite(joined)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
    size = max(abs(low), abs(high))
    room = margin * (high - low) if high - low > max(1e-12 * size, 1e-200) else max(0.1 * size, size < 1e-190)
    return low - room, high + room


@dataclass(frozen=True)
class Frame:
    x: Span
    y: Span
    width: float
    height: float
    look: Look

    @cached_property
    def scale(self) -> Array:
        """Pixels to a unit. Pixels count downward."""
        return np.array([self.width / (self.x[1] - self.x[0]), self.height / (self.y[0] - self.y[1])])

    @cached_property
    def corner(self) -> Array:
        return np.array([self.x[0], self.y[1]])

    @property
    def middle(self) -> Array:
        return np.array([sum(self.x) / 2, sum(self.y) / 2])

    @property
    def half_size(self) -> Array:
        return np.array([(self.x[1] - self.x[0]) / 2, (self.y[1] - self.y[0]) / 2])

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    def pixels(self, points: ArrayLike) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(np.subtract(points, self.corner) * self.scale)

    def point(self, x: float, y: float) -> Array:
        return np.asarray((x, y) / self.scale + self.corner)

    def holds(self, pixels: Array, margin: float = 0) -> Mask:
        x, y = pixels[..., 0], pixels[..., 1]
        return (x >= -margin) & (x <= self.width + margin) & (y >= -margin) & (y <= self.height + margin)

    def nearest(self, points: Array, point: Array, reach: float) -> tuple[float, int] | None:
        """The distance in pixels to the nearest of `points` in view, and its place, if it is within reach."""
        pixels = self.pixels(points)
        places = np.flatnonzero(self.holds(pixels))
        distances = np.hypot(*(pixels[places] - self.pixels(point)).T)
        if distances.min(initial=np.inf) > reach * self.look.line_scale:
            return None
        return float(distances.min()), int(places[distances.argmin()])

    def is_near(self, first: Array, second: Array, reach: float = 14) -> bool:
        return self.nearest(first[None], second, reach) is not None

    def clipped(self, starts: Array, ends: Array, margin: float = 8) -> tuple[Array, Mask]:
        """The parts of segments that are in view, as rows of x₁, y₁, x₂, y₂, and which segments have one.

        Qt draws nonsense, slowly, towards a point that is billions of pixels away.
        """
        visible = self.holds(starts, margin) & self.holds(ends, margin)
        if visible.all():
            return np.hstack([starts, ends]), visible
        low, high = np.array([-margin, -margin]), np.array([self.width + margin, self.height + margin])
        with np.errstate(all="ignore"):
            # Measuring from the nearer end keeps the digits that matter.
            flip = (np.abs(starts).sum(axis=1) > np.abs(ends).sum(axis=1))[:, None]
            near, far = np.where(flip, ends, starts), np.where(flip, starts, ends)
            is_placed = np.abs(near).max(axis=1) < FARTHEST
            along = np.where(far == near, 1e-30, far - near)
            first, second = (low - near) / along, (high - near) / along
            enter = np.maximum(np.minimum(first, second).max(axis=1), 0)[:, None]
            leave = np.minimum(np.maximum(first, second).min(axis=1), 1)[:, None]
            near, far = near + enter * along, near + leave * along
        visible = (
            is_placed & (enter <= leave)[:, 0] & self.holds(near, 2 * margin) & self.holds(far, 2 * margin)
        )
        return np.where(flip, np.hstack([far, near]), np.hstack([near, far]))[visible], visible

    def pen(self, colour: str, width: float, opacity: float = 1.0, dashed: bool = False) -> QPen:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        cap = Qt.PenCapStyle.FlatCap if dashed or opacity < 1 else Qt.PenCapStyle.SquareCap
        return QPen(faded(colour, opacity), width * self.look.line_scale, style, cap)


def faded(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


class Mark(Protocol):
    """Something drawn. Its fields hold the plot's own numbers, which is what tests check."""

    def paint(self, painter: QPainter, frame: Frame) -> None: ...
