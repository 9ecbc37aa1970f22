"""The α sweep: the ×3 ladder around this data's limit."""

from functools import partial

from mvlr_gui.panels.compare.parts.comparison_panel import ComparisonPanel
from mvlr_gui.panels.compare.parts.overlay import Overlay
from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.descent.comparison import RUNGS, ComparedRun, sweep, sweep_settings
from mvlr_gui.study.fit.diagnoses import Pace
from mvlr_gui.study.text.numbers import format_number
from mvlr_gui.widgets.text import column


class SweepPanel(ComparisonPanel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "sweep", "Sweeping α", sweep, sweep_settings)
        self.overlay = Overlay(lab, "sweep")
        self.setLayout(column(self.overlay, self.outcome, self.grid, grow=self.overlay))

    def present(self) -> None:
        self.grid.setFixedHeight(self.grid.height_for(RUNGS))
        # On a projector the plots need the room, and their legend has the verdicts.
        self.grid.setVisible(not self.lab.look.projector)
        if not (comparison := self.comparison):
            self.overlay.show_runs([], [])
            return
        look, best, entries = self.lab.look, comparison.best, comparison.entries
        colours = {
            each: look.run_colour(0 if each is best else place + 1) for place, each in enumerate(entries)
        }
        alphas = {each: f"α = {format_number(each.results.run.alpha)}" for each in entries}
        order = [*(each for each in reversed(entries) if each is not best), best]
        shown = [(alphas[each], each.results, colours[each]) for each in order]
        self.overlay.show_runs(
            shown, [(colours[each], f"{alphas[each]}: {each.verdict}") for each in entries[::-1]]
        )
        rows = [
            [
                alphas[each],
                f"{each.verdict} (best)" if each is best else f"{each.verdict}",
                f"{each.results.run.steps:,}",
                format_number(each.results.run.costs[-1], 5),
                each.steps_text,
            ]
            for each in entries
        ]
        headers = ["Learning rate", "Verdict", "Steps run", "J after them", "Steps to converge"]
        self.grid.show_list(headers, rows, list(colours.values()))
        text = f"{alphas[best]} did best."
        if best.results.run.optimiser.is_textbook(best.results.problem):
            text = f"{alphas[best]} is the largest at which J falls at every step."
            if best.verdict is Pace.ZIGZAG:
                cautious = format_number(best.results.safe_alpha)
                text += f" θ zigzags there, so cautious Auto takes {cautious}."
        if (quickest := comparison.quickest) is not best:
            text += f" {alphas[quickest]} arrives sooner."
        self.outcome.show_notice(Notice(text, "good", ((f"Use {alphas[best]}", partial(self.use, best)),)))

    def use(self, entry: ComparedRun) -> None:
        self.lab.document.set("Change α", alpha=entry.results.run.alpha)
