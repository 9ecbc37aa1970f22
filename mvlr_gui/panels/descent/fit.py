"""The fit at the current step: a curve over one column, or predicted against actual for several."""

from math import ceil, log10

import numpy as np

from engine.types import Array, Indices
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.data.edits import with_number
from mvlr_gui.study.descent.curves import FitCurve
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.fit.dataset import Rows
from mvlr_gui.widgets.panel import PlotCard
from mvlr_gui.widgets.plot import Caption, Dots, Line, Mark, Segments, Span, padded
from mvlr_gui.widgets.scenes.row_colours import ColourMenu, RowColours
from mvlr_gui.widgets.scenes.row_picking import pick_row, selected_places, selection_marks
from mvlr_gui.widgets.scenes.tracks import runs_on_show

MOST_BARS = 300
HELD_OUT_DOTS = 300
DRAG_PIXELS = 4


class FitPanel(PlotCard):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "fit", "Fit at this step")
        self._colours = RowColours(lab, lab.document.table)
        self.add_tools(ColourMenu(self, lab, worded=False))
        self.header.setSpacing(1)
        self.plot.grabs = self._is_on_a_row
        self.plot.pressed.connect(self._grab)
        self.plot.dragged.connect(self._drag)
        self.plot.released.connect(self._let_go)
        lab.selection.changed.connect(self.invalidate)
        self.curve: FitCurve | None = None
        self._rows: dict[str, tuple[Rows, Array, Array]] = {}
        """By name: the rows, their places along the x axis, and their design matrix."""
        self._pinned: list[tuple[str, Results, str, FitCurve]] = []
        self._grabbed: tuple[int, Array] | None = None
        self._moved = False

    def draw(self, results: Results) -> None:
        data, look = results.data, self.lab.look
        self._colours = colours = RowColours(self.lab, data.table)
        keys = [(colours.held_out, "held out")] if len(data.held_out) else []
        if len(data.sample) < len(data.training):
            keys.append(("", f"{len(data.sample):,} of {len(data.training):,} rows"))
        self.plot.set_key([*colours.key, *keys])
        self.curve = curve = FitCurve.of(results)
        chosen = data.training.take(selected_places(self.lab, data.training))
        groups = {"rows": data.sample, "held out": data.held_out.sample(HELD_OUT_DOTS), "selected": chosen}
        self._rows = {
            name: (
                rows,
                curve.column.usable[rows.positions] if curve else rows.y,
                results.sample_design if rows is data.sample else results.problem.design(rows.X),
            )
            for name, rows in groups.items()
        }
        x = padded(*(places for _, places, _ in self._rows.values()))
        y = padded(*(rows.y for rows in groups.values()))
        if not self._moved:
            target = data.target.name
            titles = (curve.column.name, target) if curve else (f"actual {target}", "predicted")
            y = _with_start(y, results.predictions(results.sample_design, results.run.thetas[0]))
            self.plot.set_axes(x, y, titles)

        still: dict[str, Mark] = {}
        if curve:
            still["exact"] = Line(np.column_stack([curve.x, curve.exact]), look.muted, 1.5, dashed=True)
            still |= self._dots(results)
        else:
            still["perfect"] = Line(np.column_stack([x, x]), look.muted, 1.3, dashed=True)
        self.plot.set_still(still)
        others = [
            (name, each, colour, FitCurve.of(each)) for name, each, colour in runs_on_show(self.lab)[:-1]
        ]
        self._pinned = [
            (name, each, colour, other)
            for name, each, colour, other in others
            if curve
            and other
            and (other.column.name, each.settings.target) == (curve.column.name, data.target.name)
        ]

    def advance(self) -> None:
        if not (results := self.lab.results):
            return
        look, theta = self.lab.look, self.lab.theta_of(results)
        rows, x, design = self._rows["rows"]
        predicted = np.column_stack([x, results.predictions(design, theta)])
        if curve := self.curve:
            every = 1 + len(rows) // MOST_BARS
            actual = np.column_stack([x, rows.y])[::every]
            marks: dict[str, Mark] = {
                "residuals": Segments(actual, predicted[::every], self._colours.line, 1, 0.45)
            }
            for name, each, colour, other in self._pinned:
                marks[name] = Line(
                    np.column_stack([other.x, each.predictions(other.design, self.lab.theta_of(each))]),
                    colour,
                )
            marks["fit"] = Line(
                np.column_stack([curve.x, results.predictions(curve.design, theta)]), self._colours.line, 2.5
            )
        else:
            marks = self._dots(results)
        if (
            not self.plot.zoom.chosen
            and self.plot.frame.holds(self.plot.frame.pixels(predicted)).mean() < 0.1
        ):
            marks["off chart"] = Caption("The predictions are off the chart", look.muted, "top right")
        self.plot.set_moving(marks)

    def reframe(self) -> None:
        self.advance()

    def _points(self, name: str, results: Results) -> Array:
        rows, x, design = self._rows[name]
        y = rows.y if self.curve else results.predictions(design, self.lab.theta_of(results))
        return np.column_stack([x, y])

    def _dots(self, results: Results) -> dict[str, Mark]:
        colours, (rows, held) = self._colours, (self._rows[name][0] for name in ("rows", "held out"))
        marks: dict[str, Mark] = {"rows": colours.dots(self._points("rows", results), rows.positions)}
        if len(held):
            marks["held out"] = Dots.of_rows(
                self._points("held out", results), colours.held_out, held.positions
            )
        return marks | selection_marks(self.lab, self._points("selected", results))

    def _pickable(self, results: Results) -> tuple[Dots, Indices]:
        names = "rows", "held out"
        dots = Dots(np.vstack([self._points(name, results) for name in names]), "")
        return dots, np.concatenate([self._rows[name][0].positions for name in names])

    def _is_on_a_row(self, point: Array) -> bool:
        """One that can be dragged, which needs both axes to be columns of the table."""
        results = self.lab.results
        if not (self.curve and results and results.settings.target in results.data.table.by_name):
            return False
        return self._pickable(results)[0].nearest(point, self.plot.frame) is not None

    def _grab(self, point: Array) -> None:
        if results := self.lab.results:
            dots, positions = self._pickable(results)
            row = pick_row(self.lab, self.plot, dots, positions, point)
            is_held = self._is_on_a_row(point) and self.lab.is_current
            self._grabbed = (row, point) if row is not None and is_held else None

    def _drag(self, point: Array) -> None:
        if not (self._grabbed and self.curve):
            return
        (row, origin), frame, document = self._grabbed, self.plot.frame, self.lab.document
        self._moved |= bool(np.abs((point - origin) * frame.scale).max() > DRAG_PIXELS)
        if self._moved:
            table = document.table
            names = self.curve.column.name, document.settings.target
            for name, value, scale in zip(names, point.tolist(), frame.scale, strict=True):
                # No more decimals than a pixel can mean.
                table = with_number(table, name, row, round(value, ceil(log10(abs(scale)))))
            document.edit("Move a point", merge=True, table=table)

    def _let_go(self) -> None:
        self._grabbed, self._moved = None, False
        self.lab.document.end_gesture()
        self.invalidate()


def _with_start(span: Span, first_predictions: Array) -> Span:
    """Room for where the predictions start out, unless that would squeeze the data."""
    wider = padded(span, first_predictions, margin=0.02)
    return wider if wider[1] - wider[0] < 2.2 * (span[1] - span[0]) else span
