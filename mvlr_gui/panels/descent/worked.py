"""One step, worked: the formulas with this data's numbers, linked to the table's cells."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from mvlr_gui.state.lab import Lab
from mvlr_gui.study.descent.blackboard import FIRST_COLUMN, INDENT, Blackboard, Chalk
from mvlr_gui.study.descent.worked_step import WorkedStep
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.theme import blend
from mvlr_gui.widgets.panel import Card
from mvlr_gui.widgets.text import Scroller
from mvlr_gui.widgets.typesetter import Typesetter, type_size

WRITTEN_ROWS = 2
FEW_ROWS = 4  # So few are all written, and a class can check each sum.
BOARD_EMS = {1: (38, 44), 2: (61, 27)}
"""The width and height that the board takes, by its number of columns."""


class WorkedPanel(Card):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "worked", "One step, worked")
        self.board = QLabel(
            textFormat=Qt.TextFormat.RichText, wordWrap=True, alignment=Qt.AlignmentFlag.AlignTop
        )
        self.board.setObjectName("blackboard")
        self.board.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.board.linkHovered.connect(self._point_at)
        self.scroller, self.typesetter = Scroller().hold(self.board), Typesetter(self, lab)
        self.body.addWidget(self.scroller, 1)
        self.typesetter.ready.connect(self.invalidate)
        lab.selection.changed.connect(self._follow_selection)
        lab.selection.pointed.connect(self._follow_pointer)
        self._row = 0
        """The table position of the row that is worked out."""
        self._is_pointing = False

    def show_step(self) -> None:
        if not (results := self.lab.results):
            self.board.clear()
            return
        training, look = results.data.training, self.lab.look
        first = min(int(training.positions.searchsorted(self._row)), len(training) - 1)
        count = len(training) if len(training) <= FEW_ROWS else WRITTEN_ROWS
        rows = training.take((first + np.arange(count)) % len(training))
        worked = WorkedStep.of(results, self.lab.step_of(results), rows)
        size, columns = self._fitting_type()
        widest = self.scroller.viewport().width() * (1 if columns == 1 else FIRST_COLUMN) - 2 * INDENT
        formula = partial(self.typesetter.html, size=size, widest=widest)
        chalk = Chalk(look.muted, look.accent, blend(look.card, look.runs[4], 0.45), formula)
        board = Blackboard(results, worked, self.lab.notation, chalk, self._lit(results))
        self.board.setText(f'<div style="font-size:{size}px">{board.html(columns)}</div>')

    def _fitting_type(self) -> tuple[int, int]:
        """The largest type in which the board fits, never below the window's own, and its columns."""
        own, room = type_size(self), self.scroller.size()
        size, columns = max(
            (min(room.width() // wide, room.height() // high), columns)
            for columns, (wide, high) in BOARD_EMS.items()
        )
        return max(size, own), columns if room.width() >= 0.9 * own * BOARD_EMS[columns][0] else 1

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def _lit(self, results: Results) -> tuple[int, int] | None:
        if not self.lab.selection.cell:
            return None
        (row, name), data = self.lab.selection.cell, results.data
        if name == data.target.name:
            return row, -1
        terms = (j for j, term in enumerate(data.term_names) if term == name or name in data.features_of(j))
        return next(((row, term + results.problem.intercept) for term in terms), None)

    def _point_at(self, link: str) -> None:
        cell = None
        if link and (results := self.lab.results):
            row, place = map(int, link.split(","))
            cell = row, results.data.target.name if place < 0 else results.data.parameter_names[place]
        self._is_pointing = True
        self.lab.selection.point_at(cell)
        self._is_pointing = False

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at("")

    def _follow_pointer(self) -> None:
        # Rewriting the board under the pointer would move what is being pointed at.
        if not self._is_pointing:
            self._row = self.lab.selection.cell[0] if self.lab.selection.cell else self._row
            self.invalidate()

    def _follow_selection(self) -> None:
        if len(self.lab.selection.rows):
            self._row = int(self.lab.selection.rows[0])
            self.invalidate()
