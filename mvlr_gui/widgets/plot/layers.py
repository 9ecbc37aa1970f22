"""The items of a plot's scene: layers of marks, and the two axes."""

from collections.abc import Mapping
from html import escape

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from mvlr_gui.theme import Look
from mvlr_gui.widgets.guard import guarded
from mvlr_gui.widgets.plot.axes import Ticks
from mvlr_gui.widgets.plot.frame import Frame, Mark

_ENDING = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value


class Layer(QGraphicsItem):
    def __init__(self, parent: QGraphicsItem | None, frame: Frame, depth: int) -> None:
        super().__init__(parent)
        self.frame, self.font = frame, QFont()
        self.marks: Mapping[str, Mark] = {}
        self._veiled: tuple[str, ...] = ()
        self.setZValue(depth)

    @property
    def shown(self) -> Mapping[str, Mark]:
        if not self._veiled:
            return self.marks
        return {name: mark for name, mark in self.marks.items() if not name.startswith(self._veiled)}

    def veil(self, names: tuple[str, ...]) -> None:
        if names != self._veiled:
            self._veiled = names
            self.update()

    def set_marks(self, marks: Mapping[str, Mark]) -> None:
        if marks or self.marks:
            self.marks = marks
            self.update()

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
        for mark in self.shown.values():
            mark.paint(painter, self.frame)


class Ruler(pg.AxisItem):  # type: ignore[misc]
    """An axis as drawn. It is told its ticks."""

    def __init__(self, side: str, box: pg.ViewBox) -> None:
        super().__init__(side, maxTickLength=4)
        self.enableAutoSIPrefix(False)
        self.setStyle(hideOverlappingLabels=False, textFillLimits=[(0, 10)], autoExpandTextSpace=False)
        self.linkToView(box)
        self.ticks: Ticks = []
        self._upright = False
        self._laid_out: tuple[object, ...] = ()
        self._dressed: tuple[object, ...] = ()

    def lay_out(
        self, place: QRectF, title: str, ticks: Ticks, look: Look, font: QFont, upright: bool = False
    ) -> None:
        """`upright` turns the texts, for names that would not fit side by side."""
        if self.isVisible() and (wanted := (place, title, look, font)) != self._laid_out:
            self._laid_out, is_flat = wanted, self.orientation == "bottom"
            room = int(place.width() if is_flat else place.height() + 10)
            self._dress(QFontMetrics(font).elidedText(title, Qt.TextElideMode.ElideMiddle, room), look, font)
            if is_flat:
                self.setHeight(place.height())
            else:
                self.setWidth(place.width())
            self.setGeometry(place)
            self.resizeEvent()  # This centres the new title.
        if (ticks, upright) != (self.ticks, self._upright) or not ticks:
            self.ticks, self._upright = ticks, upright
            self.setTicks([[(position, "" if upright else text) for position, text in ticks]])

    def _dress(self, title: str, look: Look, font: QFont) -> None:
        # Setting a title takes longer than all the rest of a zoom or a change of size.
        if (title, look, font) != self._dressed:
            self._dressed = title, look, font
            self.setPen(look.muted)
            self.setTextPen(look.muted)
            self.setTickFont(font)
            self.label.setFont(font)
            self.setLabel(escape(title), color=look.text)

    def drawPicture(self, painter: QPainter, *specs: object) -> None:
        super().drawPicture(painter, *specs)
        if self._upright:
            (low, high), size = self.range, self.size()
            painter.rotate(-90)
            for position, text in self.ticks:
                x = (position - low) / (high - low) * size.width()
                painter.drawText(QRectF(-size.height(), x - 50, size.height() - 7, 100), _ENDING, text)
