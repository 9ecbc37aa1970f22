"""The valley dial's slider, with its scale."""

from math import log10

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from mvlr_gui.state.lab import Lab
from mvlr_gui.study.compare.dial import Dial
from mvlr_gui.study.text.numbers import format_number
from mvlr_gui.widgets.sliders import Slider


class DialSlider(Slider):
    dial: Dial | None = None

    def __init__(self, lab: Lab) -> None:
        tip = "Make the first feature wider or narrower, from equal widths to their ratio in the data."
        super().__init__(lab, "dial_width", "Width", tip)
        self.setSingleStep(self.maximum() // 40)

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(0, self.fontMetrics().height())

    def paint_track(self, painter: QPainter, place: float) -> float:
        y, look = self.radius + 3, self.lab.look
        self.paint_stretch(painter, y, 0, 1, look.border)
        self.paint_stretch(painter, y, 0, place, look.accent)
        if not (dial := self.dial):
            return y
        rounds = [*(10**power for power in range(1, int(log10(dial.reach)) + 1)), 2, 4]
        ticks = [(dial.real, f"real: {format_number(dial.real, 2)}×"), (1, "equal")]
        taken: list[QRectF] = []
        for times, text in ticks + [(times, f"{format_number(times)}×") for times in rounds]:
            x, width = self.x_of(dial.place_of(times)), self.fontMetrics().horizontalAdvance(text) + 8
            box = QRectF(min(max(x - width / 2, 0), self.width() - width), 2 * y - 1, width, self.height())
            if not any(map(box.intersects, taken)):
                painter.setPen(QColor(look.muted if taken else look.text))
                painter.drawLine(QPointF(x, y), QPointF(x, 2 * y - 2))
                painter.drawText(box, Qt.AlignmentFlag.AlignHCenter, text)
                taken.append(box)
        return y
