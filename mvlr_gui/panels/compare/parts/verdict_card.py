"""The verdict on a run: a hint first, the fix on request, and the first wrong step beside them."""

from collections.abc import Callable
from functools import partial

from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.checking.checkup import Checkup
from mvlr_gui.study.checking.first_wrong_step import first_wrong_step
from mvlr_gui.study.descent.cost_slice import plotted_axes
from mvlr_gui.study.text.messages import Level, Message
from mvlr_gui.widgets.grid import TextGrid
from mvlr_gui.widgets.messages import NoticeLine, notice_for
from mvlr_gui.widgets.panel import Panel
from mvlr_gui.widgets.paragraph import paragraph
from mvlr_gui.widgets.text import Scroller, column, holding, row

TABLE_ROWS = 4


class VerdictCard(Panel):
    def __init__(self, lab: Lab, line: NoticeLine) -> None:
        super().__init__(lab, "verdict")
        self.setProperty("card", True)
        self.line, self.words = line, paragraph("verdict_words")
        self.grid = TextGrid("verdict_values", "The first step that differs", words=(0, 3))
        self._scroller = Scroller().hold(holding(column(self.words, None)))
        beside = row(self._scroller, self.grid)
        beside.setStretch(0, 2)
        beside.setStretch(1, 3)
        self.setLayout(column(self.line, beside, margin=6))
        self._checkup: Checkup | None = None
        self._otherwise = Notice(""), ""
        self._revealed: tuple[str, ...] = ()
        """The causes whose fix was asked for. Other causes start with a hint again."""

    def show_checkup(self, checkup: Checkup | None, notice: Notice, advice: str) -> None:
        """The notice and the advice stand in for a checkup that is not there."""
        self._checkup, self._otherwise = checkup, (notice, advice)
        self.invalidate()

    def refresh(self) -> None:
        checkup, notation = self._checkup, self.lab.notation
        notice, words = (self._notice(checkup), self._words(checkup)) if checkup else self._otherwise
        self.line.show_notice(Notice(notation.reword(notice.text), notice.level, notice.buttons))
        self.words.setText(notation.reword(words))
        lines = first_wrong_step(checkup, notation) if checkup else []
        # The height never changes with the verdict, so the plots stand still from one run to the next.
        for part in (self._scroller, self.grid):
            part.setFixedHeight(self.grid.height_for(TABLE_ROWS))
        self.grid.setVisible(bool(lines))
        if checkup and lines:
            theirs = "With the slip" if checkup.is_example else "Yours"
            rows = [
                [f"{'✕' if each.is_wrong else '✓' if each.theirs else '  '} {each.symbol}", *each.texts]
                for each in lines
            ]
            step = f"Step {checkup.verdict.first_wrong_step:,}"
            self.grid.show_list([step, theirs, "Right", "Worked out"], rows)

    def _notice(self, checkup: Checkup) -> Notice:
        verdict, buttons = checkup.verdict, list[tuple[str, Callable[[], None]]]()
        level: Level = "good" if verdict.matches else "warning"
        if (step := verdict.first_wrong_step) is not None:
            buttons.append((f"Go to step {step:,}", partial(self.lab.playhead.seek, step)))
        axes = plotted_axes(checkup.results, self.lab.view)
        if (hidden := checkup.hidden_parameter(axes)) is not None:
            plot = partial(self.lab.document.show, axes=(hidden, axes[0]))
            buttons.append((f"Plot {checkup.results.symbol(hidden, self.lab.notation)}", plot))
        if verdict.causes and verdict.causes != self._revealed:
            buttons.append(("Show the fix", partial(self._reveal, verdict.causes)))
        if adoption := checkup.adoption:
            buttons += notice_for(self.lab, Message("adopt", level, "", adoption)).buttons
        return Notice(checkup.headline, "info" if checkup.is_example else level, tuple(buttons))

    def _words(self, checkup: Checkup) -> str:
        if checkup.verdict.causes and checkup.verdict.causes == self._revealed:
            return " ".join([f"{checkup.cause}.", *checkup.fixes])
        return " ".join(checkup.hints)

    def _reveal(self, causes: tuple[str, ...]) -> None:
        self._revealed = causes
        self.invalidate()
