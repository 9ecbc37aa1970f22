"""The bases of pages that play runs of their own, which are computed in the background."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent

from engine.progress import Progress
from mvlr_gui.state.calculation import Calculation
from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.descent.comparison import Comparison
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.project.settings import Settings
from mvlr_gui.widgets.messages import NoticeLine
from mvlr_gui.widgets.panel import Panel


class OwnRunsPanel(Panel):
    """Its `refresh` takes the playhead with `Lab.compare_over`. Hiding it gives the playhead back."""

    def __init__(self, lab: Lab, name: str) -> None:
        super().__init__(lab, name)
        self.outcome = NoticeLine(lab)

    def apologise(self, excuse: str) -> None:
        self.outcome.show_notice(Notice(self.lab.fault or excuse, "info"))

    def showEvent(self, event: QShowEvent) -> None:
        self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        self.lab.compare_over(0)


class ComparisonPanel(OwnRunsPanel):
    """The sweep and the race: several runs, of which one is the best."""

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
        self._calculation = Calculation(self, title, plan)
        self._calculation.changed.connect(self.invalidate)

    def present(self) -> None:
        """Show `comparison`, which is None while there is none."""

    def refresh(self) -> None:
        self.comparison = self._calculation.get()
        if self.comparison:
            self.lab.compare_over(self.comparison.steps)
        else:
            self.apologise(self._calculation.excuse)
        self.present()
