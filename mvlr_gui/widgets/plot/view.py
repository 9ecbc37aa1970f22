"""The plot widget."""

from collections.abc import Callable, Mapping

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QGraphicsItem

from engine.types import Array
from mvlr_gui.theme import Look
from mvlr_gui.widgets.plot.axes import Axis, Ticks
from mvlr_gui.widgets.plot.frame import Frame, Mark, Span
from mvlr_gui.widgets.plot.gestures import Gestures
from mvlr_gui.widgets.plot.layers import Layer, Ruler
from mvlr_gui.widgets.plot.readout import readout
from mvlr_gui.widgets.plot.words import Caption
from mvlr_gui.widgets.plot.zoom import Zoom, squared
from mvlr_gui.widgets.text import button, keyboard_focus_only

_CACHED = QGraphicsItem.CacheMode.DeviceCoordinateCache
LEAST_TICK_CHARACTERS = 5
PLAIN_LINES = (32, 24)  # In a plot wider and higher than this many lines of text, the type grows.
LARGEST_TYPE = 1.8


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """Still marks are painted once and kept. Moving marks are painted over them at each frame.

    Every plot zooms, pans, and reads out the dot or the point of a line that is under the pointer.
    """

    resized = Signal()
    zoomed = Signal()
    """The user has changed what is in view, and `frame` with it."""
    pressed = Signal(object)
    """A click, or a press on something that `grabs`. It carries the point, in the plot's own units."""
    dragged = Signal(object)
    released = Signal()

    def __init__(self, name: str, title: str, look: Look, *, axes: bool = True) -> None:
        super().__init__(background=look.card)
        self.setObjectName(f"{name}_plot")
        self.setAccessibleName(title)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumSize(100, 70)
        keyboard_focus_only(self)
        self.look, self._has_axes = look, axes
        self.grabs: Callable[[Array], bool] = lambda point: False
        """Whether a drag from this point is the panel's to handle. Any other pans."""
        self.ground: Callable[[Array], str] = lambda point: ""
        """The readout for a point with no mark near it."""
        self.landmark: Array | None = None
        """What the keys zoom in on."""
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.rulers = Ruler("bottom", self.box), Ruler("left", self.box)
        for item in (self.box, *self.rulers):
            self.scene().addItem(item)
        self.frame = Frame((0, 1), (0, 1), 100, 100, look)
        self._still, self._moving, self._readout = (Layer(self.box, self.frame, depth) for depth in (1, 2, 3))
        for item in (self._still, *self.rulers):
            item.setCacheMode(_CACHED)
        self.axes, self._equal, self.zoom = (Axis(), Axis()), False, Zoom()
        self._style: tuple[object, ...] = ()
        self._tick_width = LEAST_TICK_CHARACTERS
        self._pointer: QPointF | None = None
        self._reset = button("Reset", f"reset_{name}", "Show the whole plot again (0).", self.reset_zoom)
        self._reset.setProperty("fix", True)
        self._reset.setParent(self)
        self._reset.hide()
        Gestures(self)

    @property
    def marks(self) -> dict[str, Mark]:
        return {**self._still.marks, **self._moving.marks, **self._readout.marks}

    @property
    def titles(self) -> tuple[str, str]:
        return self.axes[0].title, self.axes[1].title

    @property
    def type_font(self) -> QFont:
        """The font of everything in the plot. It grows with the room."""
        font, line = QFont(self.font()), self.fontMetrics().height()
        growth = min(self.width() / PLAIN_LINES[0], self.height() / PLAIN_LINES[1]) / line
        font.setPointSizeF(font.pointSizeF() * round(min(max(growth, 1), LARGEST_TYPE), 1))
        return font

    @property
    def type_metrics(self) -> QFontMetrics:
        return QFontMetrics(self.type_font)

    def set_look(self, look: Look) -> None:
        if look != self.look:
            self.look = look
            self.setBackground(look.card)

    def set_axes(
        self,
        x: Span,
        y: Span,
        titles: tuple[str, str] = ("", ""),
        *,
        equal: bool = False,
        log: tuple[bool, bool] = (False, False),
        whole_x: bool = False,
        subject: object = None,
    ) -> Frame:
        """On a log axis, ranges and marks are given as log10. `equal` widens a range to make units square.

        The user's zoom outlasts small changes of the ranges, and any change while `subject` is the same.
        """
        self.axes, self._equal = (Axis(titles[0], log[0], whole_x), Axis(titles[1], log[1])), equal
        self.zoom.set_home((x, y), (self.axes, equal), subject)
        self._lay_out()
        return self.frame

    def set_still(self, marks: Mapping[str, Mark]) -> None:
        self._still.set_marks(marks)
        self._read_out()

    def set_moving(self, marks: Mapping[str, Mark]) -> None:
        self._moving.set_marks(marks)
        self._read_out()

    def show_message(self, text: str) -> None:
        """An empty plot that says why."""
        self.set_axes((0, 1), (0, 1))
        self.set_still({"message": Caption(text, self.look.muted, "centre")})
        self.set_moving({})

    def zoom_by(
        self, factor: float, about: Array | None = None, along: tuple[bool, bool] = (True, True)
    ) -> None:
        """Without a point to hold still, it takes the pointer, the landmark or the middle."""
        frame = self.frame
        if about is None:
            wanted = (each for each in (self._pointed_at(), self.landmark) if each is not None)
            about = next((each for each in wanted if frame.holds(frame.pixels(each))), frame.middle)
        factors = np.where(np.logical_or(along, self._equal or not any(along)), factor, 1.0)
        self.zoom.scale((frame.x, frame.y), about, factors)
        self._follow_zoom()

    def pan(self, pixels: Array) -> None:
        """Move the picture right and down."""
        self.zoom.shift((self.frame.x, self.frame.y), -pixels / self.frame.scale)
        self._follow_zoom()

    def reset_zoom(self) -> None:
        self.zoom.chosen = None
        self._follow_zoom()

    def point_at(self, place: QPointF | None) -> None:
        """Where the pointer is, in the widget's pixels."""
        self._pointer = place
        self._read_out()

    def paint_to(self, painter: QPainter, target: QRectF) -> None:
        """For export. Without the caches, the picture is sharp at any size and stays vector."""
        self.point_at(None)
        cached: list[QGraphicsItem] = [self._still, *self.rulers]
        for item in cached:
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        painter.fillRect(target, self.backgroundBrush())
        self.scene().render(painter, target, QRectF(self.rect()))
        for item in cached:
            item.setCacheMode(_CACHED)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:
            self.resized.emit()

    def _follow_zoom(self) -> None:
        if "message" in self._still.marks:
            self.zoom.chosen = None
        self._lay_out()
        self._read_out()
        self.zoomed.emit()

    def _pointed_at(self) -> Array | None:
        if self._pointer is None:
            return None
        place = self._pointer - self.box.pos()
        return self.frame.point(place.x(), place.y())

    def _read_out(self) -> None:
        point, marks = self._pointed_at(), [*self._still.marks.values(), *self._moving.marks.values()]
        self._readout.set_marks(
            {} if point is None else readout(marks, point, self.frame, self.axes, self.ground)
        )

    def _area(self, line: int, digit: int) -> QRectF:
        shown = self._has_axes and any(self.titles)
        left, bottom = (line + 14 + digit * self._tick_width, 2 * line + 10) if shown else (0, 0)
        left = left if self.titles[1] else 2 * digit * shown
        top, right = (line // 2, 2 * digit) if shown else (0, 0)
        return QRectF(left, top, max(self.width() - left - right, 20), max(self.height() - top - bottom, 20))

    def _lay_out(self) -> None:
        font, region, is_zoomed = self.type_font, self.zoom.chosen or self.zoom.home, bool(self.zoom.chosen)
        if (
            style := (region, is_zoomed, self.axes, self._equal, self.size(), self.look, font)
        ) == self._style:
            return
        self._style, metrics = style, QFontMetrics(font)
        line, digit = metrics.height(), metrics.horizontalAdvance("0")
        # In a zoom the margin only grows, so that the picture does not shake.
        least_width = self._tick_width if is_zoomed else LEAST_TICK_CHARACTERS
        for _ in range(2):  # Long tick texts narrow the plot, which can change the ticks.
            area = self._area(line, digit)
            x, y = squared(region, area.width(), area.height()) if self._equal else region
            left = self.axes[1].ticks(y, area.height() / (2.2 * line))
            self._tick_width = max([least_width, *(len(text) for _, text in left)])
            if self._area(line, digit) == area:
                break
        self.frame = Frame(x, y, area.width(), area.height(), self.look)
        self.box.setGeometry(area)
        self.box.setRange(xRange=x, yRange=y, padding=0)
        places = (
            QRectF(area.left(), area.bottom(), area.width(), self.height() - area.bottom() - 3),
            QRectF(4, area.top(), area.left() - 4, area.height()),
        )
        tick_lists = self._bottom_ticks(metrics), left
        for ruler, place, title, ticks in zip(self.rulers, places, self.titles, tick_lists, strict=True):
            ruler.lay_out(place, title if self._has_axes else "", ticks, self.look, font)
        for layer in (self._still, self._moving, self._readout):
            layer.reframe(self.frame, font)
        self._reset.setVisible(is_zoomed)
        if is_zoomed:
            self._reset.adjustSize()
            self._reset.move(0, self.height() - self._reset.height())

    def _bottom_ticks(self, metrics: QFontMetrics) -> Ticks:
        axis, span, digit = self.axes[0], self.frame.x, metrics.horizontalAdvance("0")
        ticks = axis.ticks(span, self.frame.width / ((3 if axis.whole and span[1] < 20 else 6) * digit))
        widest = max([0, *(metrics.horizontalAdvance(text) for _, text in ticks)])
        return axis.ticks(span, self.frame.width / (widest + 2 * digit)) if widest > 4 * digit else ticks
