"""Marks that are text. It is always plain text, so a column's name can never become markup."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QGuiApplication, QPainter

from engine.types import Array
from mvlr_gui.widgets.plot.frame import Frame, faded

MARGIN = 4.0
GAP = 12.0
LABEL_GAP = 9.0
SMALLEST_TYPE = 0.65
_CENTRED = Qt.AlignmentFlag.AlignCenter.value
_WRAPPED = Qt.TextFlag.TextWordWrap.value


def _plate(painter: QPainter, frame: Frame, box: QRectF, opacity: float) -> None:
    painter.fillRect(box.toRect(), faded(frame.look.card, opacity))


def _in_corner(frame: Frame, corner: str, width: float, height: float) -> QRectF:
    x = MARGIN if "left" in corner else frame.width - width - MARGIN if "right" in corner else None
    y = MARGIN if "top" in corner else frame.height - height - MARGIN if "bottom" in corner else None
    return QRectF(x or (frame.width - width) / 2, y or (frame.height - height) / 2, width, height)


@dataclass(eq=False)
class Labels:
    """Short texts at points. Each is kept inside the plot, and left out if it would cover an earlier one."""

    points: Array
    texts: Sequence[str]
    colour: str
    side: tuple[float, float] = (0, 0)
    """Where a text stands from its point: (1, 0) is to the right, (0, 1) above."""
    plate: float = 0.75
    """The opacity of its backing."""
    behind: "Sequence[Labels]" = ()
    """Labels that these make way for."""

    def placed(self, metrics: QFontMetricsF, frame: Frame) -> list[tuple[QRectF, str]]:
        taken = [box for other in self.behind for box, _ in other.placed(metrics, frame)]
        pixels, height, placed = frame.pixels(self.points), metrics.height(), []
        for (x, y), inside, text in zip(pixels.tolist(), frame.holds(pixels, 1), self.texts, strict=True):
            width = metrics.horizontalAdvance(text) + 6
            left = x - width / 2 + self.side[0] * (width / 2 + LABEL_GAP)
            top = y - height / 2 - self.side[1] * (height / 2 + LABEL_GAP)
            left, top = max(min(left, frame.width - width), 0), max(min(top, frame.height - height), 0)
            box = QRectF(left, top, width, height)
            if inside and not any(box.intersects(other) for other in taken):
                taken.append(box)
                placed.append((box, text))
        return placed

    def paint(self, painter: QPainter, frame: Frame) -> None:
        painter.setPen(QColor(self.colour))
        for box, text in self.placed(QFontMetricsF(painter.font()), frame):
            _plate(painter, frame, box, self.plate)
            painter.drawText(box, _CENTRED, text)


@dataclass(eq=False)
class Callout:
    """A few lines in a box beside a point, on whichever side has the room."""

    point: Array
    lines: Sequence[str]

    def paint(self, painter: QPainter, frame: Frame) -> None:
        metrics, (x, y) = QFontMetricsF(painter.font()), frame.pixels(self.point).tolist()
        lines = [
            metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, frame.width - 14) for line in self.lines
        ]
        width, height = (
            max(map(metrics.horizontalAdvance, lines)) + 12,
            len(lines) * metrics.lineSpacing() + 6,
        )
        left = x + GAP if x + GAP + width < frame.width else max(x - GAP - width, 1)
        top = y - GAP - height if y - GAP - height > 0 else max(min(y + GAP, frame.height - height - 1), 1)
        box = QRectF(left, top, width, height)
        painter.setPen(frame.pen(frame.look.muted, 0.7))
        painter.setBrush(QColor(frame.look.card))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(QColor(frame.look.text))
        painter.drawText(box.adjusted(6, 3, 0, 0), 0, "\n".join(lines))


@dataclass(eq=False)
class Caption:
    """A note in a corner, such as "top left", or in the "centre"."""

    text: str
    colour: str
    corner: str = "top left"
    plate: float = 0.85

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if not self.text:
            return
        room = QRectF(0, 0, frame.width - 2 * MARGIN - 6, frame.height)
        flags = _WRAPPED | (_CENTRED if self.corner == "centre" else 0)
        size = QFontMetricsF(painter.font()).boundingRect(room, flags, self.text)
        box = _in_corner(frame, self.corner, size.width() + 7, size.height() + 2)
        _plate(painter, frame, box, self.plate)
        painter.setPen(QColor(self.colour))
        painter.drawText(box.adjusted(3, 1, -2, 2), flags, self.text)


@dataclass(eq=False)
class Names:
    """Texts that each fill a box of the plot: smaller where it is tight, and left out where it is tiny."""

    middles: Array
    size: tuple[float, float]
    """Of a box, in the plot's own units."""
    texts: Sequence[str]
    colours: Sequence[str]
    cuts: bool = True
    """Whether a text may be cut short, as a number may not."""

    def paint(self, painter: QPainter, frame: Frame) -> None:
        (width, height), usual = np.abs(self.size * frame.scale).tolist(), painter.font()
        metrics, font = QFontMetricsF(usual), painter.font()
        widest = max(map(metrics.horizontalAdvance, set(self.texts)), default=0)
        across, up = (width - MARGIN - 1) / max(widest, 1), height / metrics.height()
        least = min(SMALLEST_TYPE * QGuiApplication.font().pointSizeF() / usual.pointSizeF(), 1)
        if min(up, 1 if self.cuts else across) < least:
            return
        font.setPointSizeF(font.pointSizeF() * max(min(across, up, 1), least))
        painter.setFont(font)
        metrics, pixels = QFontMetricsF(font), frame.pixels(self.middles)
        for place in np.flatnonzero(frame.holds(pixels, width / 2)).tolist():
            (x, y), text = pixels[place].tolist(), self.texts[place]
            text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width) if self.cuts else text
            painter.setPen(QColor(self.colours[place]))
            painter.drawText(QRectF(x - width / 2, y - height / 2, width, height), _CENTRED, text)
        painter.setFont(usual)


@dataclass(frozen=True)
class Key:
    """What the colours mean, and notes, in lines above a plot, where they cover nothing."""

    entries: Sequence[tuple[str, str]] = ()
    """(colour, text). A note has no colour."""

    def placed(self, metrics: QFontMetricsF, width: float) -> list[tuple[QRectF, str, str]]:
        line, x, y, placed = metrics.height(), 0.0, 0.0, []
        for colour, whole in (entry for entry in self.entries if entry[1]):
            swatch = 0.9 * line if colour else 0
            text = metrics.elidedText(whole, Qt.TextElideMode.ElideRight, width - swatch)
            length = swatch + metrics.horizontalAdvance(text)
            if x and x + length > width:
                x, y = 0, y + line
            placed.append((QRectF(x, y, length, line), colour, text))
            x += length + 0.8 * line
        return placed

    def paint(self, painter: QPainter, frame: Frame) -> None:
        metrics = QFontMetricsF(painter.font())
        for box, colour, text in self.placed(metrics, frame.width):
            if box.bottom() > frame.height + 1:
                return
            if colour:
                radius = 0.3 * box.height()
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colour))
                painter.drawEllipse(QPointF(box.left() + radius + 1, box.center().y()), radius, radius)
            painter.setPen(QColor(frame.look.text if colour else frame.look.muted))
            left = box.right() - metrics.horizontalAdvance(text)
            painter.drawText(QPointF(left, box.top() + metrics.ascent()), text)
