"""Three dimensions on an ordinary plot, turned with the mouse or the arrow keys. It needs no OpenGL."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
from PySide6.QtCore import Qt

from engine.types import Array, Indices
from mvlr_gui.state.lab import Lab
from mvlr_gui.widgets.keyboard import ArrowKeys
from mvlr_gui.widgets.panel import PlotCard
from mvlr_gui.widgets.plot import Labels, Mark, Segments, Span
from mvlr_gui.widgets.plot.axes import Axis


@dataclass(frozen=True, eq=False)
class Space:
    """A box around three ranges, seen from afar."""

    spans: tuple[Span, Span, Span]
    turn: float
    tilt: float
    tallness: float
    """The box's height, against its width."""

    @cached_property
    def _camera(self) -> Array:
        """Rows: to the right, upward, and away from the eye."""
        right, ahead = (np.cos(self.turn), np.sin(self.turn), 0), (-np.sin(self.turn), np.cos(self.turn), 0)
        up, (cos, sin) = np.array([0, 0, self.tallness]), (np.cos(self.tilt), np.sin(self.tilt))
        return np.array([right, np.multiply(ahead, sin) + up * cos, np.multiply(ahead, cos) - up * sin])

    def _seen(self, points: Array) -> Array:
        low, high = np.array(self.spans).T
        return np.asarray(((points - low) / (high - low) * 2 - 1) @ self._camera.T)

    def flat(self, points: Array) -> Array:
        """Where points appear on the plot."""
        return self._seen(points)[..., :2]

    def facets(self, mesh: Array) -> tuple[Array, Indices]:
        """The flattened corners of a mesh's facets, farthest first, and which facet each is."""
        corners = np.stack([mesh[:-1, :-1], mesh[1:, :-1], mesh[1:, 1:], mesh[:-1, 1:]], axis=2)
        seen = self._seen(corners.reshape(-1, 4, 3))
        order = np.argsort(-seen[..., 2].sum(axis=1))
        return seen[order, :, :2], order

    def axes(self, titles: Sequence[str], line: str, text: str) -> dict[str, Mark]:
        """The floor, the posts behind, and a title and ticks for each axis."""
        low, high = np.array(self.spans).T
        floor = np.array([(x, y, low[2]) for x, y in product(*self.spans[:2])])[[0, 1, 3, 2]]
        seen = self._seen(floor)
        nearest, leftmost = floor[seen[:, 2].argmin()], floor[seen[:, 0].argmin()]
        posts = np.delete(floor, seen[:, 2].argmin(), axis=0)
        starts = np.vstack([floor, posts])
        ends = np.vstack([np.roll(floor, 1, axis=0), posts + np.array([0, 0, high[2] - low[2]])])
        named: dict[str, Mark] = {}
        written: list[Labels] = []
        ticked = []
        for axis, corner in enumerate([nearest, nearest, leftmost]):
            ticks = Axis().ticks(self.spans[axis], 4)
            points = np.tile(corner, (len(ticks) + 1, 1))
            points[:, axis] = [sum(self.spans[axis]) / 2, *(value for value, _ in ticks)]
            (middle, *places), texts = self.flat(points), [name for _, name in ticks]
            if axis == 2:
                place, side = self.flat(np.append(corner[:2], high[2])) + np.array([0, 0.16]), 0.0
                ticked.append(Labels(np.reshape(places, (-1, 2)), texts, text, (-1, 0), plate=0))
            else:
                outward = middle - self.flat(np.append((low + high)[:2] / 2, low[2]))
                outward /= np.hypot(*outward) or 1
                ticked.append(Labels(np.reshape(places, (-1, 2)) + 0.17 * outward, texts, text, plate=0))
                # Each title runs outward from under the box, so that long ones do not meet.
                side = float(np.sign(outward[0]) or 1)
                place = np.array([0.5 * side, max(self.flat(corner)[1] - 0.36, -1.6)])
            named[f"title {axis}"] = title = Labels(place[None], [titles[axis]], text, (side, 0), plate=0)
            written.append(title)
        for axis, labels in enumerate(ticked):
            named[f"ticks {axis}"] = replace(labels, behind=[*written, *ticked[:axis]])
        return {"box": Segments(self.flat(starts), self.flat(ends), line), **named}


class SpaceCard(PlotCard):
    def __init__(self, lab: Lab, name: str, title: str) -> None:
        super().__init__(lab, name, title, axes=False)
        self.turn, self.tilt, self.tallness = -0.6, 0.45, 0.8
        self.plot.setAccessibleDescription("Drag or use the arrow keys to turn it. With Shift, they pan.")
        self.plot.grabs = lambda point: True
        ArrowKeys(self.plot, lambda step: self._turn_by(0.12 * step))
        self.plot.pressed.connect(self._grab)
        self.plot.dragged.connect(self._drag)
        self._grabbed = np.zeros(2)

    def space_for(self, *spans: Span) -> Space:
        # The heights are written to the left of the box, and need their room at any size.
        written = max((text for _, text in Axis().ticks(spans[2], 4)), key=len, default="")
        share = min((self.plot.type_metrics.horizontalAdvance(written) + 15) / self.plot.width(), 0.4)
        self.plot.set_axes((-1.4 - 3 * share / (1 - share), 1.6), (-1.65, 1.45), equal=True)
        return Space((spans[0], spans[1], spans[2]), self.turn, self.tilt, self.tallness)

    def axes_of(self, space: Space, *titles: str) -> dict[str, Mark]:
        """No title takes more than half the width, so that two stand side by side."""
        elide, look, room = self.plot.type_metrics.elidedText, self.lab.look, self.plot.width() // 2 - 8
        return space.axes(
            [elide(each, Qt.TextElideMode.ElideMiddle, room) for each in titles], look.border, look.muted
        )

    def _grab(self, point: Array) -> None:
        self._grabbed = point

    def _drag(self, point: Array) -> None:
        moved, self._grabbed = point - self._grabbed, point
        self._turn_by(moved)

    def _turn_by(self, moved: Array) -> None:
        self.turn, self.tilt = self.turn - moved[0], float(np.clip(self.tilt - moved[1], 0, np.pi / 2))
        self.invalidate()
