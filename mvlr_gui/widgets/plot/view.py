"""The plot widget."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QGraphicsItem

from engine.types import Array
from mvlr_gui.theme import Look
from mvlr_gui.widgets.plot.axes import Axis
from mvlr_gui.widgets.plot.frame import Frame, Mark, Span
from mvlr_gui.widgets.plot.gestures import Gestures
from mvlr_gui.widgets.plot.layers import Layer, Ruler
from mvlr_gui.widgets.plot.margins import KEY_MARGIN, Margins
from mvlr_gui.widgets.plot.readout import readout
from mvlr_gui.widgets.plot.words import Caption, Key
from mvlr_gui.widgets.plot.zoom import Zoom
from mvlr_gui.widgets.text import button, keyboard_focus_only

_CACHED = QGraphicsItem.CacheMode.DeviceCoordinateCache
LEAST_TICK_DIGITS = 5
PLAIN_LINES = (32, 24)  # In a plot wider and higher than this many lines of text, the type grows.
LARGEST_TYPE = 1.8


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """Still marks are painted once and kept. Moving marks are painted over them at each frame.

    Every plot zooms, pans, and reads out the dot or the point of a line that is under the pointer.
    """

    resized = Signal()
    _resize_noted = Signal()
    zoomed = Signal()
    """The user has changed what is in view, and `frame` with it."""
    pressed = Signal(object)
    """A click, or a press on something that `grabs`. It carries the point, in the plot's own units."""
    double_clicked = Signal(object)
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
        self.grab_cursor = Qt.CursorShape.OpenHandCursor
        self.ground: Callable[[Array], str] = lambda point: ""
        """The readout for a point with no mark near it."""
        self.landmark: Array | None = None
        """What the keys zoom in on."""
        self.largest_type = LARGEST_TYPE
        """A plot of many small parts keeps its type down."""
        self.takes_clicks: Callable[[Array], None] | None = None
        """While a lesson asks for a point, a click goes here, and not to the panel."""
        self._reads_out, self._is_resized = True, False
        self._resize_noted.connect(self.take_up_size, Qt.ConnectionType.QueuedConnection)
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.rulers = Ruler("bottom", self.box), Ruler("left", self.box)
        self.frame = Frame((0, 1), (0, 1), 100, 100, look)
        self.key, self._key = Key(), Layer(None, self.frame, 0)
        for item in (self.box, *self.rulers, self._key):
            self.scene().addItem(item)
        self._layers = [Layer(self.box, self.frame, depth) for depth in range(1, 5)]
        self._still, self._moving, self._overlay, self._readout = self._layers
        for item in (self._still, self._key, *self.rulers):
            item.setCacheMode(_CACHED)
        self.axes, self._equal, self.zoom = (Axis(), Axis()), False, Zoom()
        self._style: tuple[object, ...] = ()
        self._tick_digits = LEAST_TICK_DIGITS
        self._pointer: QPointF | None = None
        self._reset = button("Reset", f"reset_{name}", "Show the whole plot again (0).", self.reset_zoom)
        self._reset.setProperty("fix", True)
        self._reset.setParent(self)
        self._reset.hide()
        Gestures(self)

    @property
    def marks(self) -> dict[str, Mark]:
        return {name: mark for layer in self._layers for name, mark in layer.shown.items()}

    @property
    def titles(self) -> tuple[str, str]:
        return self.axes[0].title, self.axes[1].title

    @property
    def type_font(self) -> QFont:
        """The font of everything in the plot. It grows with the room."""
        font, line = QFont(self.font()), self.fontMetrics().height()
        growth = min(self.width() / PLAIN_LINES[0], self.height() / PLAIN_LINES[1]) / line
        font.setPointSizeF(font.pointSizeF() * round(min(max(growth, 1), self.largest_type, LARGEST_TYPE), 1))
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
        axes = Axis(titles[0], log[0], whole_x), Axis(titles[1], log[1])
        return self.set_scales(x, y, axes, equal=equal, subject=subject)

    def set_scales(
        self,
        x: Span,
        y: Span,
        axes: tuple[Axis, Axis],
        *,
        equal: bool = False,
        subject: object = None,
    ) -> Frame:
        """As `set_axes`, for axes of any kind."""
        self.axes, self._equal = axes, equal
        self.zoom.set_home((x, y), (self.axes, equal), subject)
        self._lay_out()
        return self.frame

    def set_key(self, entries: Sequence[tuple[str, str]]) -> None:
        """Above the plot, as (colour, text). A note has no colour."""
        self.key = Key(tuple(entries))
        self._lay_out()

    def set_still(self, marks: Mapping[str, Mark]) -> None:
        self._still.set_marks(marks)
        self._read_out()

    def set_moving(self, marks: Mapping[str, Mark]) -> None:
        self._moving.set_marks(marks)
        self._read_out()

    def set_overlay(self, marks: Mapping[str, Mark]) -> None:
        """Marks that are not the panel's own."""
        self._overlay.set_marks(marks)

    def veil(self, names: tuple[str, ...], *, reads_out: bool) -> None:
        """Leave out the marks whose names begin with one of these."""
        self._reads_out = reads_out
        for layer in (self._still, self._moving):
            layer.veil(names)

    def show_message(self, text: str) -> None:
        """An empty plot that says why."""
        self.key = Key()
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

    def paint_to(self, painter: QPainter, target: QRectF, *, is_frame: bool = False) -> None:
        """For export. Without the caches, the picture stays vector. The frames of an animation share them."""
        self.point_at(None)
        cached: list[QGraphicsItem] = [] if is_frame else [self._still, self._key, *self.rulers]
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
        # A new layout may give a plot several sizes in a row, and only the last is worth drawing for.
        if event and not self._is_resized:
            self._is_resized = True
            self._resize_noted.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        self.take_up_size()
        super().paintEvent(event)

    def take_up_size(self) -> None:
        if self._is_resized:
            self._is_resized = False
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
        point, marks = self._pointed_at(), [*self._still.shown.values(), *self._moving.shown.values()]
        self._readout.set_marks(
            {}
            if point is None or not self._reads_out
            else readout(marks, point, self.frame, self.axes, self.ground)
        )

    def _lay_out(self) -> None:
        font, region, is_zoomed = self.type_font, self.zoom.chosen or self.zoom.home, bool(self.zoom.chosen)
        style = region, is_zoomed, self.axes, self._equal, self.key, self.size(), self.look, font
        if style == self._style:
            return
        self._style = style
        axes = self.axes if self._has_axes else (Axis(), Axis())
        # In a zoom the margin only grows, so that the picture does not shake.
        least_digits = self._tick_digits if is_zoomed else LEAST_TICK_DIGITS
        plan = Margins(axes, self.key, self.size(), font).fit(region, self._equal, least_digits)
        area, (x, y), self._tick_digits = plan.area, plan.region, plan.tick_digits
        self.frame = Frame(x, y, area.width(), area.height(), self.look)
        self.box.setGeometry(area)
        self.box.setRange(xRange=x, yRange=y, padding=0)
        for ruler, axis in zip(self.rulers, axes, strict=True):
            ruler.setVisible(axis.is_shown)
        below = QRectF(area.left(), area.bottom(), area.width(), self.height() - area.bottom() - 3)
        beside = QRectF(4, area.top(), area.left() - 4, area.height())
        self.rulers[0].lay_out(below, axes[0].title, plan.bottom, self.look, font, plan.upright)
        self.rulers[1].lay_out(beside, axes[1].title, plan.left, self.look, font)
        for layer in self._layers:
            layer.reframe(self.frame, font)
        self._key.setPos(KEY_MARGIN, 0)
        self._key.reframe(Frame(x, y, self.width() - 2 * KEY_MARGIN, area.top(), self.look), font)
        self._key.set_marks({"key": self.key} if self.key.entries else {})
        self._reset.setVisible(is_zoomed)
        if is_zoomed:
            self._reset.adjustSize()
            self._reset.move(0, self.height() - self._reset.height())
