"""The Speed tab: two experiments, side by side."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mvlr_gui.panels.speed.experiments import SolverSpeedPanel, VectorisationPanel
from mvlr_gui.state.lab import Lab
from mvlr_gui.widgets.text import column, splitter


class SpeedTab(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.setObjectName("speed")
        halves = splitter(Qt.Orientation.Horizontal, VectorisationPanel(lab), SolverSpeedPanel(lab))
        halves.setSizes([5000, 5000])
        self.setLayout(column(halves))
