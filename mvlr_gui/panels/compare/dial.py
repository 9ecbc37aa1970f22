"""The valley dial: drag one feature's width, and watch the bowl become a valley."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt

from engine.progress import Progress
from mvlr_gui.panels.compare.parts.comparison_panel import OwnRunsPanel
from mvlr_gui.panels.compare.parts.dial_plots import Bowl, Climb, FirstSteps
from mvlr_gui.panels.compare.parts.dial_slider import DialSlider
from mvlr_gui.panels.compare.parts.run_card import StepCount
from mvlr_gui.state.calculation import Calculation
from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.compare.dial import CONSTANT, Dial, DialledRun, terms_on_offer
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.text.numbers import format_number
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.text import LineLabel, column, holding, label, row, splitter


class DialPanel(OwnRunsPanel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "dial")
        self.dial: Dial | None = None
        self.dialled: DialledRun | None = None
        self.bowl, self.first, self.climb = Bowl(lab), FirstSteps(lab), Climb(lab)
        self.title, self.steps, self.rule = (
            LineLabel(heading=True),
            StepCount("dial", 1.4),
            LineLabel(muted=True),
        )
        self.title.setObjectName("dial_title")
        self.bowl.head_with(self.title)
        self.title.setMaximumWidth(2000)
        self.bowl.body.insertWidget(1, self.steps)
        self.bowl.body.addWidget(self.rule)
        self.choices = (
            Choice("dial_term", "Feature to widen", "The feature whose width the dial sets.").narrow(9),
            Choice("dial_partner", "Against", "The feature that keeps a standard deviation of 1.").narrow(9),
        )
        for which, choice in enumerate(self.choices):
            choice.chosen.connect(partial(self._choose, which))
        self.slider = DialSlider(lab)
        self.slider.slid.connect(self._set_width)
        cards = splitter(Qt.Orientation.Horizontal, self.bowl, holding(column(self.first, self.climb)))
        cards.setSizes([6200, 3800])
        controls = row(self.choices[0], label("against"), self.choices[1], self.slider, grow=self.slider)
        self.outcome.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(cards, controls, self.outcome, grow=cards))
        self._calculation = Calculation(self, "Setting up the dial", self._plan)
        self._calculation.changed.connect(self.invalidate)

    def _plan(self, results: Results) -> tuple[object, Callable[[Progress], Dial]]:
        wanted = self.lab.view.dial_terms

        def work(progress: Progress) -> Dial:
            dial = Dial.of(results, wanted)
            _ = dial.curve, dial.equal
            return dial

        return (results.data, wanted), work

    def refresh(self) -> None:
        lab, dial = self.lab, self._calculation.get()
        # Words that wrap at only some widths must not shake the plots.
        self.outcome.setMinimumHeight(2 * self.fontMetrics().lineSpacing() if lab.look.projector else 0)
        if dial is not self.dial or not dial:
            self._offer(dial)
        self.dial, self.dialled = dial, dial.at(lab.view.dial) if dial else None
        if dial and (dialled := self.dialled):
            lab.compare_over(dialled.run.steps)
            self.slider.show_place(dial.place_of(dialled.times))
            self.title.setText(dial.heading(dialled.times))
            alpha = format_number(dialled.run.alpha, 2)
            self.rule.setText(f"These two alone, centred, at their best α = {alpha}")
            self.outcome.show_notice(Notice(dial.explanation(dialled), "info"))
        else:
            for line in (self.title, self.steps, self.rule):
                line.setText("")
            self.apologise(self._calculation.excuse)
        for card in (self.bowl, self.first, self.climb):
            card.show_dialled((dial, self.dialled) if dial and self.dialled else None)

    def show_step(self) -> None:
        if self.dialled:
            self.steps.follow(self.lab, self.dialled.run, self.dialled.steps_needed)
            self.bowl.plot.setAccessibleName(f"{self.title.text()}: {self.steps.text()}")

    def _offer(self, dial: Dial | None) -> None:
        self.slider.dial = dial
        self.slider.setEnabled(bool(dial))
        self.slider.update()
        options = terms_on_offer(self.lab.results) if self.lab.results else []
        self.choices[0].offer(options[:-1])
        self.choices[1].offer(options)
        for choice, term in zip(self.choices, self._terms(dial), strict=False):
            choice.show_value(term)

    def _terms(self, dial: Dial | None) -> tuple[str, ...]:
        return dial.terms if dial else self.lab.view.dial_terms

    def _set_width(self, place: float) -> None:
        if self.dial:
            self.lab.document.show(dial=self.dial.times_at(place))

    def _choose(self, which: int, term: str) -> None:
        if len(terms := list(self._terms(self.dial))) == 2:
            if terms[1 - which] == term:
                terms.reverse()
            terms[which] = term
            if terms[0] == CONSTANT:  # x₀ is never scaled.
                self._offer(self.dial)
            else:
                self.lab.document.show(dial_terms=tuple(terms))
