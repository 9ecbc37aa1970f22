"""The normal equation opened up: X and y, and the system XᵀX θ = Xᵀy that they give."""

from mvlr_gui.panels.normal.parts.matrix_table import MatrixTable
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.solvers.matrices import NormalSystem
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.panel import Card
from mvlr_gui.widgets.text import LineLabel


class MatricesPanel(Card):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "matrices", "The normal equation")
        tip = "Whether X holds the terms as they are, or scaled as descent sees them. The fit is the same."
        self.units = Choice("matrix_units", "Units", tip, [(False, "Original units"), (True, "Scaled units")])
        self.units.chosen.connect(self.invalidate)
        tip = "Show the data, or the system of equations that it gives."
        self.part = Choice("matrix_part", "Matrices", tip, [("system", "XᵀX and Xᵀy"), ("data", "X and y")])
        self.part.chosen.connect(self.invalidate)
        self.add_tools(self.part, self.units)
        self.table, self.caption = MatrixTable(), LineLabel(muted=True)
        self.caption.setObjectName("matrix_caption")
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.caption)

    def refresh(self) -> None:
        matrices, caption = [], "Nothing to solve yet."
        if results := self.lab.results:
            system = NormalSystem(results, self.lab.notation, scaled=self.units.currentIndex() == 1)
            parts = [system.gram, system.parameters, system.moments], [system.design, system.target]
            matrices, caption = parts[self.part.currentIndex()], system.caption
        self.table.show_matrices(matrices)
        self.caption.setText(caption)
