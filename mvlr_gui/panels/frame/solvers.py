"""Descent at the current step beside the normal equation."""

from itertools import compress

from PySide6.QtGui import QResizeEvent

from mvlr_gui.state.lab import Lab
from mvlr_gui.study.descent.units import conversion, in_original_units, is_scaled
from mvlr_gui.study.fit.analysis import FIRST_FEW, Results
from mvlr_gui.study.text.numbers import format_number
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.grid import TextGrid
from mvlr_gui.widgets.panel import Card

DIGITS = 6
BESIDE_THE_WORKING = 49  # The digits' widths that the other four columns need.


class SolversPanel(Card):
    takes_turns = True

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "solvers", "Descent and the normal equation")
        tip = (
            "Descent works in scaled units. In original units the parameters multiply raw values: "
            "a weight is divided as its feature was, and the intercept loses each weight times its offset."
        )
        self.units = Choice("units", "Units", tip, [(False, "Original units"), (True, "Scaled units")])
        self.units.chosen.connect(self.invalidate)
        self.add_tools(self.units)
        self.grid = TextGrid("solvers_table", "Descent and the normal equation")
        self.body.addWidget(self.grid, 1)

    def show_step(self) -> None:
        if not (results := self.lab.results):
            self.grid.show_list([], [])
            return
        step, exact, size = self.lab.step_of(results), results.exact, results.problem.size
        theta, notation = results.run.theta_at(step), self.lab.notation
        problem = results.problem
        has_units = is_scaled(problem) and "scaling" not in self.lab.hidden
        self.units.setVisible(has_units)
        scaled = has_units and self.units.currentIndex() == 1
        converts = has_units and not scaled
        shown = True, converts, True, True, not converts or self._has_room_for_gap(results)
        found = [*(theta if scaled else in_original_units(problem, theta)), results.run.costs[step]]
        best = [*(exact.theta if scaled else exact.model.parameters), exact.cost, exact.rmse, exact.r_squared]
        found += results.scores_at(step)

        def make_row(row: int) -> list[str]:
            name = results.label(row, notation) if row < size else ("J", "RMSE", "R²")[row - size]
            ours, theirs = found[row], best[row]
            gap = None if ours is None or theirs is None else ours - theirs
            working = f"{conversion(problem, theta, row)} =" if row < size else ""
            numbers = [format_number(ours, DIGITS), format_number(theirs, DIGITS), format_number(gap, 2)]
            return list(compress([name, working, *numbers], shown))

        headers = list(compress(["", "From scaled", "Descent", "Normal eq.", "Gap"], shown))
        self.grid.show_rows(headers, size + 3, make_row)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def _has_room_for_gap(self, results: Results) -> bool:
        """Beside the working. The final numbers decide, so that no column comes and goes in a run."""
        problem, metrics = results.problem, self.fontMetrics()
        workings = (conversion(problem, results.exact.theta, j) for j in range(min(problem.size, FIRST_FEW)))
        needed = max(
            map(metrics.horizontalAdvance, workings)
        ) + BESIDE_THE_WORKING * metrics.horizontalAdvance("0")
        return needed <= self.grid.width()
