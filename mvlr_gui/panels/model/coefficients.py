"""The Coefficients page: each weight with its tests and its meaning, over the figures of the whole fit."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.progress import Progress
from mvlr_gui.panels.model.parts.entry_grid import ExplainedGrid
from mvlr_gui.panels.model.parts.weights import WeightsPlot
from mvlr_gui.state.calculation import Calculation
from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.model.inference import Coefficients, FitStatistic, column_tips, fit_figures
from mvlr_gui.widgets.messages import NoticeList, line_height
from mvlr_gui.widgets.panel import Card, Panel
from mvlr_gui.widgets.paragraph import paragraph
from mvlr_gui.widgets.text import Scroller, column, holding, splitter

ALL_EXPLAINED = 6  # With more parameters, the sentence is for the row that is picked.
SHORT_TABLE = 3  # Rows.
BOTH_FIT = 17  # Lines of text. With less height, a plot under the table would leave both unreadable.
SHARES = {Qt.Orientation.Horizontal: [6400, 3600], Qt.Orientation.Vertical: [5500, 4500]}


class CoefficientsCard(Card):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "coefficients", "Coefficients")
        self.table = Calculation(self, "Testing the weights", self._plan)
        self.grid = ExplainedGrid("coefficient_grid", "Coefficients", {})
        self.meaning, self.notices = paragraph("meaning"), NoticeList(lab)
        self.words = Scroller().hold(holding(column(self.meaning, self.notices, None, margin=4)))
        self.words.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.body.addWidget(self.grid, 100)
        self.body.addWidget(self.words, 1)
        self.table.changed.connect(self.invalidate)
        self.grid.picked.connect(self._explain)

    def _plan(self, results: Results) -> tuple[object, Callable[[Progress], Coefficients]]:
        is_bare = "statistics" in self.lab.hidden

        def work(progress: Progress) -> Coefficients:
            table = Coefficients.of(results, progress)
            return table.without_tests() if is_bare else table

        return (results.exact, results.settings.confidence, is_bare), work

    def refresh(self) -> None:
        if table := self.table.get():
            self.grid.explained.tips = column_tips(table.solution.settings.confidence)
            self.grid.show_rows(table.headers, len(table), partial(table.row, notation=self.lab.notation))
            if not self._explains_all(table) and not self.grid.currentIndex().isValid():
                self.grid.selectRow(table.solution.problem.intercept)
            self.grid.setMaximumHeight(self.grid.height_for(len(table) + 1))
        else:
            self.grid.show_list([], [])
        self.words.setMinimumHeight(2 * line_height(self) + 10)
        self.notices.show_notices([Notice(table.omission, "info")] if table and table.omission else [])
        self._explain()

    def _explains_all(self, table: Coefficients) -> bool:
        return len(table) <= ALL_EXPLAINED and not self.lab.look.projector

    def _explain(self) -> None:
        if not (table := self.table.get()) or "tables" in self.lab.hidden:
            self.meaning.setText(self.table.excuse)
            return
        picked = min(max(self.grid.currentIndex().row(), 0), len(table) - 1)
        places = range(len(table)) if self._explains_all(table) else [picked]
        symbol = partial(table.solution.symbol, notation=self.lab.notation)
        self.meaning.setText("\n".join(f"{symbol(place)}: {table.meaning(place)}" for place in places))


class FiguresStrip(Panel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "figures")
        self.setProperty("card", True)
        self.figures = Calculation(self, "Measuring the fit", _plan_figures)
        self.grid = ExplainedGrid("figure_grid", "Figures of the fit", {}, words=())
        self.grid.setSelectionMode(ExplainedGrid.SelectionMode.NoSelection)
        self.grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.grid.horizontalScrollBar().rangeChanged.connect(self._fit_height)
        self.setLayout(column(self.grid, margin=6))
        self.figures.changed.connect(self.invalidate)

    def refresh(self) -> None:
        figures = self.figures.get() or [FitStatistic("The fit", self.figures.excuse, "")]
        figures = [each for each in figures if not (each.is_test and "statistics" in self.lab.hidden)]
        self.grid.explained.tips = {each.name: each.meaning for each in figures}
        self.grid.show_list([each.name for each in figures], [[each.text for each in figures]])
        self._fit_height()

    def _fit_height(self) -> None:
        bar = self.grid.horizontalScrollBar()
        self.grid.setFixedHeight(self.grid.height_for(1) + bar.sizeHint().height() * bool(bar.maximum()))


def _plan_figures(results: Results) -> tuple[object, Callable[[Progress], list[FitStatistic]]]:
    return (results.exact, results.settings.folds, results.settings.seed), partial(fit_figures, results)


class _TableAndPlot(Panel):
    """The plot takes the room that the table leaves: under a short or a wide one, beside a long one."""

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "table_and_plot")
        self.card = CoefficientsCard(lab)
        self.weights = WeightsPlot(lab, self.card.table)
        self.parts = splitter(Qt.Orientation.Vertical, self.card, self.weights)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.parts.setSizes(SHARES[Qt.Orientation.Vertical])
        self.setLayout(column(self.parts))

    def refresh(self) -> None:
        if not self.lab.results:
            return
        is_beside = self.lab.results.problem.size > SHORT_TABLE and not self.lab.look.projector
        orientation = Qt.Orientation.Horizontal if is_beside else Qt.Orientation.Vertical
        if self.parts.orientation() != orientation:
            self.parts.setOrientation(orientation)
            self.parts.setSizes(SHARES[orientation])
        self.weights.setVisible(is_beside or self.height() >= BOTH_FIT * self.fontMetrics().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()


def coefficients_page(lab: Lab) -> QWidget:
    parts = _TableAndPlot(lab)
    return holding(column(parts, FiguresStrip(lab), grow=parts))
