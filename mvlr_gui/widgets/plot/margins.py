"""How a plot's room is shared between its picture, its key, and the ticks and titles of its axes."""

from dataclasses import dataclass
from math import ceil

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QFontMetricsF

from mvlr_gui.widgets.plot.axes import Axis, Ticks
from mvlr_gui.widgets.plot.frame import Span
from mvlr_gui.widgets.plot.scales import Levels, Strips
from mvlr_gui.widgets.plot.words import Key
from mvlr_gui.widgets.plot.zoom import Region, squared

KEY_MARGIN = 4
KEY_SHARE = 0.4  # Of the height, at most.
NAME_SHARE = 0.25  # Of the plot's width or height, at most, for the names of levels.


@dataclass(frozen=True)
class Plan:
    area: QRectF
    region: Region
    bottom: Ticks
    left: Ticks
    upright: bool
    """Whether the bottom texts are turned."""
    tick_digits: int
    """The width of the left texts."""


class Margins:
    def __init__(self, axes: tuple[Axis, Axis], key: Key, size: QSize, font: QFont) -> None:
        self._axes, self._size, self._metrics = axes, size, QFontMetrics(font)
        self._line, self._digit = self._metrics.height(), self._metrics.horizontalAdvance("0")
        placed = key.placed(QFontMetricsF(font), size.width() - 2 * KEY_MARGIN)
        room = max(KEY_SHARE * size.height(), self._line + 1)
        self._key_height = max(
            (ceil(box.bottom()) for box, _, _ in placed if box.bottom() <= room), default=0
        )

    def fit(self, region: Region, equal: bool, least_digits: int) -> Plan:
        digits, turned = least_digits, 0
        for is_last in (False, False, True):  # Long tick texts shrink the plot, which can change the ticks.
            area = self._area(digits, turned)
            x, y = squared(region, area.width(), area.height()) if equal else region
            left, (bottom, upright) = self._left(y, area.height()), self._bottom(x, area.width())
            needed = (
                max(least_digits, ceil(self._widest(left) / self._digit)),
                self._widest(bottom) if upright else 0,
            )
            if is_last or needed == (digits, turned):
                break
            digits, turned = needed
        return Plan(area, (x, y), bottom, left, upright, digits)

    def _area(self, digits: int, turned: int) -> QRectF:
        (across, up), line, digit = self._axes, self._line, self._digit
        left, top, right, bottom = 0, self._key_height, 0, 0
        if across.is_shown or up.is_shown:
            left = 14 + digit * digits + (line if up.title else 0) if up.is_shown else 2 * digit
            bottom = 10 + (turned + 4 if turned else line) + (line if across.title else 0)
            top, right = top + line // 2, 2 * digit
        width, height = self._size.width() - left - right, self._size.height() - top - bottom
        return QRectF(left, top, max(width, 20), max(height, 20))

    def _widest(self, ticks: Ticks) -> int:
        return max([0, *(self._metrics.horizontalAdvance(text) for _, text in ticks)])

    def _cut(self, ticks: Ticks, room: float) -> Ticks:
        elide, middle = self._metrics.elidedText, Qt.TextElideMode.ElideMiddle
        return [(position, elide(text, middle, int(room))) for position, text in ticks]

    def _left(self, span: Span, height: float) -> Ticks:
        axis, line = self._axes[1], self._line
        if isinstance(axis, Levels):
            return self._cut(axis.ticks(span, height / (0.85 * line)), NAME_SHARE * self._size.width())
        ticks = axis.ticks(span, height / (2.2 * line))
        if isinstance(axis, Strips):
            ticks = apart(ticks, [0.85 * line] * len(ticks), height / (span[1] - span[0]))
            return self._cut(ticks, 11 * self._digit)
        return ticks

    def _bottom(self, span: Span, width: float) -> tuple[Ticks, bool]:
        axis, digit, scale = self._axes[0], self._digit, width / (span[1] - span[0])
        if isinstance(axis, Levels):
            ticks = axis.ticks(span, width / (0.85 * self._line))
            if len(ticks) > 1 and self._widest(ticks) + digit > scale:
                return self._cut(ticks, max(NAME_SHARE * self._size.height(), 9 * digit)), True
            return self._cut(ticks, scale), False
        ticks = axis.ticks(span, width / ((3 if axis.whole and span[1] < 20 else 6) * digit))
        if isinstance(axis, Strips):
            return apart(ticks, [self._widest([tick]) + digit / 3 for tick in ticks], scale), False
        widest = self._widest(ticks)
        return axis.ticks(span, width / (widest + 2 * digit)) if widest > 4 * digit else ticks, False


def apart(ticks: Ticks, sizes: list[float], scale: float) -> Ticks:
    """Without those whose text would run into the one before."""
    kept, end = [], float("-inf")
    for tick, size in zip(ticks, sizes, strict=True):
        if tick[0] * scale - size / 2 >= end:
            kept.append(tick)
            end = tick[0] * scale + size / 2
    return kept
