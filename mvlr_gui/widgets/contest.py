"""The base of the sweep and the race: runs computed in the background, listed, and the best one offered."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QHideEvent, QShowEvent

from engine.basics import InputError, Progress
from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.analysis import Results
from mvlr_gui.study.comparison import Contest, Entry
from mvlr_gui.study.settings import Settings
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
        self._title, self._hold, self._depends_on = title, hold, depends_on
        self.contest: Contest | None = None
        self.outcome = NoticeLine(lab)
        self.grid = Grid(f"{name}_table", title, words=(0, 1))
        self.grid.setToolTip("Click a row to use its settings.")
        self.grid.clicked.connect(self._use_row)
        self.grid.activated.connect(self._use_row)
        self._lane = lab.jobs.lane()
        self._asked: object = None
        self._fault = ""

    def present(self) -> None:
        """Show `contest`, which is None while there is none."""

    def use(self, entry: Entry) -> None:
        """Make this entry's settings the document's."""

    def refresh(self) -> None:
        results = self.lab.results
        wanted = (results.data, self._depends_on(results)) if results else None
        if wanted != self._asked:
            self._asked, self.contest, self._fault = wanted, None, ""
            if results:
                self._lane.submit(
                    self._title, partial(self._hold, results), self._take, self._fail, self._abandon
                )
            else:
                self._lane.cancel()
        if self.contest:
            self.lab.compare_over(self.contest.steps)
        else:
            self.grid.show_list([], [])
            again = (("Run again", self._again),) if self._fault else ()
            self.outcome.show_notice(
                Notice(self._fault or (f"{self._title}…" if results else self.lab.fault), "info", again)
            )
        self.present()

    def showEvent(self, event: QShowEvent) -> None:
        self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        self.lab.compare_over(0)
        if self._lane.is_busy:
            self._lane.cancel()
            self._asked = None

    def _take(self, contest: Contest) -> None:
        self.contest = contest
        self.invalidate()

    def _fail(self, error: InputError) -> None:
        self._fault = str(error)
        self.invalidate()

    def _abandon(self) -> None:
        self._fail(InputError("Cancelled."))

    def _again(self) -> None:
        self._asked = None
        self.invalidate()

    def _use_row(self, index: QModelIndex) -> None:
        if self.contest:
            self.use(self.contest.entries[index.row()])
