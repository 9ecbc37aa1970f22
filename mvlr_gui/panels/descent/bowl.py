"""The cost bowl in three dimensions, with the path of descent on it."""

from dataclasses import replace

import numpy as np

from engine import Slice
from engine.types import Array
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.descent.cost_slice import CostSlice
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.theme import blend
from mvlr_gui.widgets.plot import Mark, Marker, Polygons, Segments
from mvlr_gui.widgets.plot.zoom import region_around
from mvlr_gui.widgets.scenes.plane_chooser import PlaneChooser
from mvlr_gui.widgets.scenes.space import Space, SpaceCard
from mvlr_gui.widgets.scenes.tracks import Track, runs_on_show, step_and_cost

RINGS, SPOKES = 8, 28
LONGEST = 2.5  # Times its width. Of a longer valley only a stretch is drawn, and it looks the trough it is.


class BowlPanel(SpaceCard):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "bowl", "Cost bowl in 3D")
        self.turn, self.tilt, self.tallness = 0.5, 0.5, 0.5
        self.chooser = PlaneChooser(lab)
        self.add_tools(self.chooser)
        self.scene: tuple[CostSlice, Slice, Space] | None = None
        self.rings = np.empty((0, 0, 2))
        self._tracks: list[tuple[Track, Results]] = []

    def refresh(self) -> None:
        self.scene = None
        self.chooser.follow_lab()
        super().refresh()

    def draw(self, results: Results) -> None:
        if results.problem.size < 2:
            self.plot.show_message("A bowl needs two parameters.")
            return
        lab, look = self.lab, self.lab.look
        # A bowl that changed at every step could not be studied, so this slice goes through the optimum.
        cost_slice = replace(CostSlice.of(results, lab.view), follows=False)
        cut = cost_slice.slice_at(results.run, 0)
        shown = [
            (name, each, colour, *cost_slice.path(each.run))
            for name, each, colour in runs_on_show(lab)
            if results.shares_surface(each)
        ]
        charted = np.vstack(
            [points[: cost_slice.on_chart(each.run, points)] for _, each, _, points, _ in shown]
        )
        self.rings = _rings(cut, charted, lab.view.equal_axes)
        mesh = _lifted(cut, self.rings)
        reach = np.abs(mesh[..., :2] - cut.centre).max(axis=(0, 1))
        floor = region_around(cut.centre, np.full(2, reach.max()) if lab.view.equal_axes else reach)
        top = float(mesh[..., 2].max())
        heights = cut.floor, top if top > cut.floor * (1 + 1e-9) else 2 * cut.floor or 1.0
        self.plot.set_key([("", cost_slice.caption(lab.notation))])
        space = self.space_for(*floor, heights)
        self.scene = cost_slice, cut, space

        facets, order = space.facets(mesh)
        rises = (mesh[:-1, :-1, 2] + mesh[1:, 1:, 2]).ravel()[order] / 2 - cut.floor
        shades = [blend(look.deep, look.card, 0.9 * level / RINGS) for level in range(RINGS + 1)]
        levels = (RINGS * np.sqrt(np.maximum(rises, 0) / (heights[1] - heights[0]))).astype(int)
        axes = self.axes_of(space, *cost_slice.titles(lab.notation), "J")
        still: dict[str, Mark] = {
            "box": axes.pop("box"),
            "bowl": Polygons(facets, [shades[level] for level in levels], look.accent, 0.85, 0.3),
            **axes,
            "optimum": Marker(space.flat(_lifted(cut, cut.centre)), look.text, "star", 24),
        }
        self._tracks = []
        for name, each, colour, points, steps in shown:
            flat = space.flat(_lifted(cut, points))
            self._tracks.append((Track(name, flat, steps, colour, len(shown), step_and_cost(each.run)), each))
            still[f"{name} start"] = Marker(flat[0], colour, "ring", 11)
        self.plot.set_still(still)

    def advance(self) -> None:
        if not self.scene:
            return
        cost_slice, cut, space = self.scene
        marks: dict[str, Mark] = {}
        for track, results in self._tracks:
            point = _lifted(cut, cost_slice.plane.coordinates(self.lab.theta_of(results)))
            head, foot = space.flat(np.array([point, (*point[:2], cut.floor)]))
            marks[f"{track.name} height"] = Segments(head[None], foot[None], track.colour, 1, dashed=True)
            marks |= track.moving(self.lab.playhead.position, head, dotted=True)
        self.plot.set_moving(marks)


def _rings(cut: Slice, points: Array, equal: bool) -> Array:
    """Rings × spokes × 2: contours out to the farthest of the points, so that a bowl has a level rim."""
    offsets = np.vstack([points - cut.centre, 1e-3 * (np.abs(cut.centre) + (not cut.centre.any()))])
    units = np.ones(2) if equal else np.abs(offsets).max(axis=0)
    units[units == 0] = units.max()
    _, (steep, flat), directions = np.linalg.svd(cut.root * units)
    shape = np.array([1, steep / flat if steep < LONGEST * flat else LONGEST])
    radius = 1.06 * np.hypot(*(offsets / units @ directions.T / shape).T).max()
    turns = np.linspace(0, 2 * np.pi, SPOKES + 1)
    rim = np.column_stack([np.cos(turns), np.sin(turns)]) * radius * shape @ directions * units
    return np.asarray(cut.centre + np.linspace(0, 1, RINGS + 1)[:, None, None] * rim)


def _lifted(cut: Slice, points: Array) -> Array:
    return np.concatenate([points, cut.costs(points)[..., None]], axis=-1)
