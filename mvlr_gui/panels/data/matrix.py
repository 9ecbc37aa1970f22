"""The scatterplot matrix. It is one plot, in which each cell is a unit square."""

from itertools import permutations

import numpy as np

from engine.types import Array, Indices
from mvlr_gui.panels.data.parts.bars import bar_corners
from mvlr_gui.panels.data.parts.brush import Brush, inside
from mvlr_gui.panels.data.parts.column_menu import ColumnMenu
from mvlr_gui.panels.data.parts.survey_plot import SurveyPlot, axis_of, cell_at
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.explore.scatter import MOST_COLUMNS, ScatterMatrix
from mvlr_gui.study.explore.survey import Survey, placed
from mvlr_gui.theme import blend
from mvlr_gui.widgets.plot import Boxes, Dots, Labels, Mark, Names, Segments, Span, padded
from mvlr_gui.widgets.plot.scales import Strips
from mvlr_gui.widgets.scenes.row_colours import ColourMenu, RowColours
from mvlr_gui.widgets.scenes.row_picking import pick_row, selected_among, selection_marks

EDGE = 0.08  # Of a column's range, kept clear on each side.


def _spans(matrix: ScatterMatrix) -> list[Span]:
    return [padded(histogram.span, margin=EDGE) for histogram in matrix.histograms]


def _along(matrix: ScatterMatrix, place: int, rows: Indices, axis: int) -> Array:
    """The first column is at the left and at the top."""
    low, high = padded(matrix.histograms[place].span, margin=EDGE)
    cell = len(matrix.columns) - 1 - place if axis else place
    return cell + (placed(matrix.columns[place], rows, axis) - low) / (high - low)


def _points(matrix: ScatterMatrix, rows: Indices) -> tuple[Array, Indices]:
    """In every cell, and the row of each."""
    if not len(rows):
        return np.empty((0, 2)), rows
    places = range(len(matrix.columns))
    x, y = ([_along(matrix, place, rows, axis) for place in places] for axis in (0, 1))
    cells = [np.column_stack([x[across], y[up]]) for across, up in permutations(places, 2)]
    return np.vstack(cells), np.tile(rows, len(cells))


class MatrixPanel(SurveyPlot[ScatterMatrix]):
    def __init__(self, lab: Lab) -> None:
        tip = "Each column against each other. Drag a box to select rows. Double-click a cell to enlarge it."
        super().__init__(lab, "matrix", "Scatterplot matrix", tip)
        self._columns = ColumnMenu(lab, "matrix", MOST_COLUMNS)
        self.add_tools(self._columns, ColourMenu(self, lab))
        self._brush = Brush(lab, self.plot, self._rows_in)
        self._brush.moved.connect(self.follow_selection)
        self.plot.double_clicked.connect(self._open_pair)
        self._dots, self._positions = Dots(np.empty((0, 2)), ""), np.empty(0, np.intp)

    def refresh(self) -> None:
        survey = Survey.of(self.lab.document.project)
        self.show_worked_out(survey, self.lab.view.data_columns, ScatterMatrix.of)
        self._columns.follow(survey.names, [each.name for each in self.shown.columns] if self.shown else [])

    def plot_value(self, survey: Survey, matrix: ScatterMatrix) -> None:
        look, size, colours = self.lab.look, len(matrix.columns), RowColours(self.lab, survey.table)
        strips = tuple(zip(map(axis_of, matrix.columns), _spans(matrix), strict=True))
        axes = Strips(strips=strips), Strips(strips=strips[::-1])
        self.plot.largest_type = max(7 / size, 0.8)
        self.show_key(colours.key, survey, matrix.sampling)
        self.plot.set_scales((0, size), (0, size), axes)
        points, self._positions = _points(matrix, matrix.plotted)
        self._dots = colours.dots(points, self._positions)
        self._size_dots(matrix)
        lines = np.array([[(0, k), (size, k), (k, 0), (k, size)] for k in range(size + 1)], float).reshape(
            -1, 2, 2
        )
        marks: dict[str, Mark] = {
            "lines": Segments(lines[:, 0], lines[:, 1], look.border),
            "rows": self._dots,
        }
        self.plot.set_still(marks | self._diagonal(matrix))

    def _diagonal(self, matrix: ScatterMatrix) -> dict[str, Mark]:
        look, size, edge = self.lab.look, len(matrix.columns), EDGE / (1 + 2 * EDGE)
        corners = np.array([(place, size - 1 - place) for place in range(size)], float)
        within = np.array([edge, 0.03, 1 - edge, 0.55])
        bars = np.vstack(
            [
                bar_corners(each.counts, each.totals.max(), np.tile(corner, 2) + within)[0]
                for each, corner in zip(matrix.histograms, corners, strict=True)
            ]
        )
        names = [column.name for column in matrix.columns]
        return {
            "bars": Boxes(bars, [blend(look.card, look.muted, 0.45)] * len(bars)),
            "names": Names(corners + np.array([0.5, 0.77]), (1, 0.44), names, [look.text] * size),
        }

    def mark_selection(self, matrix: ScatterMatrix) -> None:
        points, _ = _points(matrix, selected_among(self.lab, matrix.rows))
        size = self._dots.size + (2 if len(self.lab.selection.rows) <= 5 else 0.5)
        titles = {"titles": self._titles(matrix)} if self.plot.zoom.chosen else {}
        self.plot.set_moving(selection_marks(self.lab, points, size) | titles | self._brush.marks)

    def _size_dots(self, matrix: ScatterMatrix) -> None:
        """By the room that each has in its cell."""
        room = (
            np.sqrt(abs(self.plot.frame.scale.prod()) / len(matrix.plotted)) / self.lab.look.line_scale**0.7
        )
        self._dots.size = min(max(round(1.3 * room) / 2, 2), 7)

    def reframe(self) -> None:
        if self.shown:
            self._size_dots(self.shown)
        self.follow_selection()

    def _titles(self, matrix: ScatterMatrix) -> Mark:
        """A zoom leaves the diagonal behind, so each large cell then names its columns."""
        frame, columns, size = self.plot.frame, matrix.columns, len(matrix.columns)
        points, texts = [], []
        for across, up in permutations(range(size), 2):
            left, right = max(across, frame.x[0]), min(across + 1, frame.x[1])
            bottom, top = max(size - 1 - up, frame.y[0]), min(size - up, frame.y[1])
            if min((right - left) / frame.half_size[0], (top - bottom) / frame.half_size[1]) > 0.45:
                points.append(((left + right) / 2, top))
                texts.append(f"{columns[up].name} against {columns[across].name}")
        return Labels(np.reshape(points, (-1, 2)), texts, self.lab.look.text, (0, -1))

    def press(self, matrix: ScatterMatrix, point: Array) -> None:
        pick_row(self.lab, self.plot, self._dots, self._positions, point)

    def _rows_in(self, first: Array, second: Array) -> Indices:
        if not (matrix := self.shown) or not (cell := cell_at(first, len(matrix.columns))):
            return np.empty(0, np.intp)
        x, y = (_along(matrix, place, matrix.rows, axis) for axis, place in enumerate(cell))
        # On the diagonal, the box picks a range of the one column.
        return matrix.rows[inside(x, np.full(len(x), first[1]) if cell[0] == cell[1] else y, first, second)]

    def _open_pair(self, point: Array) -> None:
        if self.shown and (cell := cell_at(point, len(self.shown.columns))):
            across, up = (self.shown.columns[place].name for place in cell)
            if across == up:
                self.lab.document.show(data_page="histograms", histogram=across)
            else:
                self.lab.document.show(data_page="pair", pair=(across, up))
