"""Keeps from view what the open step hides, and takes a click on the plot that it asks about."""

import numpy as np
from PySide6.QtCore import QObject
from shiboken6 import isValid

from engine.types import Array
from mvlr_gui.lessons.player import LessonPlayer
from mvlr_gui.study.lessons.hidden import Hidden
from mvlr_gui.widgets.grid import TextGrid
from mvlr_gui.widgets.plot import Labels, Mark, Marker, Plot
from mvlr_gui.window import MainWindow

MARKS: dict[Hidden, tuple[str, ...]] = {
    "optimum": ("optimum", "to the optimum", "without ridge", "exact", "recommended", "minimum"),
    "statistics": ("band",),
    "descent": ("gradient",),
}
"""How the names begin of the marks that go with each."""


class Veil(QObject):
    def __init__(self, window: MainWindow, player: LessonPlayer) -> None:
        super().__init__(player)
        self._window, self._lab, self._player = window, window.lab, player
        self._was_open = False
        self._grids: set[TextGrid] = set()
        self._plots: set[Plot] = set()
        """All that have been on show. Those of a hidden page are no longer in the window."""
        # A change of view may have built a page, with plots and tables of its own.
        for signal in (
            player.changed,
            player.answering.changed,
            self._lab.results_changed,
            self._lab.document.changed,
            self._lab.look_changed,
        ):
            signal.connect(self._apply)

    def _apply(self) -> None:
        window, player = self._window, self._player
        if not (player.is_open or self._was_open):
            return
        self._was_open, hidden = player.is_open, player.hidden
        self._lab.hide(hidden)
        cell = player.step.cell if player.is_open and "cell" not in hidden else None
        self._lab.selection.mark((cell[0] - 1, cell[1]) if cell and cell[0] > 0 else None)
        hides_status = "status" in hidden and not self._lab.fault
        # What Next brings back keeps its room, so that the plots stand still.
        status_returns = not (player.is_open and "status" in player.step.keeps_back)
        for part, is_hidden, returns in (
            (window.status.equation, hides_status, status_returns),
            (window.status.scroller, hides_status, status_returns),
            (window.transport.counter, player.withholds_run, True),
        ):
            policy = part.sizePolicy()
            policy.setRetainSizeWhenHidden(returns)
            part.setSizePolicy(policy)
            part.setVisible(not is_hidden)
        window.transport.setVisible(window.plays and "descent" not in hidden)
        veiled = tuple(name for key, names in MARKS.items() if key in hidden for name in names)
        self._grids |= set(window.stage.findChildren(TextGrid))
        self._plots |= set(window.stage.findChildren(Plot))
        for grid in filter(isValid, self._grids):
            grid.veil("tables" in hidden)
        for plot in filter(isValid, self._plots):
            plot.veil(veiled, reads_out="readouts" not in hidden)
            is_asked = self._is_asked(plot)
            plot.takes_clicks = self._take_point if is_asked and player.is_asking else None
            plot.set_overlay(self._points() if is_asked else {})

    def _is_asked(self, plot: Plot) -> bool:
        """On other axes, a point would mean something else."""
        if not self._player.is_open:
            return False
        step, shown = self._player.step, self._lab.document.project
        return (
            step.ask.kind == "point"
            and plot.objectName() == f"{step.ask.plot}_plot"
            and any(
                (shown.view.axes, shown.view.plane, shown.settings.surface_key)
                == (meant.view.axes, meant.view.plane, meant.settings.surface_key)
                for meant in (step.posed, step.project)
            )
        )

    def _take_point(self, point: Array) -> None:
        if self._player.figures is not None:
            self._player.answering.point(float(point[0]), float(point[1]))

    def _points(self) -> dict[str, Mark]:
        answering, look = self._player.answering, self._lab.look
        if not (answer := answering.answer) or len(answer.values) != 2:
            return {}
        is_right = answering.verdict.is_right if answering.verdict else None
        point, colour = (
            np.array(answer.values),
            {True: look.good, False: look.error, None: look.text}[is_right],
        )
        return {
            "your point": Marker(point, colour, "ring", 18),
            "your point label": Labels(point[None], ["your answer"], colour, (0, 1.6)),
        }
