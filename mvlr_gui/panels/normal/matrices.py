"""The normal equation a stage at a time: X and y, XᵀX, its inverse, θ, and why that is the best fit."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QStackedWidget, QTabBar

from engine.progress import Progress
from mvlr_gui.panels.normal.parts.matrix_board import MatrixBoard
from mvlr_gui.panels.normal.parts.matrix_table import MatrixTable
from mvlr_gui.panels.normal.parts.projection_view import ProjectionView
from mvlr_gui.state.calculation import Calculation
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.solvers.matrices import NormalSystem
from mvlr_gui.study.solvers.projection import Projection
from mvlr_gui.study.solvers.solvability import has_inverse
from mvlr_gui.study.solvers.stages import EQUATIONS, MatrixEquation
from mvlr_gui.widgets.fields import Choice, switch
from mvlr_gui.widgets.panel import Card
from mvlr_gui.widgets.paragraph import paragraph
from mvlr_gui.widgets.text import column, described, holding, keyboard_focus_only, label
from mvlr_gui.widgets.typesetter import Typesetter, type_size

STAGES = (*EQUATIONS, "projection")

Shown = tuple[MatrixEquation | Projection, str]
"""What a stage shows, and in which units."""


class MatricesPanel(Card):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "matrices", "The normal equation")
        self.bar = QTabBar(expanding=False, drawBase=False)
        keyboard_focus_only(described(self.bar, "normal_stages", "Stages", "The normal equation, in stages."))
        self.bar.setProperty("sections", True)
        for _ in STAGES:
            self.bar.addTab("")
        self.bar.currentChanged.connect(lambda place: lab.document.show(normal_stage=STAGES[place]))
        self.head_with(self.bar)
        self.bar.setMaximumWidth(self.maximumWidth())
        tip = "Whether X holds the terms as they are, or scaled as descent sees them. The fit is the same."
        self.units = Choice("matrix_units", "Units", tip, [(False, "Original units"), (True, "Scaled units")])
        self.as_table = switch("Table", "matrix_as_table", "Show every entry, in a table that scrolls.")
        self.add_tools(self.as_table, self.units)

        self.typesetter, self.shown = Typesetter(self, lab), Calculation(self, "Working it out", self._plan)
        self.board, self.table = MatrixBoard(lab, self.typesetter), MatrixTable()
        self.formula = QLabel(textFormat=Qt.TextFormat.RichText)
        self.tabled = holding(column(self.formula, self.table, grow=self.table))
        self.projection, self.excuse = ProjectionView(lab), label(muted=True)
        self.excuse.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.pages = QStackedWidget()
        for page in (self.excuse, self.board, self.tabled, self.projection):
            self.pages.addWidget(page)
        self.pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.pages.installEventFilter(self)
        self.caption = paragraph("matrix_caption", muted=True)
        self.body.addWidget(self.pages, 1)
        self.body.addWidget(self.caption)
        for signal in (self.units.chosen, self.as_table.clicked, self.typesetter.ready, self.shown.changed):
            signal.connect(self.invalidate)

    @property
    def stage(self) -> str:
        return self.lab.view.normal_stage if self.lab.view.normal_stage in STAGES else "system"

    def _plan(self, results: Results) -> tuple[object, Callable[[Progress], Shown]]:
        is_scaled = self.units.currentIndex() == 1 and "scaling" not in self.lab.hidden
        stage, system = self.stage, NormalSystem(results, self.lab.notation, is_scaled)
        key = results.surface, system.notation, system.scaled, stage
        return key, lambda progress: (EQUATIONS.get(stage, Projection.of)(system), system.caption)

    def refresh(self) -> None:
        results = self.lab.results
        inverse = "Inverse" if not results or has_inverse(results) else "No inverse"
        for place, title in enumerate(("X and y", "XᵀX", inverse, self.lab.notation.vector, "Right angles")):
            self.bar.setTabText(place, title)
        self.bar.setCurrentIndex(STAGES.index(self.stage))
        self.units.setVisible("scaling" not in self.lab.hidden)
        shown, units = self.shown.get() or (None, "")
        self.caption.setText(f"{shown.remark} {units}" if shown else "")
        self.as_table.setEnabled(False)
        if isinstance(shown, MatrixEquation):
            self._show_equation(shown)
        elif shown:
            self.pages.setCurrentWidget(self.projection)
            self.projection.show_projection(shown)
        else:
            self.excuse.setText(self.shown.excuse)
            self.pages.setCurrentWidget(self.excuse)

    def _show_equation(self, equation: MatrixEquation) -> None:
        fits = self.board.lay_out(equation, self.pages.width(), self.pages.height())
        self.as_table.setEnabled(fits)
        if fits and not self.as_table.isChecked():
            self.pages.setCurrentWidget(self.board)
            return
        self.pages.setCurrentWidget(self.tabled)
        self.formula.setText(self.typesetter.html(equation.latex, 1.2 * type_size(self)))
        self.table.show_matrices(equation.matrices)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.invalidate()
        return False
