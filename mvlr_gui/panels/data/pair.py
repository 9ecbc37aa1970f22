"""Any column against any other."""

import numpy as np

from engine.types import Array, Indices
from mvlr_gui.panels.data.parts.brush import Brush, inside
from mvlr_gui.panels.data.parts.survey_plot import SurveyPlot, axis_of
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.explore.scatter import Pair
from mvlr_gui.study.explore.survey import Survey, placed
from mvlr_gui.study.text.numbers import counted, format_number
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.plot import Caption, Dots, Mark, Segments, padded
from mvlr_gui.widgets.scenes.row_colours import ColourMenu, RowColours
from mvlr_gui.widgets.scenes.row_picking import pick_row, selected_among, selection_marks
from mvlr_gui.widgets.text import LineLabel, button, label

BOLD_ROWS = 1_000  # This plot is large, and has room for larger dots than the fit's.
MEAN_REACH = 0.38  # To each side of its level.


def _points(pair: Pair, rows: Indices) -> Array:
    return np.column_stack([placed(column, rows, axis) for axis, column in enumerate(pair.columns)])


class PairPanel(SurveyPlot[Pair]):
    def __init__(self, lab: Lab, *, with_choices: bool = True) -> None:
        """Without choices, it plots a feature against the target."""
        super().__init__(lab, "pair", "Two columns", "Drag a box to select rows. Shift and drag pans.")
        self._choices = [
            Choice(f"pair_{name}", title, f"The column on the {name} axis.").narrow(12)
            for name, title in (("x", "Across"), ("y", "Up"))
            if with_choices
        ]
        for choice in self._choices:
            choice.chosen.connect(lambda _: self._show_chosen(1))
        if with_choices:
            swap = button("Swap", "pair_swap", "Exchange the axes.", lambda: self._show_chosen(-1))
            self.add_tools(self._choices[1], label("against"), self._choices[0], swap)
        self.add_tools(ColourMenu(self, lab))
        self._brush = Brush(lab, self.plot, self._rows_in)
        self._brush.moved.connect(self.follow_selection)

    def refresh(self) -> None:
        survey, wanted = Survey.of(self.lab.document.project), self.lab.view.pair
        wanted = wanted if self._choices else survey.against_target(wanted)
        self.show_worked_out(survey, wanted, Pair.of)
        if not survey.has_pair(wanted):
            wanted = tuple(column.name for column in self.shown.columns) if self.shown else ("", "")
        for choice, name in zip(self._choices, wanted, strict=False):
            choice.offer((each, each) for each in survey.names)
            choice.show_value(name)

    def plot_value(self, survey: Survey, pair: Pair) -> None:
        look, colours, (across, up) = self.lab.look, RowColours(self.lab, survey.table), pair.columns
        title = f"{up.name} against {across.name}"
        for widget in (self, self.plot):
            widget.setAccessibleName(title)
        if not self._choices and isinstance(self.heading, LineLabel):
            self.heading.setText(title)
        points = _points(pair, pair.plotted)
        x, y = (
            (-0.5, len(column.levels) - 0.5) if column.levels else padded(places)
            for column, places in zip(pair.columns, points.T, strict=True)
        )
        notes = (
            "" if pair.r is None or np.isnan(pair.r) else f"r = {format_number(pair.r, 3)}",
            "Lines are means" if pair.means else "",
            f"{counted(pair.gaps, 'row')} with gaps left out" if pair.gaps else "",
            pair.sampling,
        )
        self.show_key(colours.key, survey, *notes)
        self.plot.set_scales(x, y, (axis_of(across), axis_of(up)))
        dots = colours.dots(points, pair.plotted)
        if len(points) <= BOLD_ROWS:
            dots.size, dots.opacity = max(dots.size, 6), max(dots.opacity, 0.7)
        marks: dict[str, Mark] = {"rows": dots}
        if pair.means:
            levels, means = pair.means
            order = 1 if across.levels else -1
            starts, ends = (
                np.column_stack([levels + side, means][::order]) for side in (-MEAN_REACH, MEAN_REACH)
            )
            marks["means"] = Segments(starts, ends, look.text, 2)
        if not len(points):
            marks["empty"] = Caption("No row has both.", look.muted, "centre")
        self.plot.set_still(marks)

    def mark_selection(self, pair: Pair) -> None:
        points = _points(pair, selected_among(self.lab, pair.rows))
        self.plot.set_moving(selection_marks(self.lab, points) | self._brush.marks)

    def press(self, pair: Pair, point: Array) -> None:
        pick_row(self.lab, self.plot, Dots(_points(pair, pair.plotted), ""), pair.plotted, point)

    def _rows_in(self, first: Array, second: Array) -> Indices:
        if not (pair := self.shown):
            return np.empty(0, np.intp)
        x, y = _points(pair, pair.rows).T
        return pair.rows[inside(x, y, first, second)]

    def _show_chosen(self, order: int) -> None:
        self.lab.document.show(pair=tuple(choice.currentText() for choice in self._choices[::order]))
