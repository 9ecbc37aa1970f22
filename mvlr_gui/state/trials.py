"""Times the two solvers on the current data, in the background, once something on show asks."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from mvlr_gui.state.lab import Lab
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.solvers.solvability import Trial, try_solvers


class Trials(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject, lab: Lab) -> None:
        super().__init__(parent)
        self._lane = lab.jobs.lane()
        self._asked: Results | None = None
        self._trial: Trial | None = None
        lab.results_changed.connect(self._forget)

    def of(self, results: Results) -> Trial | None:
        """None until `arrived` is sent."""
        if results is not self._asked:
            self._asked, self._trial = results, None
            self._lane.submit(
                "Timing the solvers", partial(try_solvers, results), self._take, abandoned=self._forget
            )
        return self._trial

    def _forget(self) -> None:
        self._asked = self._trial = None
        self._lane.cancel()

    def _take(self, trial: Trial) -> None:
        self._trial = trial
        self.arrived.emit()
