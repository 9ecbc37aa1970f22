"""The cost curve: J against the step."""

from engine.types import Array
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.text.numbers import format_number
from mvlr_gui.widgets.panel import PlotCard
from mvlr_gui.widgets.plot import Caption
from mvlr_gui.widgets.scenes.cost import CostScene, log_switch, minimum_text
from mvlr_gui.widgets.scenes.tracks import drawn_until, keys_for, runs_on_show


class CostPanel(PlotCard):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "cost", "Cost curve")
        self.log = log_switch(lab)
        self.add_tools(self.log)
        self.plot.grabs = self._is_on_the_point
        for signal in (self.plot.pressed, self.plot.dragged):
            signal.connect(self._seek)
        self.scene: CostScene | None = None

    def refresh(self) -> None:
        self.scene = None
        super().refresh()

    def draw(self, results: Results) -> None:
        shown = runs_on_show(self.lab)
        self.log.setChecked(self.lab.view.log_cost)
        self.scene = CostScene(self.plot, shown, self.log.isChecked(), self.lab.notation, keys_for(shown))

    def advance(self) -> None:
        if self.scene and (results := self.lab.results):
            marks = self.scene.moving(drawn_until(self.lab))
            if not self.lab.pinned:
                text = f"J = {format_number(results.run.costs[self.lab.step_of(results)], 5)}"
                if self.scene.log and "optimum" not in self.lab.hidden:
                    text += f"\n{minimum_text(results, 5)}"
                corner = "top left" if results.run.status == "diverged" else "top right"
                marks["cost"] = Caption(text, self.lab.look.text, corner)
            self.plot.set_moving(marks)

    def reframe(self) -> None:
        self.advance()

    def _is_on_the_point(self, point: Array) -> bool:
        head = self.scene.tracks[-1].point_at(self.lab.playhead.position) if self.scene else None
        return head is not None and self.plot.frame.is_near(head, point)

    def _seek(self, point: Array) -> None:
        if self.scene:
            self.lab.playhead.seek(self.scene.step_at(float(point[0])))
