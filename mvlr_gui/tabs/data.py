"""The Data tab: a look at the columns before any fit."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mvlr_gui.panels.data.correlations import CorrelationsPanel
from mvlr_gui.panels.data.histograms import HistogramsPanel
from mvlr_gui.panels.data.matrix import MatrixPanel
from mvlr_gui.panels.data.pair import PairPanel
from mvlr_gui.panels.data.ranking import RankingCard
from mvlr_gui.state.lab import Lab
from mvlr_gui.tabs.sections import Needs, TabPage
from mvlr_gui.widgets.text import splitter


def _ranking_page(lab: Lab) -> QWidget:
    page = splitter(Qt.Orientation.Horizontal, RankingCard(lab), PairPanel(lab, with_choices=False))
    page.setSizes([4400, 5600])
    return page


PAGES = {
    "matrix": TabPage("Scatterplots", lambda lab, _: MatrixPanel(lab)),
    "correlations": TabPage("Correlations", lambda lab, _: CorrelationsPanel(lab)),
    "histograms": TabPage("Histograms", lambda lab, _: HistogramsPanel(lab)),
    "pair": TabPage("Two columns", lambda lab, _: PairPanel(lab), Needs.TABLE),
    "ranking": TabPage("Best predictors", lambda lab, _: _ranking_page(lab), Needs.STATUS),
}
