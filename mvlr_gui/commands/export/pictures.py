"""Pictures of what is on show: PNG at twice the size, or SVG."""

import re
from collections.abc import Sequence
from io import BytesIO

from PIL import Image
from PySide6.QtCore import QBuffer, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from mvlr_gui.theme import Look
from mvlr_gui.widgets.plot import Plot

SHARPNESS = 2
MARGIN = 8
_NOT_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"


def place_in(area: QWidget, part: QWidget) -> tuple[int, int]:
    """For sorting from left to right, and then downward."""
    corner = part.mapTo(area, QPoint())
    return corner.x(), corner.y()


class Picture:
    """Plots as they are laid out, each under its title. With no plots, it is `area` itself."""

    def __init__(self, area: QWidget, plots: Sequence[Plot], look: Look, *, footer: bool = False) -> None:
        self.area, self.look = area, look
        self.plots = plots = sorted(plots, key=lambda plot: place_in(area, plot))
        self.footer = ""
        self._line = area.fontMetrics().height() + 6
        self._places = [QRect(plot.mapTo(area, QPoint()), plot.size()) for plot in plots]
        bounds = QRect() if plots else area.rect()
        for place in self._places:
            bounds |= place.adjusted(0, -self._line, 0, 0)
        self._bounds = bounds.adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN + footer * self._line)

    @property
    def size(self) -> QSize:
        return self._bounds.size()

    @property
    def title(self) -> str:
        return ", ".join(plot.accessibleName() for plot in self.plots) or self.area.accessibleName()

    def image(self, scale: float = SHARPNESS) -> QImage:
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
        image.fill(QColor(self.look.card))
        with QPainter(image) as painter:
            self._paint(painter)
        return image

    def svg(self) -> bytes:
        # Version 1.1 has clipping, without which contours would spill over the axes.
        buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setSize(self.size)
        generator.setViewBox(QRect(QPoint(), self.size))
        generator.setResolution(self.area.logicalDpiY())
        generator.setTitle(self.title)
        generator.setDescription("Made with MVLR Lab")
        with QPainter(generator) as painter:
            painter.fillRect(QRect(QPoint(), self.size), QColor(self.look.card))
            self._paint(painter)
        text = re.sub(_NOT_XML, " ", bytes(buffer.data().data()).decode())
        # Qt leaves the clip of the item before on an axis's lines, which would hide them.
        axis = rf'(?=><g [^>]*stroke="{self.look.muted}"[^>]*>\s*<polyline [^>]*non-scaling-stroke)'
        text = re.sub(f'<g clip-path="[^"]*"{axis}', "<g", text)
        # Without a general family to fall back on, a viewer that lacks the font takes a serif one.
        family = "font-family=\"'\\1', sans-serif\""
        return re.sub(r'font-family="([^"<>]*)"(?= font-size)', family, text).encode()

    def _paint(self, painter: QPainter) -> None:
        painter.translate(-self._bounds.topLeft())
        if not self.plots:
            self.area.render(painter, QPoint())
        for plot, place in zip(self.plots, self._places, strict=True):
            plot.paint_to(painter, QRectF(place))
            self._write(painter, place.left(), place.top() - self._line, place.width(), plot.accessibleName())
        if self.footer:
            inner = self._bounds.adjusted(MARGIN, 0, -MARGIN, -MARGIN)
            self._write(painter, inner.left(), inner.bottom() - self._line + 4, inner.width(), self.footer)

    def _write(self, painter: QPainter, left: int, top: int, width: int, text: str) -> None:
        font = self.area.font()
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        painter.setPen(QColor(self.look.text))
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width - 4)
        painter.drawText(left + 4, top + painter.fontMetrics().ascent(), text)


def pixels_of(image: QImage) -> Image.Image:
    """A copy that Pillow can work on, on any thread."""
    size = image.width(), image.height()
    return Image.frombytes("RGB", size, image.constBits(), "raw", "BGRX", image.bytesPerLine())


def png_bytes(image: QImage) -> bytes:
    pixels_of(image).save(stream := BytesIO(), "PNG", dpi=(96 * SHARPNESS,) * 2)
    return stream.getvalue()
