"""Each feature's range before and after scaling, with its formula."""

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QSizePolicy

from engine import SCALINGS
from engine.types import Array
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.descent.ranges import Ranges
from mvlr_gui.study.descent.units import is_scaled
from mvlr_gui.study.text.latex import Latex
from mvlr_gui.study.text.notation import display_name
from mvlr_gui.study.text.numbers import format_value
from mvlr_gui.widgets.grid import TextGrid
from mvlr_gui.widgets.panel import Card
from mvlr_gui.widgets.plot import Dots, Labels, Plot, Rule, Segments, padded
from mvlr_gui.widgets.text import row
from mvlr_gui.widgets.typesetter import Typesetter, type_size

PLOTTED = 8
AXIS_LINES = 3
ROW_LINES = 1.9  # The height of a range and its name, in lines of text.
FORMULAS_HIGH = 22  # The panel's height, in the type of its formula.
FORMULA_EMS = 3.2  # Room for a fraction, so that the plots stand still as the scaling changes.


class RangesPanel(Card):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "ranges", "Feature ranges")
        self.plots = [
            Plot(f"ranges_{when}", f"Ranges {when} scaling", lab.look) for when in ("before", "after")
        ]
        self.grid = TextGrid("ranges_table", "Feature ranges", words=range(5))
        for plot in self.plots:
            plot.resized.connect(self._follow_size)
        self._drawn_at: list[QSize] = []
        self.formula = QLabel(textFormat=Qt.TextFormat.RichText, alignment=Qt.AlignmentFlag.AlignCenter)
        self.formula.setObjectName("scaling_formula")
        self.formula.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.typesetter = Typesetter(self, lab)
        self.typesetter.ready.connect(self.invalidate)
        self.body.addWidget(self.formula)
        self.body.addLayout(row(*self.plots), 1)
        self.body.addWidget(self.grid)

    def _follow_size(self) -> None:
        """The plots change size together, and are drawn together."""
        if self._drawn_at != [plot.size() for plot in self.plots]:
            self.invalidate()

    def refresh(self) -> None:
        self._drawn_at = [plot.size() for plot in self.plots]
        for plot in self.plots:
            plot.set_look(self.lab.look)
        if not (results := self.lab.results):
            for plot in self.plots:
                plot.show_message("")
            self.formula.clear()
            self.grid.show_list([], [])
            return
        ranges, names = Ranges(results.problem), results.data.term_names
        before, after, rule = ranges.before, ranges.after, SCALINGS[results.settings.scaling]
        lines = self.plots[0].height() / self.plots[0].type_metrics.height() - AXIS_LINES
        count = min(max(int(lines / ROW_LINES), 2), PLOTTED)
        labels = [display_name(name) for name in names[:count]]
        which = f": the first {count} of {len(names):,}" if count < len(names) else ""
        self._draw(self.plots[0], before[:count], labels, f"before scaling{which}")
        size = max(type_size(self), self.height() / FORMULAS_HIGH)
        self.formula.setFixedHeight(round(FORMULA_EMS * size))
        if is_scaled(results.problem):
            self._draw(self.plots[1], after[:count], labels, "after scaling")
            formula = Latex(self.lab.notation, results.problem).scaling
            self.formula.setText(self.typesetter.html(formula, size))
        else:
            self.plots[1].show_message("Not scaled.")
            self.formula.clear()

        def make_row(term: int) -> list[str]:
            spans = [" … ".join(format_value(end, 3) for end in each[term]) for each in (before, after)]
            return [display_name(names[term]), spans[0], ranges.need(term), ranges.formula(term), spans[1]]

        headers = ["Feature", "Range before", "Needs scaling?", f"Scaling: {rule.title}", "Range after"]
        self.grid.show_rows(headers, len(names), make_row)
        self.grid.setFixedHeight(self.grid.height_for(min(len(names), 4 if self.lab.look.projector else 6)))

    def _draw(self, plot: Plot, spans: Array, labels: list[str], title: str) -> None:
        look, heights = self.lab.look, -np.arange(len(spans), dtype=float)
        lows, highs = np.column_stack([spans[:, 0], heights]), np.column_stack([spans[:, 1], heights])
        plot.set_axes(padded(spans, 0), (heights[-1] - 0.5, 0.8), (title, ""))
        plot.set_still(
            {
                "zero": Rule(0, look.muted, vertical=True),
                "ranges": Segments(lows, highs, look.accent, 5),
                "ends": Dots(np.vstack([lows, highs]), look.accent, 10),
                "names": Labels((lows + highs) / 2, labels, look.text, (0, 0.9)),
            }
        )
