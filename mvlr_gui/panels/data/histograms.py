"""A histogram for each column, as many at a time as can be read. In the plot, each has a unit square."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from engine.types import Array
from mvlr_gui.panels.data.parts.bars import bar_corners
from mvlr_gui.panels.data.parts.brush import select
from mvlr_gui.panels.data.parts.survey_plot import SurveyPlot, axis_of
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.explore.histogram import Histogram, histograms_of
from mvlr_gui.study.explore.survey import Survey
from mvlr_gui.study.text.numbers import counted
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.plot import Boxes, Frame, Mark
from mvlr_gui.widgets.plot.axes import Axis
from mvlr_gui.widgets.plot.frame import faded
from mvlr_gui.widgets.plot.margins import apart
from mvlr_gui.widgets.scenes.row_colours import ColourMenu, RowColours
from mvlr_gui.widgets.scenes.row_picking import selected_among

LEAST_LINES = (14, 9)  # The room that one needs, across and up, in lines of text.
MOST_SIDE = 4
TICK_DIGITS = {"number": 5, "category": 3, "date": 9}
WRITING = QMarginsF(8, 2, 4, 2)  # Lines of text around a histogram, which hold its title and ticks.
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value


@dataclass(eq=False)
class Scales:
    """The title and the ticks of one histogram."""

    histogram: Histogram
    box: Array

    def paint(self, painter: QPainter, frame: Frame) -> None:
        histogram, look, metrics = self.histogram, frame.look, QFontMetricsF(painter.font())
        left, bottom, right, top = frame.pixels(self.box.reshape(2, 2)).ravel().tolist()
        line, tallest = metrics.height(), max(int(histogram.totals.max()), 1)
        if not frame.rect.intersects(QRectF(left, top, right - left, bottom - top) + WRITING * line):
            return
        gaps = f"  {counted(histogram.gaps, 'gap')}" if histogram.gaps else ""
        room = right - left + line - metrics.horizontalAdvance(gaps)
        title = metrics.elidedText(histogram.column.name, Qt.TextElideMode.ElideMiddle, room)
        painter.setPen(QColor(look.text))
        painter.drawText(QPointF(left, top - 0.45 * line), title)
        painter.setPen(QColor(look.muted))
        painter.drawText(QPointF(left + metrics.horizontalAdvance(title), top - 0.45 * line), gaps)
        for count, text in Axis(whole=True).ticks((0, tallest), min((bottom - top) / (2 * line), 20)):
            y = bottom + 1 + (top - bottom) * count / tallest
            painter.setPen(frame.pen(look.muted, 0.7, 0.25 if count else 1))
            painter.drawLine(QPointF(left, y), QPointF(right, y))
            painter.setPen(QColor(look.muted))
            painter.drawText(QRectF(left - 205, y - line / 2, 200, line), _RIGHT, text)
        scale = (right - left) / (histogram.span[1] - histogram.span[0])
        levels = histogram.column.levels
        if levels and 0.9 * line <= scale < max(map(metrics.horizontalAdvance, levels)) + 3:
            self._name_bars(painter, frame, QRectF(left, top, scale, bottom - top))
            return
        for value, text in self._ticks(metrics, scale):
            x = left + (value - histogram.start) * scale
            painter.drawLine(QPointF(x, bottom), QPointF(x, bottom + 3))
            painter.drawText(
                QPointF(x - metrics.horizontalAdvance(text) / 2, bottom + 3 + metrics.ascent()), text
            )

    def _name_bars(self, painter: QPainter, frame: Frame, first: QRectF) -> None:
        """Names that do not fit under their bars run up them."""
        metrics, totals = QFontMetricsF(painter.font()), self.histogram.totals
        painter.save()
        painter.translate(first.center().x(), first.bottom() - 4)
        painter.rotate(-90)
        painter.setPen(QColor(frame.look.text))
        for place, level in enumerate(self.histogram.column.levels):
            text = metrics.elidedText(level, Qt.TextElideMode.ElideMiddle, first.height() - 8)
            line, length = metrics.height(), metrics.horizontalAdvance(text) + 4
            height = first.height() * totals[place] / max(totals.max(), 1)
            start = (
                height if height + length <= first.height() else 0
            )  # Above a short bar, which it would hide.
            box = QRectF(start, place * first.width() - line / 2, length, line)
            painter.fillRect(box, faded(frame.look.card, 0.75))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter.value, text)
        painter.restore()

    def _ticks(self, metrics: QFontMetricsF, scale: float) -> list[tuple[float, str]]:
        (low, high), column, digit = (
            self.histogram.span,
            self.histogram.column,
            metrics.horizontalAdvance("0"),
        )
        most = min((high - low) * scale / (TICK_DIGITS[column.kind] * digit), 100)
        is_whole = self.histogram.width == 1 and self.histogram.is_discrete and column.kind == "number"
        ticks = (Axis(whole=True) if is_whole else axis_of(column)).ticks((low, high), most)
        ticks = [
            (place, metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, 12 * digit))
            for place, text in ticks
        ]
        return apart(ticks, [metrics.horizontalAdvance(text) + digit / 3 for _, text in ticks], scale)


class HistogramsPanel(SurveyPlot[list[Histogram]]):
    def __init__(self, lab: Lab) -> None:
        super().__init__(
            lab, "histograms", "Histograms", "How many rows have each value. Click a bar to select them."
        )
        self._pages = Choice("histogram_pages", "Columns", "The columns on show.").narrow(22)
        self._pages.chosen.connect(lambda name: lab.document.show(histogram=name))
        self.add_tools(self._pages, ColourMenu(self, lab))
        self.plot.ground = self._words_at
        self._boxes, self._rows = np.empty((0, 4)), np.empty(0, np.intp)

    def refresh(self) -> None:
        survey, line = Survey.of(self.lab.document.project), self.fontMetrics().height()
        # The card's size, since a picture resizes the plot, and must still show the same columns.
        room = np.array([self.width(), self.height() - 3 * line]) // (line * np.array(LEAST_LINES))
        size = int(np.clip(room, 1, MOST_SIDE).prod())
        pages = [survey.names[first : first + size] for first in range(0, len(survey.names), size)] or [[]]
        names = next((page for page in pages if self.lab.view.histogram in page), pages[0])
        self._pages.offer((page[0], f"{page[0]} to {page[-1]}") for page in pages if page)
        self._pages.setCurrentIndex(pages.index(names))
        self._pages.setVisible(len(pages) > 1)
        self.show_worked_out(survey, (names, RowColours(self.lab, survey.table).column), histograms_of)

    def plot_value(self, survey: Survey, histograms: list[Histogram]) -> None:
        colours, count = RowColours(self.lab, survey.table), len(histograms)
        shape = self.plot.width() / self.plot.height()
        across = max(range(1, count + 1), key=lambda each: min(shape / each / 1.5, 1 / ceil(count / each)))
        down, names = ceil(count / across), [each.column.name for each in histograms]
        self.plot.largest_type = max(3.5 / max(across, down), 0.9)
        self.show_key(colours.key, survey)
        frame = self.plot.set_axes((0, across), (0, down), subject=names)
        metrics, tallest = self.plot.type_metrics, max(each.totals.max() for each in histograms)
        line, left = metrics.height(), metrics.horizontalAdvance(f"{tallest:,}") + 12
        margins = np.array([left, 1.5 * line, -1.2 * line, -1.6 * line]) * np.tile(
            [across / frame.width, down / frame.height], 2
        )
        corners = np.array([(place % across, down - 1 - place // across) for place in range(count)])
        self._boxes, self._rows = (
            np.hstack([corners, corners + 1]) + margins.clip(-0.4, 0.4),
            survey.rows_with(),
        )
        marks: dict[str, Mark] = {}
        for histogram, box in zip(histograms, self._boxes, strict=True):
            bars, layers = bar_corners(histogram.counts, histogram.totals.max(), box)
            # The counts may trail a change of colour for a moment.
            fills = np.take(colours.palette, layers, mode="clip").tolist()
            marks[f"bars of {histogram.column.name}"] = Boxes(bars, fills)
            marks[f"scales of {histogram.column.name}"] = Scales(histogram, box)
        self.plot.set_still(marks)

    def mark_selection(self, histograms: list[Histogram]) -> None:
        rows, marks = selected_among(self.lab, self._rows, most=None), dict[str, Mark]()
        for histogram, box in zip(histograms, self._boxes, strict=True):
            bars, _ = bar_corners(histogram.counts_of(rows)[None], histogram.totals.max(), box)
            marks[f"selected in {histogram.column.name}"] = Boxes(bars, [self.lab.look.runs[4]] * len(bars))
        self.plot.set_moving(marks if len(rows) else {})

    def press(self, histograms: list[Histogram], point: Array) -> None:
        bar = self._bar(point)
        select(self.lab, self._rows[bar[0].bins_of(self._rows) == bar[1]] if bar else self._rows[:0])

    def _bar(self, point: Array) -> tuple[Histogram, int] | None:
        for histogram, (left, bottom, right, top) in zip(self.shown or (), self._boxes, strict=False):
            if left <= point[0] < right and bottom <= point[1] <= top:
                return histogram, int((point[0] - left) / (right - left) * histogram.size)
        return None

    def _words_at(self, point: Array) -> str:
        if not (bar := self._bar(point)):
            return ""
        histogram, place = bar
        low, middle, high = (
            axis_of(histogram.column).reading(
                histogram.start + (place + share) * histogram.width, histogram.span
            )
            for share in (0, 0.5, 1)
        )
        values = middle if histogram.is_discrete else f"{low} to under {high}"
        return f"{histogram.column.name}: {values}\n{counted(int(histogram.totals[place]), 'row')}"
