"""The contours of J, with the path of descent."""

from dataclasses import replace

import numpy as np

from engine.types import Array
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.descent.cost_slice import CostSlice
from mvlr_gui.study.descent.worked_step import can_show_mistake, mistaken_path
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.text.numbers import format_number
from mvlr_gui.widgets.fields import switch
from mvlr_gui.widgets.keyboard import ArrowKeys
from mvlr_gui.widgets.panel import PlotCard
from mvlr_gui.widgets.plot import Arrow, Caption, Labels, Legend, Line, Mark, Marker, Span
from mvlr_gui.widgets.scenes.contours import ContourScene
from mvlr_gui.widgets.scenes.parabola import ParabolaScene
from mvlr_gui.widgets.scenes.plane_chooser import PlaneChooser
from mvlr_gui.widgets.scenes.tracks import Track, runs_on_show

NUDGE_PIXELS = 12
_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 181)).view(float).reshape(-1, 2)


class ContourPanel(PlotCard):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "contours", "Cost contours")
        self.stretch = switch(
            "Stretch",
            "stretch",
            "Fit each axis to the path. With equal axes a valley looks as thin as it is.",
        )
        self.stretch.clicked.connect(lambda on: lab.document.show(equal_axes=not on))
        self.chooser = PlaneChooser(lab)
        self.add_tools(self.stretch, self.chooser)
        self.plot.setAccessibleDescription("Click, drag or use the arrow keys to move the start.")
        ArrowKeys(self.plot, self._nudge)
        self.plot.pressed.connect(self._grab)
        self.plot.dragged.connect(self._start_at)
        self.plot.released.connect(self._let_go)
        self.plot.hovered.connect(self._hover)
        self.scene: ContourScene | None = None
        self._parabola: ParabolaScene | None = None
        self._mistake: Track | None = None
        self._pointer: Array | None = None
        self._held: tuple[object, tuple[Span, Span]] | None = None
        """The view in which the user chose a start. It stays, so that nothing jumps."""
        self._dragging = False

    def refresh(self) -> None:
        self.scene = self._parabola = self._mistake = None
        self.stretch.setChecked(not self.lab.view.equal_axes)
        self.chooser.follow_lab()
        super().refresh()

    def draw(self, results: Results) -> None:
        lab, view = self.lab, self.lab.view
        shown = [each for each in runs_on_show(lab) if results.shares_surface(each[1])]
        if results.problem.size == 1:
            self._parabola = ParabolaScene(self.plot, shown, lab.notation, keep_axes=self._dragging)
            return
        cost_slice = CostSlice.of(results, view)
        self.scene = scene = ContourScene(cost_slice, shown)
        # With zero always in view, a start that moves about does not rescale the plot.
        spans = scene.spans(view.equal_axes, np.zeros(2), cost_slice.plane.shadow(results.unpenalised.theta))
        held = self._held[1] if self._held and self._held[0] == self._surface(results) else None
        held = held if results.settings.start or self._dragging else None
        self.plot.set_axes(*(held or spans), cost_slice.titles(lab.notation), equal=view.equal_axes)
        if results.problem.ridge:
            scene.extra |= self._ridge_marks(results, cost_slice)
        if view.mistake and can_show_mistake(results.run):
            points = cost_slice.plane.shadow(mistaken_path(results.run))
            self._mistake = Track("mistake", points, np.arange(len(points), dtype=float), lab.look.runs[3])
            scene.extra |= self._mistake.still()
        if not self._dragging:
            scene.magnify(self.plot, may_shift=not held)

    def advance(self) -> None:
        position = self.lab.playhead.position
        if self._parabola:
            self.plot.set_moving(self._parabola.moving(position))
        if not self.scene or not (results := self.lab.results):
            return
        scene, look, theta = self.scene, self.lab.look, self.lab.theta_of(results)
        marks = scene.draw(self.plot, position)
        point = scene.cost_slice.plane.shadow(theta)
        if np.abs((point - scene.cost_slice.optimum) * self.plot.frame.scale).max() > 12:
            marks = self._downhill(point, -scene.cost_slice.plane.gradient(theta)) | marks
        if not scene.is_floor(scene.cost_slice.optimum):
            text = "optimum, in another slice"
            marks["optimum label"] = Labels(scene.cost_slice.optimum[None], [text], look.text, (0, -1.1))
        if self._mistake:
            marks = self._mistake.moving(position, dotted=True) | marks
            keys = [(look.runs[0], "all at once"), (self._mistake.colour, "one after another (wrong)")]
            marks["legend"] = Legend(keys, "bottom right")
        # Clear of the start, which is there to be dragged.
        is_high = self.plot.frame.pixels(scene.tracks[-1].line.points[0])[1] < 3 * self.fontMetrics().height()
        corner = "bottom right" if is_high and not self._mistake else "top left"
        text, colour = scene.cost_slice.caption(scene.held_theta(position), self.lab.notation), look.muted
        if "current escape" in marks:
            text = f"Step {self.lab.step_of(results):,} is off the chart"
            colour = look.error if results.run.status == "diverged" else look.text
        inset = scene.magnifier.frame.width + 6 if scene.magnifier and "bottom" in corner else 0
        marks["caption"] = Caption(text, colour, corner, beside=inset)
        if self._pointer is not None and scene.cut:
            text = f"J = {format_number(float(scene.cut.costs(self._pointer)))}"
            marks["pointer"] = Labels(self._pointer[None], [text], look.text, (1, 1), 0.95)
        self.plot.set_moving(marks)

    def _downhill(self, point: Array, direction: Array) -> dict[str, Mark]:
        if not direction.any():
            return {}
        arrow = Arrow(point, direction, 46, self.lab.look.text)
        beyond = replace(arrow, length=64).tip(self.plot.frame)
        return {"gradient": arrow, "gradient label": Labels(beyond[None], ["−∇J"], arrow.colour, plate=0)}

    def _ridge_marks(self, results: Results, cost_slice: CostSlice) -> dict[str, Mark]:
        """The optimum without ridge, and the circle of equal penalty that it is pulled onto."""
        free, look = cost_slice.plane.shadow(results.unpenalised.theta), self.lab.look
        marks: dict[str, Mark] = {
            "without ridge": Marker(free, look.muted, "star", 16),
            "without ridge label": Labels(free[None], ["no ridge"], look.muted, (0, 1)),
        }
        if cost_slice.axes and not (results.problem.intercept and 0 in cost_slice.axes):
            marks["equal penalty"] = Line(
                np.hypot(*cost_slice.optimum) * _CIRCLE, look.good, 1.5, dashed=True
            )
        return marks

    def _surface(self, results: Results) -> object:
        view = self.lab.view
        return results.exact, view.axes, view.plane, view.equal_axes

    def _grab(self, point: Array) -> None:
        if self.lab.results:
            self._dragging = True
            self._held = self._surface(self.lab.results), (self.plot.frame.x, self.plot.frame.y)
            self._start_at(point)

    def _nudge(self, step: Array) -> None:
        if results := self.lab.results:
            start = np.array(self.lab.document.settings.start or results.run.thetas[0])
            if len(start) == results.problem.size:
                point = self.scene.cost_slice.plane.shadow(start) if self.scene else start
                self._grab(point + step * NUDGE_PIXELS / np.abs(self.plot.frame.scale))
                self._let_go()

    def _start_at(self, point: Array) -> None:
        results, frame = self.lab.results, self.plot.frame
        if not results or results.settings.surface_key != self.lab.document.settings.surface_key:
            return
        point = np.clip(point, frame.middle - frame.half_size, frame.middle + frame.half_size)
        start = self.scene.cost_slice.plane.moved(results.run.thetas[0], point) if self.scene else point[:1]
        self._pointer = None
        self.lab.document.set("Move the start", merge=True, start=tuple(start.tolist()))

    def _let_go(self) -> None:
        self._dragging = False
        self.lab.document.end_gesture()
        self.invalidate()

    def _hover(self, point: Array | None) -> None:
        self._pointer = point
        self.advance()
