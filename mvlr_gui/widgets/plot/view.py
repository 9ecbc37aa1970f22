"""The plot widget."""

from collections.abc import Mapping
from html import escape

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from mvlr_gui.theme import Look
from mvlr_gui.widgets.guard import guarded
from mvlr_gui.widgets.plot.axes import ticks
from mvlr_gui.widgets.plot.frame import Frame, Mark, Span
from mvlr_gui.widgets.plot.words import Caption

_CACHED = QGraphicsItem.CacheMode.DeviceCoordinateCache
TICK_CHARACTERS = 7


class _Layer(QGraphicsItem):
    def __init__(self, parent: QGraphicsItem, frame: Frame, depth: int) -> None:
        super().__init__(parent)
        self.frame, self.font = frame, QFont()
        self.marks: Mapping[str, Mark] = {}
        self.setZValue(depth)

    def reframe(self, frame: Frame, font: QFont) -> None:
        if (frame, font) != (self.frame, self.font):
            self.prepareGeometryChange()
            self.frame, self.font = frame, font
            self.update()

    def boundingRect(self) -> QRectF:
        return self.frame.rect

    @guarded
    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self.frame.rect.toRect(), Qt.ClipOperation.IntersectClip)
        painter.setFont(self.font)
        for mark in self.marks.values():
            mark.paint(painter, self.frame)


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """Still marks are painted once and kept. Moving marks are painted over them at each frame."""

    resized = Signal()
    pressed = Signal(object)
    """These three carry the point under the pointer, in the plot's own units."""
    dragged = Signal(object)
    hovered = Signal(object)
    """None when the pointer leaves."""
    released = Signal()

    def __init__(self, name: str, title: str, look: Look, *, axes: bool = True) -> None:
        super().__init__(background=look.card)
        self.setObjectName(f"{name}_plot")
        self.setAccessibleName(title)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumSize(100, 70)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.look, self._has_axes = look, axes
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.axes = {side: pg.AxisItem(side, maxTickLength=4) for side in ("bottom", "left")}
        for item in (self.box, *self.axes.values()):
            self.scene().addItem(item)
        for axis in self.axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(hideOverlappingLabels=False, textFillLimits=[(0, 10)], autoExpandTextSpace=False)
            axis.linkToView(self.box)
            axis.setCacheMode(_CACHED)
        self.frame = Frame((0, 1), (0, 1), 100, 100, look)
        self._still, self._moving = _Layer(self.box, self.frame, 1), _Layer(self.box, self.frame, 2)
        self._still.setCacheMode(_CACHED)
        self.titles = ("", "")
        self._style: tuple[object, ...] = ()
        self._tick_width = TICK_CHARACTERS
        self._dragging = False

    @property
    def marks(self) -> dict[str, Mark]:
        return {**self._still.marks, **self._moving.marks}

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
    ) -> Frame:
        """On a log axis, ranges and marks are given as log10. `equal` widens a range to make units square."""
        metrics, self.titles = QFontMetrics(self.font()), titles
        line, digit = metrics.height(), metrics.horizontalAdvance("0")
        for _ in range(2):  # Long tick texts narrow the plot, which can change the ticks.
            area = self._area(line, digit)
            spans = _squared(x, y, area) if equal else (x, y)
            left = ticks(spans[1], area.height() / (2.2 * line), log[1])
            self._tick_width = max([TICK_CHARACTERS - 2, *(len(text) for _, text in left)])
            if self._area(line, digit) == area:
                break
        bottom = ticks(
            spans[0], area.width() / ((3 if whole_x and x[1] < 20 else 7) * digit), log[0], whole_x
        )
        widest = max([0, *(metrics.horizontalAdvance(text) for _, text in bottom)])
        if widest > 5 * digit:
            bottom = ticks(spans[0], area.width() / (widest + 3 * digit), log[0], whole_x)
        self.frame = Frame(*spans, area.width(), area.height(), self.look)
        if (style := (self.frame, area, titles, log, self.font())) != self._style:
            self._style = style
            self._lay_out(area, {"bottom": bottom, "left": left})
        return self.frame

    def set_still(self, marks: Mapping[str, Mark]) -> None:
        self._still.marks = marks
        self._still.update()

    def set_moving(self, marks: Mapping[str, Mark]) -> None:
        self._moving.marks = marks
        self._moving.update()

    def show_message(self, text: str) -> None:
        """An empty plot that says why."""
        self.set_axes((0, 1), (0, 1))
        self.set_still({"message": Caption(text, self.look.muted, "centre")})
        self.set_moving({})

    def paint_to(self, painter: QPainter, target: QRectF) -> None:
        """For export. Without the caches, the picture is sharp at any size and stays vector."""
        cached = [self._still, *self.axes.values()]
        for item in cached:
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        painter.fillRect(target, self.backgroundBrush())
        self.scene().render(painter, target, QRectF(self.rect()))
        for item in cached:
            item.setCacheMode(_CACHED)

    def _area(self, line: int, digit: int) -> QRectF:
        shown = self._has_axes and any(self.titles)
        left, bottom = (line + 14 + digit * self._tick_width, 2 * line + 10) if shown else (0, 0)
        left = left if self.titles[1] else 2 * digit * shown
        top, right = (line // 2, 2 * digit) if shown else (0, 0)
        return QRectF(left, top, max(self.width() - left - right, 20), max(self.height() - top - bottom, 20))

    def _lay_out(self, area: QRectF, tick_lists: dict[str, list[tuple[float, str]]]) -> None:
        self.box.setGeometry(area)
        self.box.setRange(xRange=self.frame.x, yRange=self.frame.y, padding=0)
        places = {
            "bottom": QRectF(area.left(), area.bottom(), area.width(), self.height() - area.bottom() - 3),
            "left": QRectF(4, area.top(), area.left() - 4, area.height()),
        }
        for (side, axis), title in zip(self.axes.items(), self.titles, strict=True):
            axis.setVisible(self._has_axes and bool(title))
            if axis.isVisible():
                room = int(area.width() if side == "bottom" else area.height() + 10)
                title = QFontMetrics(self.font()).elidedText(title, Qt.TextElideMode.ElideMiddle, room)
                axis.setPen(self.look.muted)
                axis.setTextPen(self.look.muted)
                axis.setTickFont(self.font())
                axis.label.setFont(self.font())
                axis.setLabel(escape(title), color=self.look.text)
                (axis.setHeight if side == "bottom" else axis.setWidth)(
                    places[side].height() if side == "bottom" else places[side].width()
                )
                axis.setGeometry(places[side])
                axis.resizeEvent()  # This centres the new title.
                axis.setTicks([tick_lists[side]])
        for layer in (self._still, self._moving):
            layer.reframe(self.frame, self.font())

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:
            self.resized.emit()

    def _point(self, event: QMouseEvent) -> object:
        place = event.position() - self.box.pos()
        return self.frame.point(place.x(), place.y())

    def _is_inside(self, event: QMouseEvent) -> bool:
        return bool(self.box.geometry().contains(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._is_inside(event):
            self._dragging = True
            self.pressed.emit(self._point(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self.dragged.emit(self._point(event))
        else:
            self.hovered.emit(self._point(event) if self._is_inside(event) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging = False
            self.released.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def _squared(x: Span, y: Span, area: QRectF) -> tuple[Span, Span]:
    unit = max((x[1] - x[0]) / area.width(), (y[1] - y[0]) / area.height())

    def widened(span: Span, pixels: float) -> Span:
        return (sum(span) - unit * pixels) / 2, (sum(span) + unit * pixels) / 2

    return widened(x, area.width()), widened(y, area.height())
