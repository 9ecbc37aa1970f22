"""Pictures of what is on show: PNG at twice the size, SVG or PDF."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from io import BytesIO

from PIL import Image
from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPageSize, QPainter, QPdfWriter, QTransform
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from mvlr_gui.theme import Look
from mvlr_gui.widgets.plot import Plot

SHARPNESS = 2
MARGIN = 8
_WRAPPED = Qt.TextFlag.TextWordWrap.value
_NOT_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"


def place_in(area: QWidget, part: QWidget) -> tuple[int, int]:
    """For sorting from left to right, and then downward."""
    corner = part.mapTo(area, QPoint())
    return corner.x(), corner.y()


class Picture:
    """Plots as they are laid out, each under its title. With no plots, it is `area` itself."""

    def __init__(
        self,
        area: QWidget,
        plots: Sequence[Plot],
        look: Look,
        caption: Callable[[], str] = str,
        pixels: QSize | None = None,
        *,
        titled: bool = True,
    ) -> None:
        """Given `pixels`, the plots are drawn afresh to fill that size, and their type keeps its own."""
        self.area, self.look, self._caption = area, look, caption
        self.plots = plots = sorted(plots, key=lambda plot: place_in(area, plot))
        self._line = area.fontMetrics().height() + 6 if titled else 0
        shown = [
            QRect(plot.mapTo(area, QPoint()), plot.size()).adjusted(0, -self._line, 0, 0) for plot in plots
        ]
        bounds = reduce(QRect.united, shown) if plots else area.rect()
        margins = QSize(2 * MARGIN, 2 * MARGIN)
        inner = pixels / SHARPNESS - margins if pixels else bounds.size()
        lines = area.fontMetrics().boundingRect(QRect(0, 0, inner.width() - 8, 0), _WRAPPED, caption())
        foot = lines.height() + 6 if caption() else 0
        self._body = QRect(QPoint(MARGIN, MARGIN), inner - QSize(0, foot) if pixels else inner)
        self.size = self._body.size() + margins + QSize(0, foot)
        stretch = QTransform.fromTranslate(MARGIN, MARGIN)
        stretch.scale(self._body.width() / bounds.width(), self._body.height() / bounds.height())
        stretch.translate(-bounds.left(), -bounds.top())
        self._places = [stretch.mapRect(place).adjusted(0, self._line, 0, 0) for place in shown]

    @property
    def title(self) -> str:
        return ", ".join(plot.accessibleName() for plot in self.plots) or self.area.accessibleName()

    def image(self, scale: float = SHARPNESS, *, is_frame: bool = False) -> QImage:
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
        image.fill(QColor(self.look.card))
        with QPainter(image) as painter:
            self._paint(painter, is_frame)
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
            self._paint(painter)
        text = re.sub(_NOT_XML, " ", bytes(buffer.data().data()).decode())
        # Qt leaves the clip of the item before on an axis's lines, which would hide them.
        axis = rf'(?=><g [^>]*stroke="{self.look.muted}"[^>]*>\s*<polyline [^>]*non-scaling-stroke)'
        text = re.sub(f'<g clip-path="[^"]*"{axis}', "<g", text)
        # Without a general family to fall back on, a viewer that lacks the font takes a serif one.
        family = "font-family=\"'\\1', sans-serif\""
        return re.sub(r'font-family="([^"<>]*)"(?= font-size)', family, text).encode()

    def pdf(self) -> bytes:
        buffer, dots = QBuffer(), self.area.logicalDpiY()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setResolution(dots)
        inches, exact = QSizeF(self.size) / dots, QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exact))
        writer.setPageMargins(QMarginsF())
        writer.setTitle(self.title)
        writer.setCreator("MVLR Lab")
        with QPainter(writer) as painter:
            self._paint(painter)
        return bytes(buffer.data().data())

    def _paint(self, painter: QPainter, is_frame: bool = False) -> None:
        painter.fillRect(QRect(QPoint(), self.size), QColor(self.look.card))
        with _resized(self.plots, [place.size() for place in self._places]):
            for plot, place in zip(self.plots, self._places, strict=True):
                plot.paint_to(painter, QRectF(place), is_frame=is_frame)
                if self._line:
                    top = place.top() - self._line
                    self._write(painter, place.left(), top, place.width(), plot.accessibleName())
        painter.setFont(self.area.font())
        painter.setPen(QColor(self.look.text))
        painter.drawText(
            self._body.adjusted(4, self._body.height() + 6, -4, self.size.height()), _WRAPPED, self._caption()
        )
        if not self.plots:
            fitted = self.area.size().scaled(self._body.size(), Qt.AspectRatioMode.KeepAspectRatio)
            spare, scale = self._body.size() - fitted, fitted.width() / self.area.width()
            painter.translate(MARGIN + spare.width() // 2, MARGIN + spare.height() // 2)
            painter.scale(scale, scale)
            self.area.render(painter, QPoint())

    def _write(self, painter: QPainter, left: int, top: int, width: int, text: str) -> None:
        font = self.area.font()
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        painter.setPen(QColor(self.look.text))
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width - 4)
        painter.drawText(left + 4, top + painter.fontMetrics().ascent(), text)


@contextmanager
def _resized(plots: Sequence[Plot], sizes: Sequence[QSize]) -> Iterator[None]:
    """No event is handled meanwhile, so the window never shows it."""
    before = [plot.size() for plot in plots]
    try:
        _resize(plots, sizes)
        yield
    finally:
        _resize(plots, before)


def _resize(plots: Sequence[Plot], sizes: Sequence[QSize]) -> None:
    for plot, size in zip(plots, sizes, strict=True):
        plot.resize(size)
        plot.take_up_size()


def pixels_of(image: QImage, spare: Image.Image | None = None) -> Image.Image:
    """A copy that Pillow can work on, on any thread. It overwrites a `spare` one of the same size."""
    size = image.width(), image.height()
    copy = spare if spare and spare.size == size else Image.new("RGB", size, None)
    copy.frombytes(image.constBits(), "raw", "BGRX", image.bytesPerLine())
    return copy


def png_bytes(image: QImage) -> bytes:
    pixels_of(image).save(stream := BytesIO(), "PNG", dpi=(96 * SHARPNESS,) * 2)
    return stream.getvalue()
