"""The valley dial's three pictures: the bowl, its first steps, and the steps that each width needs."""

from math import inf, log10

import numpy as np

from engine.types import Array
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.compare.dial import Dial, DialledRun, curve_point
from mvlr_gui.study.descent.cost_slice import rises_in_view
from mvlr_gui.theme import blend
from mvlr_gui.widgets.panel import PlotCard
from mvlr_gui.widgets.plot import Frame, Line, Mark, Marker, Polygons, padded
from mvlr_gui.widgets.scenes.shading import shaded_levels
from mvlr_gui.widgets.scenes.tracks import Track, step_and_cost

RINGS = np.arange(8, 0, -1) / 6  # Their radii, where the start's is 1.
FIRST_STEPS = 12
INK = 3_000  # Pixels. Unlike a run's, this path is drawn afresh at every frame of a drag.
CLOSE = 9  # Pixels from one turn of a zigzag to the next.


class DialCard(PlotCard):
    def __init__(self, lab: Lab, name: str, title: str) -> None:
        super().__init__(lab, name, title)
        self.shown: tuple[Dial, DialledRun] | None = None
        lab.view_changed.disconnect(self.invalidate)  # The page hands it each new width. Once is enough.

    def show_dialled(self, shown: tuple[Dial, DialledRun] | None) -> None:
        self.shown = shown
        self.invalidate()

    def draw_dialled(self, dial: Dial, dialled: DialledRun) -> None:
        """Set the plot's axes and still marks."""

    def refresh(self) -> None:
        self.plot.set_look(self.lab.look)
        if self.shown:
            self.draw_dialled(*self.shown)
        else:
            self.plot.show_message("")


class _PathCard(DialCard):
    track: Track | None = None

    def lay(self, dialled: DialledRun, points: Array, ground: dict[str, Mark]) -> None:
        look, steps = self.lab.look, np.arange(len(points), dtype=float)
        self.track = Track("run", points, steps, look.run_colour(0), tell=step_and_cost(dialled.run))
        if len(points) > FIRST_STEPS + 1:
            pitch = np.hypot(*(self.plot.frame.scale * (points[3] - points[1])))
            # In a wide pen, a close zigzag would be a solid wedge. With no ink it is in hairlines.
            self.track.line.ink = 0 if pitch < CLOSE * look.line_scale else INK
        self.plot.landmark = dialled.exact.theta
        self.plot.set_still(ground)

    def levels_in_view(self, dialled: DialledRun, frame: Frame) -> dict[str, Mark]:
        rises = rises_in_view(dialled.cut, frame.middle, frame.half_size)[::-2][::-1]  # Half is calmer.
        return {"levels": shaded_levels(dialled.cut, rises, frame)}

    def advance(self) -> None:
        if self.shown and (track := self.track):
            marks: dict[str, Mark] = {
                "optimum": Marker(self.shown[1].exact.theta, self.lab.look.text, "star", 27),
                "run start": Marker(track.line.points[0], track.colour, "ring", 11),
            }
            self.plot.set_moving(
                marks | track.moving(self.lab.playhead.position, dotted=bool(track.line.ink))
            )


class Bowl(_PathCard):
    """The axes and the heights of the rings stay as they are at equal widths, so only the width shows."""

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "dial_bowl", "The bowl")

    def draw_dialled(self, dial: Dial, dialled: DialledRun) -> None:
        held = np.vstack([dial.equal.run.thetas, dialled.exact.theta])
        room = 0.16 * (np.ptp(held, axis=0).max() or 1)
        (left, bottom), (right, top) = held.min(axis=0) - room, held.max(axis=0) + room
        frame = self.plot.set_axes(
            (left, right), (bottom, top), dial.titles(self.lab.notation), equal=True, subject=dial
        )
        is_whole = dialled.run.steps and not self.plot.zoom.chosen
        ground = self._rings(dialled, frame) if is_whole else self.levels_in_view(dialled, frame)
        self.lay(dialled, dialled.run.thetas, ground)

    def _rings(self, dialled: DialledRun, frame: Frame) -> dict[str, Mark]:
        look, rises = frame.look, dialled.cut.rise(np.zeros(2)) * RINGS**2
        # The walls go on rising past the last ring. Left blank, they would seem to be flat.
        higher = rises_in_view(dialled.cut, frame.middle, frame.half_size)[::-1][1::2]
        heights = np.append(higher[higher > 1.3 * rises[0]], rises)
        shapes = dialled.cut.contours(heights, frame.middle, frame.half_size)
        fills = [blend(look.card, look.deep, depth) for depth in np.linspace(0.15, 1, len(RINGS)).tolist()]
        return {
            "walls": Polygons(shapes[: -len(RINGS)], edge=look.accent, edge_opacity=0.35),
            "levels": Polygons(shapes[-len(RINGS) :], fills, look.accent, edge_opacity=0.6),
        }


class FirstSteps(_PathCard):
    """Stretched along the valley, it shows a zigzag that is finer than a pixel of the bowl."""

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "dial_first", f"The first {FIRST_STEPS} steps")

    def draw_dialled(self, dial: Dial, dialled: DialledRun) -> None:
        points = dialled.run.thetas[: FIRST_STEPS + 1]
        across, up = (f"{self.lab.notation.symbol(place, True)} on the dial" for place in dial.places)
        spans = padded(points[:, 0], margin=0.12), padded(points[:, 1], margin=0.12)
        # Stretched the other way, the valley would seem to run across its true direction.
        is_tall = np.ptp(spans[1]) * self.plot.width() > np.ptp(spans[0]) * self.plot.height()
        frame = self.plot.set_axes(*spans, (across, up), equal=bool(is_tall) != dial.narrows)
        self.lay(dialled, points, self.levels_in_view(dialled, frame))


class Climb(DialCard):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "dial_climb", "Steps needed")
        self._drawn: tuple[Dial, Frame] | None = None

    def draw_dialled(self, dial: Dial, dialled: DialledRun) -> None:
        colour, curve = self.lab.look.run_colour(0), dial.curve
        frame = self.plot.set_axes(
            padded(0, log10(dial.reach)),
            padded(curve[:, 1], margin=0.12),
            (f"times {dial.measure}", "steps"),
            log=(True, True),
        )
        if (dial, frame) != self._drawn or "all widths" not in self.plot.marks:
            self._drawn = dial, frame
            self.plot.set_still({"all widths": Line(curve, colour, 1.4, opacity=0.35)})
        marks: dict[str, Mark] = {}
        if dialled.steps_needed < inf:
            point = curve_point(dialled)
            so_far = np.vstack([curve[curve[:, 0] < point[0]], point])
            marks = {"so far": Line(so_far, colour, 2.2), "width": Marker(point, colour, size=13)}
        self.plot.set_moving(marks)
