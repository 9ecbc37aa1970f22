"""The scaling race: every scaling side by side, under one rule for α, with what holds each one back."""

from functools import partial

from PySide6.QtWidgets import QGridLayout

from engine import SCALINGS
from mvlr_gui.panels.compare.parts.comparison_panel import ComparisonPanel
from mvlr_gui.panels.compare.parts.run_card import RunCard
from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.compare.race import lane_slice, race, race_settings, scaling_title, winner
from mvlr_gui.study.text.numbers import format_number, format_roughly
from mvlr_gui.widgets.plot.axes import Axis
from mvlr_gui.widgets.scenes.contours import ContourScene
from mvlr_gui.widgets.scenes.tracks import Shown
from mvlr_gui.widgets.text import LineLabel, column

ACROSS = 3
TITLED_FROM = 12  # Lines of text, in a plot's height.
PRINCIPAL = "flattest direction", "steepest"
RULE = "A race to six digits, each at α = 1/λmax."


class _Lane(RunCard):
    def __init__(self, lab: Lab, scaling: str) -> None:
        super().__init__(lab, f"race_{scaling}", scaling_title(scaling))
        self.directions = ""
        self.figures = LineLabel(muted=True)
        self.figures.setObjectName(f"race_{scaling}_figures")
        self.heading.setToolTip(SCALINGS[scaling].formula)
        for line in (self.steps, self.note, self.figures):
            self.body.addWidget(line)

    def refresh(self) -> None:
        self.directions = ""
        super().refresh()
        self.figures.setVisible(not self.lab.look.projector)
        text = ""
        if self.entry:
            results = self.entry.results
            text = f"α = {format_number(results.run.alpha, 2)}, "
            text += f"condition number {format_roughly(results.exact.condition_number)}"
        self.figures.setText(text)

    def frame_contours(self, shown: Shown) -> ContourScene:
        cost_slice = lane_slice(shown[1])
        scene = ContourScene(cost_slice, [shown])
        titles = cost_slice.titles(self.lab.notation) if cost_slice.axes else PRINCIPAL
        # A projector has no room for six pairs of titles, so the line below the lanes names the axes once.
        is_bare = self.lab.look.projector and self.plot.height() < TITLED_FROM * self.fontMetrics().height()
        across, up = (Axis(bare=True) if is_bare else Axis(title) for title in titles)
        self.plot.set_scales(*scene.spans(equal=True), (across, up), equal=True)
        self.directions = "Across: {}. Up: {}.".format(*titles) if self.lab.look.projector else ""
        return scene


class RacePanel(ComparisonPanel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "race", "Racing the scalings", race, race_settings)
        self.lanes = [_Lane(lab, scaling) for scaling in SCALINGS]
        track = QGridLayout()
        for place, lane in enumerate(self.lanes):
            track.addWidget(lane, *divmod(place, ACROSS))
        self.setLayout(column(track, self.outcome, grow=track))

    def present(self) -> None:
        for place, lane in enumerate(self.lanes):
            entry = self.comparison.entries[place] if self.comparison else None
            lane.show_run(entry, self.lab.look.run_colour(0), entry.cause.capitalize() if entry else "")

    def show_step(self) -> None:
        if not self.comparison:
            return
        best, rule = self.comparison.best.results, f"{self.lanes[-1].directions} {RULE}".strip()
        if self.lab.playhead.position < best.run.steps:
            self.outcome.show_notice(Notice(rule, "info"))
            return
        scaling = best.settings.scaling
        use = partial(self.lab.document.set, "Change the scaling", scaling=scaling, alpha=None)
        self.outcome.show_notice(Notice(f"{rule} {winner(self.comparison)}", "good", (("Use it", use),)))
