"""An inset on the contour plot for a path too small to see: its first steps, stretched across the valley."""

import numpy as np

from engine import Run
from mvlr_gui.study.descent.cost_slice import CostSlice, rises_in_view
from mvlr_gui.study.descent.pacing import steps_of_like_size
from mvlr_gui.study.text.numbers import counted
from mvlr_gui.widgets.plot import Caption, Frame, Inset, Mark, Marker, padded
from mvlr_gui.widgets.scenes.shading import shaded_levels
from mvlr_gui.widgets.scenes.tracks import Track

STEPS = 16
PLAIN_TO_SEE = 28  # Pixels.


class Magnifier:
    def __init__(self, cost_slice: CostSlice, run: Run, outer: Frame, colour: str) -> None:
        self.run, self.outer = run, outer
        self.cost_slice = cost_slice.turned(self.run.thetas[0])
        points = self.cost_slice.plane.shadow(self.run.thetas[: STEPS + 1])
        self.points = points[: steps_of_like_size(np.abs(np.diff(points[:, 0])))]
        self._outer_pixels = outer.pixels(cost_slice.plane.shadow(self.run.thetas[: len(self.points)]))
        self._outer_path = outer.pixels(cost_slice.path(self.run)[0])
        self._optimum = outer.pixels(cost_slice.optimum)
        self.track = Track("magnified", self.points, np.arange(len(self.points), dtype=float), colour)
        x, y = padded(self.points[:, 0], margin=0.12), padded(self.points[:, 1], margin=0.08)
        height = 0.72 * outer.height
        caption = min(36 * outer.look.text_scale / height, 0.4)
        y = y[0], y[1] + (y[1] - y[0]) * caption / (1 - caption)
        self.frame = Frame(x, y, max(0.4 * outer.width, 78 * outer.look.text_scale), height, outer.look)

    @property
    def is_needed(self) -> bool:
        """For a zigzag too narrow to see, or a whole path that is hardly more than a dot."""
        if len(self.points) < 3 or self.frame.height < 90 or not np.ptp(self.points, axis=0).any():
            return False
        moves = np.diff(self.points[:, 0])
        zigzags = bool((np.sign(moves[1:]) * np.sign(moves[:-1]) < 0).sum() > (len(moves) - 1) / 2)
        seen = self._outer_pixels[:2] if zigzags else self._outer_path
        is_tiny = np.ptp(seen, axis=0).max() < PLAIN_TO_SEE / (1 if zigzags else 2)
        is_far = np.abs(self._optimum - self._outer_pixels[0]).max() > 2 * PLAIN_TO_SEE
        return bool(is_tiny and is_far and (zigzags or self.run.status == "step_limit"))

    def inset(self, position: float) -> Inset:
        frame, look, last = self.frame, self.frame.look, len(self.points) - 1
        cut = self.cost_slice.slice_at(self.run, min(position, last))
        marks: dict[str, Mark] = {
            "levels": shaded_levels(cut, rises_in_view(cut, frame.middle, frame.half_size)[::2], frame),
            **self.track.still(),
            "start": Marker(self.points[0], self.track.colour, "ring", 11),
            **self.track.moving(position, dotted=True),
            "caption": Caption(f"{counted(last, 'step')},\nmagnified", look.text, "top left"),
        }
        return Inset((6, self.outer.height - frame.height - 6), frame, marks)
