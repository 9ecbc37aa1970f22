"""The weights with their intervals, as a plot."""

import numpy as np
from PySide6.QtCore import Qt

from mvlr_gui.panels.model.parts.calculated_plots import CalculatedPlot
from mvlr_gui.state.calculation import Calculation
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.model.inference import Coefficients
from mvlr_gui.study.model.weight_sizes import WeightSizes
from mvlr_gui.widgets.plot import Dots, Labels, Mark, Rule, Segments, padded

TIP = (
    "Weights in different units cannot share an axis, so each is shown by what a typical rise of its term "
    "does: about one standard deviation, or 1 for a level. A grey interval holds zero. "
    "The intercept is left out."
)
NAMES_SHARE = 0.45  # Of the plot's width, at most.


class WeightsPlot(CalculatedPlot[Coefficients]):
    def __init__(self, lab: Lab, source: Calculation[Coefficients]) -> None:
        super().__init__(lab, "weights", "Weights", TIP, source)

    def plot_value(self, value: Coefficients) -> None:
        if "tables" in self.lab.hidden:
            self.plot_nothing("Hidden for this question.")
            return
        look, metrics = self.lab.look, self.plot.type_metrics
        title = f"change in predicted {value.solution.data.target.name}"
        self.plot.set_key([])
        frame = self.plot.set_axes((0, 1), (0, 1), (title, ""), subject=value.solution.exact)
        line = metrics.height() + 2
        sizes = WeightSizes.of(value, max(int(frame.height / line) - 1, 1))  # The key takes a line.
        self.plot.set_key([("", sizes.caption)])
        room = int(NAMES_SHARE * frame.width)
        names = [
            metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room - metrics.horizontalAdvance(step))
            + step
            for name, step in zip(sizes.names, sizes.step_texts, strict=True)
        ]
        # The names stand in a margin of their own.
        margin = min((max(map(metrics.horizontalAdvance, names)) + 20) / frame.width, 0.7)
        left, right = padded(0, sizes.sizes, sizes.low, sizes.high)
        left -= (right - left) * margin / (1 - margin)
        self.plot.set_axes((left, right), (0.5 - len(names), 0.5), (title, ""), subject=value.solution.exact)

        y = -np.arange(len(names), dtype=float)
        marks: dict[str, Mark] = {"zero": Rule(0, look.muted, vertical=True)}
        holds_zero = (sizes.low <= 0) & (sizes.high >= 0)
        for name, shown, colour in (("clear", ~holds_zero, look.accent), ("unclear", holds_zero, look.muted)):
            low, high, middle = (np.column_stack([x, y])[shown] for x in (sizes.low, sizes.high, sizes.sizes))
            marks[f"{name} intervals"] = Segments(low, high, colour, 2.5)
            marks[f"{name} weights"] = Dots(middle, colour, 9)
        marks["names"] = Labels(np.column_stack([np.full(len(y), left), y]), names, look.text, plate=0)
        self.plot.set_still(marks)
