"""The normal equation opened up: X and y, and the system XᵀX θ = Xᵀy that they give."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from mvlr_gui.panels.normal.parts.matrix_view import MatrixView
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.solvers.matrices import Matrix, NormalSystem
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.panel import Card
from mvlr_gui.widgets.text import LineLabel, holding, label, row, splitter

BOTH_FROM_DIGITS = 125  # In a narrower card, the data and the system take turns.


class MatricesPanel(Card):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "matrices", "The normal equation")
        assert isinstance(self.heading, LineLabel)
        self.title = self.heading
        tip = "Whether X holds the terms as they are, or scaled as descent sees them. The fit is the same."
        self.units = Choice("matrix_units", "Units", tip, [(False, "Original units"), (True, "Scaled units")])
        self.units.chosen.connect(self.invalidate)
        tip = "Show the data, or the system of equations that it gives."
        self.part = Choice("matrix_part", "Matrices", tip, [("system", "XᵀX and Xᵀy"), ("data", "X and y")])
        self.part.chosen.connect(self._arrange)
        self.add_tools(self.part, self.units)
        self.views = design, target, gram, parameters, moments = [
            MatrixView(
                "matrix_x", "The design matrix X: a row for each row fitted, and a column for each term"
            ),
            MatrixView("matrix_y", "The target y", labels_rows=False, is_vector=True),
            MatrixView("matrix_xtx", "XᵀX: entry (j, k) is the sum of xⱼ·xₖ over the rows"),
            MatrixView("matrix_theta", "The parameters that solve the equation", is_vector=True),
            MatrixView("matrix_xty", "Xᵀy: entry j is the sum of xⱼ·y", labels_rows=False, is_vector=True),
        ]
        target.scroll_with(design)
        parameters.scroll_with(gram)
        moments.scroll_with(gram)
        times, equals = label("×", heading=True), label("=", heading=True)
        self.system = holding(row(gram, times, parameters, equals, moments, grow=gram))
        for sign in (times, equals):
            sign.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.data = holding(row(design, target, grow=design))
        self.halves = splitter(Qt.Orientation.Horizontal, self.data, self.system)
        self.halves.setHandleWidth(18)
        self.halves.setSizes([4000, 6000])
        self.caption = LineLabel(muted=True)
        self.caption.setObjectName("matrix_caption")
        self.body.addWidget(self.halves, 1)
        self.body.addWidget(self.caption)

    def refresh(self) -> None:
        matrices = [Matrix()] * len(self.views)
        title, caption = "The normal equation", "Nothing to solve yet."
        if results := self.lab.results:
            system = NormalSystem(results, self.lab.notation, scaled=self.units.currentIndex() == 1)
            matrices = [system.design, system.target, system.gram, system.parameters, system.moments]
            title += f": {system.parameters.title} = ({system.gram.title})⁻¹Xᵀy"
            caption = system.caption
        for view, matrix in zip(self.views, matrices, strict=True):
            view.show_matrix(matrix, self.lab.look)
        self.caption.setText(caption)
        self.title.setText(title)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        both = self.width() >= BOTH_FROM_DIGITS * self.fontMetrics().horizontalAdvance("0")
        self.part.setVisible(not both)
        self.system.setVisible(both or self.part.currentIndex() == 0)
        self.data.setVisible(both or self.part.currentIndex() == 1)
