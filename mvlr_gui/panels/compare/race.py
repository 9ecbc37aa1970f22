"""The scaling race: every scaling side by side on equal axes, each at its own best α."""

from functools import partial
from math import ceil

from PySide6.QtWidgets import QGridLayout, QSizePolicy

from engine import SCALINGS
from mvlr_gui.panels.compare.parts.comparison_panel import ComparisonPanel
from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.descent.comparison import ComparedRun, race, race_settings
from mvlr_gui.study.descent.cost_slice import CostSlice, plotted_axes
from mvlr_gui.study.project.project import View
from mvlr_gui.study.text.numbers import format_number, format_roughly
from mvlr_gui.widgets.panel import PlotCard
from mvlr_gui.widgets.plot import Caption
from mvlr_gui.widgets.scenes.contours import ContourScene
from mvlr_gui.widgets.scenes.parabola import ParabolaScene
from mvlr_gui.widgets.text import column


class _Lane(PlotCard):
    def __init__(self, lab: Lab, scaling: str, number: int) -> None:
        title = "Unscaled" if scaling == "none" else SCALINGS[scaling].title
        super().__init__(lab, f"race_{scaling}", title, axes=False)
        self.plot.setToolTip(SCALINGS[scaling].formula)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.title, self.number = title, number
        self.entry: ComparedRun | None = None
        self.scene: ContourScene | ParabolaScene | None = None
        self._drawn_at = -1.0

    def refresh(self) -> None:
        lab, self.scene, self._drawn_at = self.lab, None, -1
        self.plot.set_look(lab.look)
        if not self.entry:
            self.plot.show_message("")
            return
        results = self.entry.results
        shown = [("run", results, lab.look.run_colour(self.number))]
        if results.problem.size == 1:
            self.scene = ParabolaScene(self.plot, shown, lab.notation)
            return
        cost_slice = CostSlice.of(results, View(axes=lab.view.axes, plane="optimum"))
        self.scene = ContourScene(cost_slice, shown)
        self.plot.set_axes(*self.scene.spans(equal=True), equal=True)

    def advance(self) -> None:
        if not (self.scene and self.entry):
            return
        run, look = self.entry.results.run, self.lab.look
        if (position := min(self.lab.playhead.position, run.steps)) == self._drawn_at:
            return
        self._drawn_at = position
        if isinstance(self.scene, ContourScene):
            marks = self.scene.draw(self.plot, position, labelled=False)
        else:
            marks = self.scene.moving(position)
        if run.status == "converged" and position == run.steps:
            marks["caption"] = Caption(f"✓ {run.steps:,} steps", look.good)
        elif position == run.steps:
            marks["caption"] = Caption(f"Steps needed: {self.entry.steps_text}", look.warning)
        else:
            marks["caption"] = Caption(f"step {int(position):,}", look.muted)
        self.plot.set_moving(marks)


class RacePanel(ComparisonPanel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "race", "Racing the scalings", race, race_settings)
        self.lanes = [_Lane(lab, scaling, number) for number, scaling in enumerate(SCALINGS, start=1)]
        self._track, self._across = QGridLayout(), 0
        self.setLayout(column(self._track, self.outcome, self.grid, grow=self._track))

    def _arrange(self) -> None:
        """On a projector the lanes take two rows and the table's room. Their captions give the steps."""
        projector = self.lab.look.projector
        self.grid.setFixedHeight(self.grid.height_for(len(self.lanes)))
        self.grid.setVisible(not projector)
        across = ceil(len(self.lanes) / 2) if projector else len(self.lanes)
        if across != self._across:
            self._across = across
            for place, lane in enumerate(self.lanes):
                self._track.addWidget(lane, *divmod(place, across))

    def present(self) -> None:
        self._arrange()
        for place, lane in enumerate(self.lanes):
            lane.entry = self.comparison.entries[place] if self.comparison else None
            lane.invalidate()
        if not (comparison := self.comparison):
            return
        rows = [
            [
                lane.title,
                SCALINGS[each.results.settings.scaling].formula.partition(",")[0],
                format_number(each.results.run.alpha, 3),
                format_roughly(each.results.exact.condition_number, 3),
                each.steps_text,
            ]
            for lane, each in zip(self.lanes, comparison.entries, strict=True)
        ]
        colours = [self.lab.look.run_colour(lane.number) for lane in self.lanes]
        self.grid.show_list(
            ["Scaling", "Formula", "Best α", "Condition number", "Steps needed"], rows, colours
        )
        winner = self.lanes[comparison.entries.index(comparison.best)]
        text = f"{winner.title} is quickest."
        if isinstance(winner.scene, ContourScene):
            results = comparison.best.results
            labels = (results.label(j, self.lab.notation) for j in plotted_axes(results, self.lab.view))
            text += " Equal axes, in each one’s own units: {} across, {} up.".format(*labels)
        self.outcome.show_notice(Notice(text, "good", (("Use it", partial(self.use, comparison.best)),)))

    def use(self, entry: ComparedRun) -> None:
        settings = entry.results.settings
        self.lab.document.set("Change the scaling", scaling=settings.scaling, alpha=None)
