"""The Normal equation tab: the matrices, whether they can be solved, and the two solvers side by side."""

from functools import partial

from PySide6.QtCore import Qt

from mvlr_gui.panels.normal.matrices import MatricesPanel
from mvlr_gui.panels.normal.solvability import RankPanel, SideBySidePanel
from mvlr_gui.state.calculation import Calculation
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.solvers.solvability import try_solvers
from mvlr_gui.widgets.panel import Panel
from mvlr_gui.widgets.text import column, splitter


class NormalTab(Panel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "normal")
        trial = Calculation(self, "Timing the solvers", lambda fit: (fit, partial(try_solvers, fit)))
        lower = splitter(Qt.Orientation.Horizontal, RankPanel(lab, trial), SideBySidePanel(lab, trial))
        lower.setSizes([4600, 5400])
        whole = splitter(Qt.Orientation.Vertical, MatricesPanel(lab), lower)
        whole.setSizes([5800, 4200])
        self.setLayout(column(whole))
