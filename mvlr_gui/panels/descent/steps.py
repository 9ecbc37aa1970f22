"""The table of steps: θ, the gradient and J."""

from PySide6.QtCore import QModelIndex

from mvlr_gui.state.lab import Lab
from mvlr_gui.study.descent.units import is_scaled
from mvlr_gui.study.text.numbers import format_number
from mvlr_gui.widgets.grid import TextGrid
from mvlr_gui.widgets.panel import Card

LISTED = 10


class StepsPanel(Card):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "steps_panel", "Table of steps")
        self.grid = TextGrid("steps_table", "Table of steps", words=())
        self.grid.setToolTip("The gradient is over all rows. Click a row to go to that step.")
        self.grid.clicked.connect(self._go_to)
        self.grid.activated.connect(self._go_to)
        self.body.addWidget(self.grid, 1)

    def refresh(self) -> None:
        if not (results := self.lab.results):
            self.grid.show_list([], [])
            return
        run = results.run
        symbols = [results.symbol(j, self.lab.notation) for j in range(min(run.problem.size, LISTED))]

        def make_row(place: int) -> list[str]:
            step, theta = run.kept_steps[place], run.thetas[place]
            numbers = [run.costs[step], *theta[:LISTED], *results.first_slopes(theta)[:LISTED]]
            return [f"{step:,}", *(format_number(number, 5) for number in numbers)]

        units = ", scaled" if is_scaled(run.problem) else ""
        headers = [
            "Step",
            "J",
            *(symbol + units for symbol in symbols),
            *(f"∂J/∂{symbol}" for symbol in symbols),
        ]
        self.grid.show_rows(headers, len(run.thetas), make_row)

    def show_step(self) -> None:
        if results := self.lab.results:
            self.grid.mark_row(results.run.place_of(self.lab.playhead.position))

    def _go_to(self, index: QModelIndex) -> None:
        if results := self.lab.results:
            self.lab.playhead.seek(int(results.run.kept_steps[index.row()]))
