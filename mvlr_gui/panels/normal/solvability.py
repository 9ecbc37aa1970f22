"""Rank and condition number, and the two solvers side by side."""

from PySide6.QtGui import QResizeEvent

from mvlr_gui.state.calculation import Calculation
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.solvers.solvability import Trial, side_by_side, solvability
from mvlr_gui.widgets.grid import TextGrid
from mvlr_gui.widgets.messages import NoticeList, notice_for
from mvlr_gui.widgets.panel import Card
from mvlr_gui.widgets.text import Scroller, column, described, holding, plain_tip
from mvlr_gui.widgets.typesetter import grow_type


class RankPanel(Card):
    def __init__(self, lab: Lab, trial: Calculation[Trial]) -> None:
        super().__init__(lab, "rank", "Does XᵀX have an inverse?")
        self.trial, self.notices = trial, NoticeList(lab)
        trial.changed.connect(self.invalidate)
        tip = "The rank counts the columns of X that are not combinations of the others."
        scroller = described(Scroller(), "rank_notes", "Rank and condition number", tip)
        self.body.addWidget(scroller.hold(holding(column(self.notices, None, margin=2))), 1)

    def refresh(self) -> None:
        results = self.lab.results
        messages = solvability(results, self.trial.get()) if results else ()
        notices = [notice_for(self.lab, message) for message in messages]
        grow_type(self.notices, self, 32, 5 + 4 * len(notices))
        self.notices.show_notices(notices)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()


class SideBySidePanel(Card):
    def __init__(self, lab: Lab, trial: Calculation[Trial]) -> None:
        super().__init__(lab, "side_by_side", "The two solvers on this data")
        self.trial = trial
        trial.changed.connect(self.invalidate)
        self.grid = TextGrid("side_by_side_table", "The two solvers on this data", words=(0, 1, 2))
        tip = (
            "Times are measured now, on this computer, for the app’s own solvers. These share one pass over "
            "the rows, after which a step no longer depends on m. The Speed tab times the textbook "
            "algorithms. The last two rows forecast plain descent at the automatic α."
        )
        self.setToolTip(plain_tip(tip))
        self.body.addWidget(self.grid, 1)

    def refresh(self) -> None:
        results = self.lab.results
        rows = side_by_side(results, self.trial.get()) if results else []
        grow_type(self.grid, self, 36, 18)
        self.grid.show_list(["", "Descent", "Normal equation"], rows)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()
