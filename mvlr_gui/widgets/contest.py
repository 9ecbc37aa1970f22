"""The base of the sweep and the race: runs computed in the background, listed, and the best one offered."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QHideEvent, QShowEvent

from engine.basics import Progress
from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.analysis import Results
from mvlr_gui.study.comparison import Contest, Entry
from mvlr_gui.study.settings import Settings
from mvlr_gui.widgets.calculation import Calculation
from mvlr_gui.widgets.grid import Grid
from mvlr_gui.widgets.messages import NoticeLine
from mvlr_gui.widgets.panel import Panel


class ContestPanel(Panel):
    def __init__(
        self,
        lab: Lab,
        name: str,
        title: str,
        hold: Callable[[Results, Progress], Contest],
        depends_on: Callable[[Results], Settings],
    ) -> None:
        super().__init__(lab, name)

        def plan(results: Results) -> tuple[object, Callable[[Progress], Contest]]:
            return (results.data, depends_on(results)), partial(hold, results)

        self.contest: Contest | None = None
        self.outcome = NoticeLine(lab)
        self.grid = Grid(f"{name}_table", title, words=(0, 1))
        self.grid.setToolTip("Click a row to use its settings.")
        self.grid.clicked.connect(self._use_row)
        self.grid.activated.connect(self._use_row)
        self._calculation = Calculation(self, title, plan)
        self._calculation.changed.connect(self.invalidate)

    def present(self) -> None:
        """Show `contest`, which is None while there is none."""

    def use(self, entry: Entry) -> None:
        """Make this entry's settings the document's."""

    def refresh(self) -> None:
        self.contest = self._calculation.get()
        if self.contest:
            self.lab.compare_over(self.contest.steps)
        else:
            self.grid.show_list([], [])
            self.outcome.show_notice(Notice(self.lab.fault or self._calculation.excuse, "info"))
        self.present()

    def showEvent(self, event: QShowEvent) -> None:
        self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        self.lab.compare_over(0)

    def _use_row(self, index: QModelIndex) -> None:
        if self.contest:
            self.use(self.contest.entries[index.row()])
