"""Several runs on one playhead: their paths on the contours, beside their cost curves."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mvlr_gui.state.lab import Lab
from mvlr_gui.study.descent.cost_slice import CostSlice
from mvlr_gui.widgets.panel import PlotCard
from mvlr_gui.widgets.scenes.contours import ContourScene
from mvlr_gui.widgets.scenes.cost import CostScene, log_switch
from mvlr_gui.widgets.scenes.parabola import ParabolaScene
from mvlr_gui.widgets.scenes.plane_chooser import PlaneChooser
from mvlr_gui.widgets.scenes.tracks import Shown
from mvlr_gui.widgets.text import column, splitter


class _RunsCard(PlotCard):
    def __init__(self, lab: Lab, name: str, title: str) -> None:
        super().__init__(lab, name, title)
        self.shown: Sequence[Shown] = ()
        self.keys: Sequence[tuple[str, str]] = ()


class _Paths(_RunsCard):
    scene: ContourScene | ParabolaScene | None = None

    def __init__(self, lab: Lab, name: str) -> None:
        super().__init__(lab, name, "Paths")
        self.chooser = PlaneChooser(lab)
        self.add_tools(self.chooser)

    def refresh(self) -> None:
        lab, self.scene = self.lab, None
        self.plot.set_look(lab.look)
        self.chooser.follow_lab()
        if not self.shown:
            self.plot.show_message("")
            return
        leading = self.shown[-1][1]
        sharing = [each for each in self.shown if leading.shares_surface(each[1])]
        if leading.problem.size == 1:
            self.scene = ParabolaScene(self.plot, sharing, lab.notation)
            return
        cost_slice, equal = CostSlice.of(leading, lab.view), lab.view.equal_axes
        self.scene = ContourScene(cost_slice, sharing)
        self.plot.set_key([("", cost_slice.caption(lab.notation))])
        self.plot.set_axes(*self.scene.spans(equal), cost_slice.titles(lab.notation), equal=equal)

    def reframe(self) -> None:
        if isinstance(self.scene, ContourScene):
            self.advance()
        else:
            self.invalidate()

    def advance(self) -> None:
        position = self.lab.playhead.position
        if isinstance(self.scene, ContourScene):
            self.plot.set_moving(self.scene.draw(self.plot, position, labelled=False))
        elif self.scene:
            self.plot.set_moving(self.scene.moving(position))


class _Costs(_RunsCard):
    scene: CostScene | None = None

    def __init__(self, lab: Lab, name: str, is_plain: bool) -> None:
        super().__init__(lab, name, "Cost curves")
        self.log, self._is_plain = log_switch(lab), is_plain
        self.add_tools(self.log)
        self.log.setHidden(is_plain)

    def refresh(self) -> None:
        self.scene = None
        self.plot.set_look(self.lab.look)
        if not self.shown:
            self.plot.show_message("")
            return
        self.log.setChecked(self.lab.view.log_cost and not self._is_plain)
        self.scene = CostScene(
            self.plot, self.shown, self.log.isChecked(), self.lab.notation, self.keys, spread=self._is_plain
        )

    def reframe(self) -> None:
        self.advance()

    def advance(self) -> None:
        if self.scene:
            self.plot.set_moving(self.scene.moving(self.lab.playhead.position))


class Overlay(QWidget):
    def __init__(self, lab: Lab, name: str, plain_cost: bool = False) -> None:
        """`plain_cost` is for costs that are too rough to be shown as a distance above the minimum."""
        super().__init__()
        self.cards = _Paths(lab, f"{name}_paths"), _Costs(lab, f"{name}_costs", plain_cost)
        halves = splitter(Qt.Orientation.Horizontal, *self.cards)
        halves.setSizes([5000, 5000])
        self.setLayout(column(halves))

    def show_runs(
        self, shown: Sequence[Shown], keys: Sequence[tuple[str, str]], paths: Sequence[Shown] | None = None
    ) -> None:
        """The last run decides the cost surface. `paths` are the runs that have one, if not all do."""
        for card, runs in zip(self.cards, (shown if paths is None else paths, shown), strict=True):
            card.shown, card.keys = runs, keys
            card.invalidate()
