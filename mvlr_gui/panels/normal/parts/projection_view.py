"""y above the floor of the columns, ŷ on it, and the residual upright between them."""

from math import cos, radians, sin

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtWidgets import QBoxLayout, QWidget

from engine.types import Array
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.solvers.projection import Projection
from mvlr_gui.study.text.numbers import format_number, rounded
from mvlr_gui.theme import blend
from mvlr_gui.widgets.grid import TextGrid
from mvlr_gui.widgets.plot import Arrow, Labels, Line, Mark, Plot, Polygons, padded
from mvlr_gui.widgets.text import plain_tip, row
from mvlr_gui.widgets.typesetter import grow_type

TILT = radians(30)
"""The eye looks down by this much, square on to ŷ."""
FLOOR_DEPTH = 0.36  # In front of ŷ, in lengths of y.
CORNER = 0.035  # The most that a right angle's mark takes, likewise.
SLIVER, STRETCHED = 0.15, 0.3  # A residual under the first share of y is drawn at about the second.
SHORTEST_ARROW = 12  # Pixels. On a shorter one the head would overstate the length.
LABEL_ROOM = np.array([0, 0.08])
HEADERS = ["Column", "Length", "∠ y", "∠ y − ŷ"]


def seen(points: ArrayLike) -> Array:
    """Where points (along ŷ, across the floor, up the residual) appear."""
    return np.asarray(np.asarray(points) @ np.array([[1, 0], [0, -sin(TILT)], [0, cos(TILT)]]))


class ProjectionView(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.lab = lab
        self._projection: Projection | None = None
        self.plot = Plot(
            "projection", "The residual is at right angles to every column", lab.look, axes=False
        )
        self.grid = TextGrid("projection_table", "Each column’s length and angles")
        self.grid.setToolTip(plain_tip("Each column’s length, and its angles. Pick one to draw it."))
        self._box = row(self.plot, self.grid)
        self._box.setStretch(0, 9)
        self._box.setStretch(1, 5)
        self.setLayout(self._box)
        self.plot.resized.connect(self._draw)
        self.plot.zoomed.connect(self._draw)
        self.grid.selectionModel().currentRowChanged.connect(self._draw)

    def show_projection(self, projection: Projection) -> None:
        self._projection = projection
        is_tall, directions = self.height() > self.width() / 2, QBoxLayout.Direction
        self._box.setDirection(directions.TopToBottom if is_tall else directions.LeftToRight)
        grow_type(self.plot, self, 55, 14)
        grow_type(self.grid, self, 70, 14)
        self.grid.show_rows(HEADERS, projection.system.terms.count, projection.facts)
        if not self.grid.currentIndex().isValid():
            self.grid.mark_row(int(projection.system.solution.problem.intercept))
        self._draw()

    def _draw(self, *sent: object) -> None:
        if not (projection := self._projection):
            return
        look, place = self.lab.look, max(self.grid.currentIndex().row(), 0)
        self.plot.set_look(look)
        whole, along, up = projection.lengths
        if not whole:
            self.plot.show_message("y is zero in every row.")
            return
        # A stretch along the residual keeps every right angle with it.
        stretch = rounded(STRETCHED * whole / up, 1) if 0 < up < SLIVER * whole else 1
        self.plot.set_key([("", f"Height magnified {format_number(stretch)} times")] if stretch > 1 else [])
        foot, origin = np.array([along / whole, 0, 0]), np.zeros(3)
        top = np.array([along, 0, stretch * up]) / whole
        column = np.append(projection.direction(place), 0)
        # The floor ends just behind ŷ, so that y is seen to rise clear of it however short the residual is.
        behind, right = min(0.5 * top[2], FLOOR_DEPTH), max(foot[0], 0.5) + 0.25
        floor = seen(
            [(-0.04, -behind, 0), (right, -behind, 0), (right - 0.1, FLOOR_DEPTH, 0), (-0.14, FLOOR_DEPTH, 0)]
        )
        outline = np.vstack([floor - LABEL_ROOM, seen(top) + LABEL_ROOM])
        x, y = (padded(ends, margin=0.02) for ends in outline.T)
        frame = self.plot.set_axes(x, y, equal=True)

        def arrow(start: Array, end: Array, colour: str) -> Mark:
            pixels = float(np.hypot(*(seen(end - start) * frame.scale)))
            if pixels < SHORTEST_ARROW * look.line_scale:
                return Line(seen([start, end]), colour)
            return Arrow(seen(start), seen(end - start), pixels / look.line_scale**0.5, colour)

        # A column's own length may be a thousandth of y's, so only its direction is drawn.
        reach = column * min(0.6 * foot[0] or 0.5, 0.7 * FLOOR_DEPTH / max(column[1], 1e-9))
        parallel = column * min(0.2, 0.7 * FLOOR_DEPTH / max(column[1], 1e-9))
        side = min(CORNER, top[2] / 2)
        corner = foot + side * np.array([column, column + np.array([0, 0, 1]), [0, 0, 1]])
        marks: dict[str, Mark] = {
            "floor": Polygons([floor], [blend(look.card, look.deep, 0.25)], look.border),
            "wall": Polygons([seen([origin, foot, top])], [look.runs[0]], opacity=0.15),
            "column": Line(seen([origin, reach]), look.good, dashed=True),
            "parallel": Line(seen([foot, foot + parallel]), look.good, dashed=True),
            "right angle": Line(seen(corner), look.text, 1.2),
            "fitted": arrow(origin, foot, look.accent),
            "residual": arrow(foot, top, look.runs[0]),
            "target": arrow(origin, top, look.text),
        }
        labels = {
            "target": (0.6 * top, f"y, length {format_number(whole)}", look.text, (-1, 0.8)),
            "fitted": (foot, f"ŷ, length {format_number(along)}", look.accent, (-0.8, -0.8)),
            "residual": (top, f"y − ŷ, length {format_number(up)}", look.runs[0], (0.3, 0.9)),
            "column": (reach, f"along {projection.system.terms.text(place)}", look.good, (0, -1)),
            "floor": ((right - 0.1, FLOOR_DEPTH, 0), "sums of the columns", look.muted, (-1, -0.6)),
        }
        for name, (point, text, colour, beside) in labels.items():
            marks[f"{name} label"] = Labels(seen([point]), [text], colour, beside, plate=0)
        self.plot.set_still(marks)
