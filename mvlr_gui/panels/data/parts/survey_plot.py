"""The base of the Data tab's plots, which follow the table and need no model."""

from collections.abc import Callable
from functools import partial
from math import floor
from typing import Generic, TypeVar

from engine.progress import Progress
from engine.types import Array
from mvlr_gui.state.calculation import Background
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.data.table import Column
from mvlr_gui.study.explore.survey import Survey
from mvlr_gui.study.text.numbers import counted
from mvlr_gui.widgets.panel import PlotCard
from mvlr_gui.widgets.plot.axes import Axis
from mvlr_gui.widgets.plot.scales import Dates, Levels
from mvlr_gui.widgets.text import plain_tip

Value = TypeVar("Value")
Wanted = TypeVar("Wanted")


def axis_of(column: Column) -> Axis:
    if column.levels:
        return Levels(column.name, names=tuple(column.levels))
    return Dates(column.name) if column.kind == "date" else Axis(column.name)


def cell_at(point: Array, size: int) -> tuple[int, int] | None:
    """The column and the row of a square matrix of unit cells, counted from the top left."""
    across, up = map(floor, point.tolist())
    return (across, size - 1 - up) if 0 <= min(across, up) <= max(across, up) < size else None


class SurveyPlot(PlotCard, Generic[Value]):
    def __init__(self, lab: Lab, name: str, title: str, tip: str) -> None:
        super().__init__(lab, name, title)
        self.plot.setAccessibleDescription(tip)
        self.heading.setToolTip(plain_tip(tip))
        self._source: Background[tuple[Survey, Value]] = Background(self, "Looking at the rows")
        self.shown: Value | None = None
        self._drawn: object = None
        for signal in (self._source.changed, lab.document.changed):
            signal.connect(self.invalidate)
        for signal in (lab.results_changed, lab.view_changed):
            signal.disconnect(self.invalidate)
        lab.selection.changed.connect(self.follow_selection)
        self.plot.pressed.connect(self._follow_press)

    def plot_value(self, survey: Survey, value: Value) -> None:
        raise NotImplementedError

    def mark_selection(self, value: Value) -> None:
        """Set the moving marks."""

    def press(self, value: Value, point: Array) -> None:
        raise NotImplementedError

    def show_worked_out(
        self, survey: Survey, wanted: Wanted, work: Callable[[Survey, Wanted, Progress], Value]
    ) -> None:
        self.plot.set_look(self.lab.look)
        found = self._source.value_for((survey, wanted), partial(_with_survey, work, survey, wanted))
        self.shown = found[1] if found else None
        # Most edits, such as a drag of α, change nothing here.
        drawn, self._drawn = self._drawn, (found, self.lab.look, self.lab.view.colour_by, self.plot.size())
        if not found:
            self.plot.show_message(self._source.excuse)
            return
        if drawn != self._drawn:
            self.plot_value(*found)
        self.mark_selection(found[1])

    def show_key(self, colours: list[tuple[str, str]], survey: Survey, *notes: str) -> None:
        off, entries = len(survey.table.switched_off), list(colours)
        for note in filter(None, (*notes, f"{counted(off, 'row')} switched off" if off else "")):
            entries.append(("", f"·   {note}" if entries else note))
        self.plot.set_key(entries)

    def reframe(self) -> None:
        """The marks are in the plot's own units, and follow a zoom by themselves."""

    def follow_selection(self) -> None:
        if self.isVisible() and self.shown is not None:
            self.mark_selection(self.shown)
        else:
            self.invalidate()

    def _follow_press(self, point: Array) -> None:
        if self.shown is not None:
            self.press(self.shown, point)


def _with_survey(
    work: Callable[[Survey, Wanted, Progress], Value], survey: Survey, wanted: Wanted, progress: Progress
) -> tuple[Survey, Value]:
    """A value stays on show while the next is on its way, and must be drawn with its own table."""
    return survey, work(survey, wanted, progress)
