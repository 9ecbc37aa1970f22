"""The Coefficients page: each weight with its tests and its meaning, beside the figures of the whole fit."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QSplitter

from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.inference import COLUMN_TIPS, Coefficients, fit_figures
from mvlr_gui.widgets.calculation import Calculation
from mvlr_gui.widgets.entry_grid import ExplainedGrid
from mvlr_gui.widgets.messages import NoticeList, line_height
from mvlr_gui.widgets.panel import Card
from mvlr_gui.widgets.paragraph import paragraph
from mvlr_gui.widgets.text import Scroller, column, holding, splitter

ALL_EXPLAINED = 6  # With more parameters, the sentence is for the row that is picked.


class CoefficientsCard(Card):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "coefficients", "Coefficients")
        self.table = Calculation(
            self, "Testing the weights", lambda results: (results.exact, lambda _: Coefficients.of(results))
        )
        self.grid = ExplainedGrid("coefficient_grid", "Coefficients", COLUMN_TIPS)
        self.meaning, self.notices = paragraph("meaning"), NoticeList(lab)
        self.words = Scroller().hold(holding(column(self.meaning, self.notices, None, margin=4)))
        self.words.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.body.addWidget(self.grid, 100)
        self.body.addWidget(self.words, 1)
        self.table.changed.connect(self.invalidate)
        self.grid.picked.connect(self._explain)

    def refresh(self) -> None:
        if table := self.table.get():
            self.grid.show_rows(table.headers, len(table), partial(table.row, notation=self.lab.notation))
            if len(table) > ALL_EXPLAINED and not self.grid.currentIndex().isValid():
                self.grid.selectRow(table.solution.problem.intercept)
            self.grid.setMaximumHeight(self.grid.height_for(len(table) + 1))
        else:
            self.grid.show_list([], [])
        self.words.setMinimumHeight((3 if table and table.omission else 2) * line_height(self))
        self.notices.show_notices([Notice(table.omission, "info")] if table and table.omission else [])
        self._explain()

    def _explain(self) -> None:
        if not (table := self.table.get()):
            self.meaning.setText(self.table.excuse)
            return
        picked = min(max(self.grid.currentIndex().row(), 0), len(table) - 1)
        places = range(len(table)) if len(table) <= ALL_EXPLAINED else [picked]
        symbol = partial(table.solution.symbol, notation=self.lab.notation)
        self.meaning.setText("\n".join(f"{symbol(place)}: {table.meaning(place)}" for place in places))


class FiguresCard(Card):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "figures", "The fit")
        self.figures = Calculation(
            self,
            "Measuring the fit",
            lambda found: (
                (found.exact, found.settings.folds, found.settings.seed),
                partial(fit_figures, found),
            ),
        )
        self.grid = ExplainedGrid("figure_grid", "Figures of the fit", {})
        self.grid.horizontalHeader().hide()
        self.meaning = paragraph("figure_meaning", muted=True)
        self.body.addWidget(self.grid, 1)
        self.body.addWidget(self.meaning)
        self.figures.changed.connect(self.invalidate)
        self.grid.picked.connect(self._explain)

    def refresh(self) -> None:
        self.grid.show_list(
            ["Figure", "Value"], [(each.name, each.text) for each in self.figures.get() or []]
        )
        self._explain()

    def _explain(self) -> None:
        figures, place = self.figures.get() or [], self.grid.currentIndex().row()
        hint = "Pick a figure to read what it is." if figures else self.figures.excuse
        self.meaning.setText(figures[place].meaning if 0 <= place < len(figures) else hint)


def coefficients_page(lab: Lab) -> QSplitter:
    page = splitter(Qt.Orientation.Horizontal, CoefficientsCard(lab), FiguresCard(lab))
    page.setSizes([7500, 2500])
    return page
