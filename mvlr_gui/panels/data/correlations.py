"""The correlation map."""

import numpy as np

from engine.types import Array
from mvlr_gui.panels.data.parts.column_menu import ColumnMenu
from mvlr_gui.panels.data.parts.survey_plot import SurveyPlot, cell_at
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.explore.relations import MOST_MAPPED, USUAL_MAPPED, Correlations, correlation_map
from mvlr_gui.study.explore.survey import Survey
from mvlr_gui.study.text.numbers import counted
from mvlr_gui.theme import Look, blend
from mvlr_gui.widgets.plot import Boxes, Names
from mvlr_gui.widgets.plot.scales import Levels


def _shade(look: Look, r: float) -> str:
    """Never so strong that the number on it is hard to read."""
    if np.isnan(r):
        return look.card
    return blend(look.card, look.runs[1 if r > 0 else 0], abs(r) * (0.55 if look.dark else 0.7))


def _text(r: float, decimals: int = 2) -> str:
    return "–" if np.isnan(r) else f"{r:z.{decimals}f}".replace("-", "−")


class CorrelationsPanel(SurveyPlot[Correlations]):
    def __init__(self, lab: Lab) -> None:
        tip = "Pearson’s r, which sees only straight-line relations. Click a cell to plot its pair."
        super().__init__(lab, "correlations", "Correlations", tip)
        self._columns = ColumnMenu(lab, "correlations", MOST_MAPPED)
        self.add_tools(self._columns)
        self.plot.ground = self._words_at

    def refresh(self) -> None:
        survey = Survey.of(self.lab.document.project)
        self.show_worked_out(survey, self.lab.view.data_columns, correlation_map)
        self._columns.follow(survey.numbers, self.shown.names if self.shown else [])

    def plot_value(self, survey: Survey, found: Correlations) -> None:
        look, names, size = self.lab.look, tuple(found.names), len(found.names)
        scale = [(_shade(look, r), _text(r, 1)) for r in (-1, -0.5, 0.5, 1)]
        gaps = "Each pair uses the rows that have both" if np.ptp(found.counts) else ""
        span, axes = (-0.5, size - 0.5), (Levels(names=names), Levels(names=names[::-1]))
        self.plot.largest_type = max(10 / size, 0.9 if size <= USUAL_MAPPED else 0.7)
        self.show_key([("", "Pearson’s r:"), *scale], survey, gaps)
        self.plot.set_scales(span, span, axes)
        down, across = np.indices((size, size)).reshape(2, -1)
        middles, values = np.column_stack([across, size - 1.0 - down]), found.r.ravel().tolist()
        # That a column goes with itself is no finding, so the diagonal stays quiet.
        fills = [
            look.window if own else _shade(look, r) for r, own in zip(values, down == across, strict=True)
        ]
        inks = [look.muted if own else look.text for own in down == across]
        self.plot.set_still(
            {
                "cells": Boxes(np.hstack([middles - 0.5, middles + 0.5]), fills),
                "numbers": Names(middles, (1, 1), [*map(_text, values)], inks, cuts=False),
            }
        )

    def press(self, found: Correlations, point: Array) -> None:
        if cell := cell_at(point + 0.5, len(found.names)):
            self.lab.document.show(data_page="pair", pair=tuple(found.names[place] for place in cell))

    def _words_at(self, point: Array) -> str:
        if not (found := self.shown) or not (cell := cell_at(point + 0.5, len(found.names))):
            return ""
        r, rows = float(found.r[cell]), counted(int(found.counts[cell]), "row")
        verdict = (
            f"No r: one does not vary in their {rows}" if np.isnan(r) else f"r = {_text(r, 4)}, over {rows}"
        )
        return f"{found.names[cell[1]]} and {found.names[cell[0]]}\n{verdict}"
