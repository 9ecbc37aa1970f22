"""The base of the sweep and the race: runs computed in the background, listed, and the best one offered."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QHideEvent, QShowEvent

from engine.progress import Progress
from mvlr_gui.state.calculation import Calculation
from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.descent.comparison import ComparedRun, Comparison
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.project.settings import Settings
from mvlr_gui.widgets.grid import TextGrid
from mvlr_gui.widgets.messages import NoticeLine
from mvlr_gui.widgets.panel import Panel


class ComparisonPanel(Panel):
    def __init__(
        self,
        lab: Lab,
        name: str,
        title: str,
        hold: Callable[[Results, Progress], Comparison],
        depends_on: Callable[[Results], Settings],
    ) -> None:
        super().__init__(lab, name)

        def plan(results: Results) -> tuple[object, Callable[[Progress], Comparison]]:
            return (results.data, depends_on(results)), partial(hold, results)

        self.comparison: Comparison | None = None
        self.outcome = NoticeLine(lab)
        self.grid = TextGrid(f"{name}_table", title, words=(0, 1))
        self.grid.setToolTip("Click a row to use its settings.")
        self.grid.clicked.connect(self._use_row)
        self.grid.activated.connect(self._use_row)
        self._calculation = Calculation(self, title, plan)
        self._calculation.changed.connect(self.invalidate)

    def present(self) -> None:
        """Show `comparison`, which is None while there is none."""

    def use(self, entry: ComparedRun) -> None:
        """Make this entry's settings the document's."""

    def refresh(self) -> None:
        self.comparison = self._calculation.get()
        if self.comparison:
            self.lab.compare_over(self.comparison.steps)
        else:
            self.grid.show_list([], [])
            self.outcome.show_notice(Notice(self.lab.fault or self._calculation.excuse, "info"))
        self.present()

    def showEvent(self, event: QShowEvent) -> None:
        self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        self.lab.compare_over(0)

    def _use_row(self, index: QModelIndex) -> None:
        if self.comparison:
            self.use(self.comparison.entries[index.row()])
