"""The Normal equation tab: the matrices, whether they can be solved, and the two solvers side by side."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mvlr_gui.panels.normal.matrices import MatricesPanel
from mvlr_gui.panels.normal.solvability import RankPanel, SideBySidePanel
from mvlr_gui.state.lab import Lab
from mvlr_gui.state.trials import Trials
from mvlr_gui.widgets.text import column, splitter


class NormalTab(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.setObjectName("normal")
        trials = Trials(self, lab)
        lower = splitter(Qt.Orientation.Horizontal, RankPanel(lab, trials), SideBySidePanel(lab, trials))
        lower.setSizes([4600, 5400])
        whole = splitter(Qt.Orientation.Vertical, MatricesPanel(lab), lower)
        whole.setSizes([5300, 4700])
        self.setLayout(column(whole))
