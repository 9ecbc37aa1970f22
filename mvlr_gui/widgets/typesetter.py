"""Type for a panel: its size, and formulas that are set in the background while the window goes on."""

from functools import lru_cache, partial
from html import escape
from math import ceil

from PySide6.QtCore import QBuffer, QObject, QRectF, Qt, Signal
from PySide6.QtGui import QFontInfo, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from engine.progress import Progress
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.text.typesetting import Typeset, image_tag, typeset

BESIDE_TEXT = 1.25  # The mathematics font looks smaller than the window's at the same size.

_Request = tuple[str, bool]


def type_size(widget: QWidget) -> int:
    """In pixels."""
    return QFontInfo(widget.font()).pixelSize()


def grow_type(content: QWidget, panel: QWidget, wide: float, high: float) -> None:
    """Enlarge the type of something that takes this many ems, as far as its panel has the room."""
    size = max(int(min(panel.width() / wide, panel.height() / high)), type_size(panel))
    if (style := f"font-size: {72 * size / panel.logicalDpiY():.2f}pt") != content.styleSheet():
        content.setStyleSheet(style)
        content.ensurePolished()


def paint_formula(painter: QPainter, formula: Typeset, box: QRectF, colour: str) -> None:
    QSvgRenderer(formula.svg(colour)).render(painter, box)


@lru_cache(maxsize=128)
def _picture(request: _Request, formula: Typeset, size: float, colour: str, sharpness: float) -> str:
    latex, inline = request
    width, height = ceil(formula.width * size), ceil(formula.height * size)
    image = QImage(round(width * sharpness), round(height * sharpness), QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        paint_formula(painter, formula, QRectF(image.rect()), colour)
    image.save(buffer := QBuffer(), "PNG")  # type: ignore[call-overload]
    return image_tag(latex, "png", bytes(buffer.data().data()), width, height, inline)


class Typesetter(QObject):
    """Keep numbers that change at each frame out of its formulas: each new one takes many frames to set."""

    ready = Signal()
    """Formulas that were asked for can now be drawn."""

    def __init__(self, owner: QWidget, lab: Lab) -> None:
        super().__init__(owner)
        self._owner, self._lab, self._lane = owner, lab, lab.jobs.lane()
        self._made: dict[_Request, Typeset | None] = {}
        self._awaited: set[_Request] = set()

    def get(self, latex: str, inline: bool = False) -> Typeset | None:
        """None until `ready` is sent, and for LaTeX that cannot be set."""
        request = latex, inline
        if request not in self._made and request not in self._awaited:
            self._awaited.add(request)
            work = partial(_set_all, tuple(self._awaited))
            self._lane.submit("Typesetting", work, self._take, abandoned=self._awaited.clear)
        return self._made.get(request)

    def html(self, latex: str, size: float, widest: float = float("inf"), inline: bool = False) -> str:
        """For rich text of `size` pixels, shrunk to fit `widest`. What cannot be set stands as written."""
        if not (formula := self.get(latex, inline)):
            return escape(latex) if (latex, inline) in self._made else "&nbsp;"
        size = max(int(min(size * BESIDE_TEXT, widest / formula.width)), 1)
        return _picture((latex, inline), formula, size, self._lab.look.text, self._owner.devicePixelRatioF())

    def _take(self, made: dict[_Request, Typeset | None]) -> None:
        self._made |= made
        self._awaited -= made.keys()
        self.ready.emit()


def _set_all(requests: tuple[_Request, ...], progress: Progress) -> dict[_Request, Typeset | None]:
    made = {}
    for place, request in enumerate(requests):
        progress(place / len(requests))
        made[request] = typeset(*request)
    return made
