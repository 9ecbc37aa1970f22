"""The α sweep: the ×3 ladder around this data's limit."""

from functools import partial

from PySide6.QtCore import QModelIndex

from mvlr_gui.panels.compare.parts.comparison_panel import ComparisonPanel
from mvlr_gui.panels.compare.parts.overlay import Overlay
from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.descent.comparison import RUNGS, ComparedRun, Comparison, sweep, sweep_settings
from mvlr_gui.study.fit.diagnoses import AlphaVerdict
from mvlr_gui.study.text.numbers import format_number
from mvlr_gui.widgets.grid import TextGrid
from mvlr_gui.widgets.text import column

HEADERS = ("Learning rate", "Verdict", "Steps run", "J after them", "Steps to converge")


def _name(entry: ComparedRun) -> str:
    return f"α = {format_number(entry.results.run.alpha)}"


def _findings(entry: ComparedRun, best: ComparedRun) -> list[str]:
    run, verdict = entry.results.run, f"{entry.verdict} (best)" if entry is best else f"{entry.verdict}"
    return [verdict, f"{run.steps:,}", format_number(run.costs[-1], 5), entry.steps_text]


def _answer(comparison: Comparison) -> str:
    best = comparison.best
    text = f"{_name(best)} did best."
    if best.results.run.optimiser.is_textbook(best.results.problem):
        text = f"{_name(best)} is the largest at which J falls at every step."
        if best.verdict is AlphaVerdict.ZIGZAG:
            text += f" θ zigzags there, so cautious Auto takes {format_number(best.results.safe_alpha)}."
    if (quickest := comparison.quickest) is not best:
        text += f" {_name(quickest)} arrives sooner."
    return text


class SweepPanel(ComparisonPanel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "sweep", "Sweeping α", sweep, sweep_settings)
        self.overlay, self._is_told = Overlay(lab, "sweep"), True
        self.grid = TextGrid("sweep_table", "Sweeping α", words=(0, 1))
        self.grid.setToolTip("Click a row to use its α.")
        self.grid.clicked.connect(self._use_row)
        self.grid.activated.connect(self._use_row)
        self.setLayout(column(self.overlay, self.outcome, self.grid, grow=self.overlay))

    def present(self) -> None:
        self.grid.setFixedHeight(self.grid.height_for(RUNGS))
        # On a projector the plots need the room, and their key has the verdicts.
        self.grid.setVisible(not self.lab.look.projector)
        if not (comparison := self.comparison):
            self.overlay.show_runs([], [])
            self.grid.show_list([], [])
            return
        look, best, entries = self.lab.look, comparison.best, comparison.entries
        colours = {
            each: look.run_colour(0 if each is best else place + 1) for place, each in enumerate(entries)
        }
        alphas = {each: _name(each) for each in entries}
        order = [*(each for each in reversed(entries) if each is not best), best]
        shown = [(alphas[each], each.results, colours[each]) for each in order]
        self._is_told = self.lab.playhead.at_end
        keys = [
            (colours[each], f"{alphas[each]}: {each.verdict}" if self._is_told else alphas[each])
            for each in entries[::-1]
        ]
        self.overlay.show_runs(shown, keys)
        rows = [
            [alphas[each], *(_findings(each, best) if self._is_told else [""] * len(HEADERS[1:]))]
            for each in entries
        ]
        self.grid.show_list(HEADERS, rows, list(colours.values()))
        if self._is_told:
            use = f"Use {alphas[best]}", partial(self.use, best)
            self.outcome.show_notice(Notice(_answer(comparison), "good", (use,)))
        else:
            self.outcome.show_notice(Notice("The same start, at each α of the ×3 ladder.", "info"))

    def show_step(self) -> None:
        """The verdicts wait for the end of the runs."""
        if self.comparison and self._is_told != self.lab.playhead.at_end:
            self.present()

    def use(self, entry: ComparedRun) -> None:
        self.lab.document.set("Change α", alpha=entry.results.run.alpha)

    def _use_row(self, index: QModelIndex) -> None:
        if self.comparison:
            self.use(self.comparison.entries[index.row()])
