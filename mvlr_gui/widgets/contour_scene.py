"""Contours of J with runs on them, as marks. The Descent and Compare tabs both draw with this."""

from collections.abc import Sequence

import numpy as np

from engine import Slice
from engine.basics import Array
from mvlr_gui.study.numbers import digits_to_tell_apart, format_number
from mvlr_gui.study.terrain import Terrain, label_points, rises_in_view
from mvlr_gui.theme import blend
from mvlr_gui.widgets.plot import Arrow, Frame, Labels, Mark, Marker, Plot, Polygons, Span, padded
from mvlr_gui.widgets.tracks import Shown, Track


def shaded_levels(cut: Slice, rises: Array, frame: Frame) -> Polygons:
    look, shapes = frame.look, cut.contours(rises, frame.middle, frame.half_size)
    fills = [blend(look.card, look.deep, (level + 1) / len(rises)) for level in range(len(rises))]
    return Polygons(shapes, fills, look.accent, edge_opacity=0.8 if look.projector else 0.45)


class ContourScene:
    def __init__(self, terrain: Terrain, shown: Sequence[Shown]) -> None:
        """The slice follows the last of the runs."""
        self.terrain, self.runs = terrain, [results.run for _, results, _ in shown]
        self.tracks = [
            Track(name, *terrain.path(each.run), colour, len(shown)) for name, each, colour in shown
        ]
        pairs = zip(self.runs, self.tracks, strict=True)
        self._charted = [
            track.line.points[: terrain.on_chart(run, track.line.points)] for run, track in pairs
        ]
        # Far off the chart, a slice through the current point would show nothing.
        self.last_charted = float(self.tracks[-1].steps[len(self._charted[-1]) - 1])
        self.cut: Slice | None = None
        self.extra: dict[str, Mark] = {}
        """Still marks to lay over the shading."""
        self._rises = np.empty(0)

    def spans(self, equal: bool, *also: Array) -> tuple[Span, Span]:
        low, high = self.terrain.extent(np.vstack([*self._charted, *also]), equal)
        return padded(low[0], high[0], margin=0.09), padded(low[1], high[1], margin=0.09)

    def held_theta(self, position: float) -> Array:
        return self.runs[-1].theta_at(min(position, self.last_charted))

    def draw(self, plot: Plot, position: float, labelled: bool = True) -> dict[str, Mark]:
        """Renews the plot's still marks if the slice has visibly moved, and returns the moving ones."""
        frame, cut = plot.frame, self.terrain.slice_at(self.held_theta(position))
        if self.cut is None or np.abs((cut.centre - self.cut.centre) * frame.scale).max() > 0.25:
            self._rises = rises_in_view(cut, frame.middle, frame.half_size)
            still: dict[str, Mark] = {"levels": shaded_levels(cut, self._rises, frame), **self.extra}
            for track in self.tracks:
                still |= track.still()
            plot.set_still(still)
            self.cut = cut
        # Between redraws the levels stay where they are, and only their heights change.
        self.cut = Slice(cut.root, self.cut.centre, cut.floor)
        marks: dict[str, Mark] = {"level labels": self._labels(self.cut, frame)} if labelled else {}
        marks["optimum"] = Marker(self.terrain.optimum, frame.look.text, "star", 21)
        for run, track in zip(self.runs, self.tracks, strict=True):
            head = self.terrain.plane.shadow(run.theta_at(min(position, run.steps)))
            marks[f"{track.name} start"] = Marker(track.line.points[0], track.colour, "ring", 11)
            marks |= track.moving(position, head, dotted=True)
            if not frame.holds(frame.pixels(head)):
                marks[f"{track.name} escape"] = _pointer_to(head, frame, track.colour)
        return marks

    def _labels(self, cut: Slice, frame: Frame) -> Labels:
        # Across the valley where there is one, and on the side away from the start.
        _, (steep, flat), (across, _) = np.linalg.svd(cut.root / frame.scale)
        away = frame.pixels(cut.centre) - frame.pixels(self.tracks[-1].line.points[0])
        direction = across if steep > 3 * flat else np.array([1.0, 0.55])
        direction = direction * (np.sign(direction @ away) or 1) * (1 if steep > 3 * flat else -1)
        if steep <= 3 * flat:
            direction = np.array([direction[0], -direction[1]])
        rises = self._rises[::-1]
        points = label_points(cut, rises, frame.middle, frame.half_size, direction / frame.scale)
        clear = np.hypot(*(frame.pixels(points) - frame.pixels(self.terrain.optimum)).T) > 36
        clear &= frame.holds(frame.pixels(points), -14)
        digits = max(digits_to_tell_apart(cut.floor + rises[-1], rises[-1] / 6), 3)
        texts = [format_number(cut.floor + rise, digits) for rise in rises[clear]]
        return Labels(points[clear], texts, frame.look.muted, plate=0.6)


def _pointer_to(point: Array, frame: Frame, colour: str) -> Arrow:
    """At the plot's edge, towards a point that is beyond it."""
    direction = point - frame.middle
    direction = direction / np.abs(direction / frame.half_size).max()
    pixels = float(np.hypot(*(direction * frame.scale)))
    return Arrow(frame.middle + direction * max(1 - 50 / pixels, 0), direction, 34, colour)
