"""My run: the descent of the user's own program, or a slip from the gallery, over the right one."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QHideEvent, QKeySequence, QShortcut, QShowEvent

from engine.progress import Progress, stage
from engine.slips import SLIPS
from mvlr_gui.dialogs.files import DATA_FILES, ask_open_path, first_file
from mvlr_gui.panels.compare.parts.comparison_panel import OwnRunsPanel
from mvlr_gui.panels.compare.parts.overlay import Overlay
from mvlr_gui.panels.compare.parts.verdict_card import VerdictCard
from mvlr_gui.state.calculation import Calculation
from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.checking.checkup import Checkup
from mvlr_gui.study.checking.drawn_runs import DrawnRuns
from mvlr_gui.study.checking.gallery import example_of
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.text import LineLabel, button, column, row

WATCH_MILLISECONDS = 300
RIGHT_COLOUR, THEIR_COLOUR = 0, 5
INVITATION = "Open, drop or paste the log of your own descent, or pick a slip from the list."
FORMS = (
    "Have your program write a row for each step, with the columns step, theta0, theta1, … and J. "
    "J alone, printed lines such as “Iteration 100: Cost 1.2e+03”, or just the final θ will do too."
)


class MyRunPanel(OwnRunsPanel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "my_run")
        self.log = lab.my_log
        self.choice = Choice("slip", "Run to check", "Your own program’s log, or one of the usual slips.")
        self.choice.chosen.connect(lambda name: lab.document.show(slip=name))
        tip = "Open the file that your program writes. The page follows it from then on."
        opener = button("Open log…", "open_log", tip, self._choose_file)
        paster = button(
            "Paste", "paste_log", "Check what you copied from your program’s output.", self._paste
        )
        QShortcut(QKeySequence.StandardKey.Paste, self).activated.connect(self._paste)
        self.origin, self.verdict = LineLabel(muted=True), VerdictCard(lab, self.outcome)
        self.overlay = Overlay(lab, "my_run", plain_cost=True)
        tools = row(self.choice, opener, paster, self.origin, grow=self.origin)
        self.setLayout(column(tools, self.overlay, self.verdict, grow=self.overlay))
        self._calculation = Calculation(self, "Checking the run", self._plan)
        self._calculation.changed.connect(self.invalidate)
        self.log.changed.connect(self.invalidate)
        self._watch = QTimer(self, interval=WATCH_MILLISECONDS)
        self._watch.timeout.connect(self.log.look_again)

    @property
    def _slip(self) -> str:
        return self.lab.view.slip if self.lab.view.slip in SLIPS else ""

    def _plan(self, results: Results) -> tuple[object, Callable[[Progress], DrawnRuns]]:
        slip, entries = self._slip, self.log.entries

        def work(progress: Progress) -> DrawnRuns:
            checking = stage(progress, 0, 5, span=4)
            if entries and not slip:
                checkup = Checkup.of(results, entries, results.settings.steps is not None, checking)
            else:
                checkup = example_of(results, slip, checking)
            return DrawnRuns.of(checkup, stage(progress, 4, 5))

        return (results, slip or entries), work

    def refresh(self) -> None:
        titles = [(name, self.lab.notation.reword(slip.title)) for name, slip in SLIPS.items()]
        self.choice.offer([("", "My program"), *titles])
        self.choice.show_value(self._slip)
        self.origin.setText(self._origin())
        has_run = bool(self._slip or self.log.entries)
        runs = self._calculation.get() if has_run else None
        self.lab.compare_over(runs.steps if runs else 0)
        self._draw(runs)
        trouble = self.lab.fault or (self._calculation.excuse if has_run else self.log.trouble)
        notice = Notice(trouble, "warning") if trouble else Notice("" if has_run else INVITATION, "info")
        self.verdict.show_checkup(runs.checkup if runs else None, notice, "" if has_run else FORMS)

    def _origin(self) -> str:
        if self._slip or not (source := self.log.source):
            return ""
        if self.log.trouble and self.log.entries:
            return f"{self.log.trouble} This is its last run."
        return f"Watching {source.name}" if isinstance(source, Path) else "Pasted"

    def _draw(self, runs: DrawnRuns | None) -> None:
        colour = self.lab.look.run_colour
        right = runs.right if runs else self.lab.results
        shown = [("right", right, colour(RIGHT_COLOUR))] if right else []
        keys, paths = [(colour(RIGHT_COLOUR), "right")], list(shown)
        if runs and runs.theirs:
            log = runs.checkup.verdict.right.log
            shown.append(("their", runs.theirs, colour(THEIR_COLOUR)))
            title = "yours, at the end" if len(log) == 1 else "yours"
            keys.append((colour(THEIR_COLOUR), "with the slip" if runs.checkup.is_example else title))
            if log.has_thetas:
                paths = shown
        self.overlay.show_runs(shown, keys, paths)

    def _open(self, source: Path | str) -> None:
        self.log.open(source)
        self.lab.playhead.to_end()
        self.lab.document.show(slip="")

    def _choose_file(self) -> None:
        if path := ask_open_path(self, "Open a log", "Logs", f"*.log *.out {DATA_FILES}"):
            self._open(path)

    def _paste(self) -> None:
        copied = QGuiApplication.clipboard().mimeData()
        file = first_file(copied)
        if file or (copied and copied.text().strip()):
            self._open(file or copied.text())
        else:
            self.lab.notify("The clipboard holds no text. Copy your program’s output first.")

    def showEvent(self, event: QShowEvent) -> None:
        self._watch.start()
        self.log.look_again()
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._watch.stop()
        super().hideEvent(event)
