"""The fitted equation, and what there is to say about the fit."""

from PySide6.QtGui import QResizeEvent

from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.widgets.messages import NoticeList, line_height, notice_for
from mvlr_gui.widgets.panel import Panel
from mvlr_gui.widgets.text import LineLabel, Scroller, column, holding

SHOWN_LINES = 3
_URGENCY = {"error": 0, "warning": 1, "good": 2, "info": 2}


class StatusPanel(Panel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "status")
        self.about_descent = True
        """Otherwise it speaks of the exact solution."""
        self.equation = LineLabel(heading=True)
        self.equation.setObjectName("equation")
        self.notices = NoticeList(lab)
        self.scroller = Scroller().hold(holding(column(self.notices, None)))
        self.scroller.setAccessibleName("Messages")
        layout = column(self.equation, self.scroller)
        layout.setContentsMargins(4, 0, 0, 0)
        layout.setSpacing(2)
        self.setLayout(layout)

    def refresh(self) -> None:
        lab, results = self.lab, self.lab.results
        if not results:
            again = (("Fit again", lab.refit),) if lab.was_cancelled else ()
            self.notices.show_notices([Notice(lab.fault, "warning", again)] if lab.fault else [])
        else:
            first = results.diagnoses[:1] if self.about_descent else ()
            rest = results.messages[1:] if self.about_descent else results.notes
            messages = [*first, *sorted(rest, key=lambda message: _URGENCY[message.level])]
            self.notices.show_notices([notice_for(lab, message) for message in messages])
        self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _fit_height(self) -> None:
        height = SHOWN_LINES * line_height(self)
        # Beside a run the height is fixed, so that the plots do not jump as α is dragged.
        if not self.about_descent and self.lab.results:
            lines = (line for line in self.notices.lines if not line.isHidden())
            height = min(sum(line.heightForWidth(self.scroller.width()) for line in lines), height)
        self.scroller.setFixedHeight(height)

    def show_step(self) -> None:
        if not (results := self.lab.results):
            text = ""
        elif not self.about_descent:
            text = results.equation(results.exact.model.parameters)
        elif results.run.status == "diverged" and self.lab.step_of(results):
            text = "No model: descent diverged."
        else:
            text = results.equation(results.problem.original(results.run.theta_at(self.lab.step_of(results))))
        self.equation.setText(text)
