"""Cards that plot a background calculation, and among them those whose dots are rows of the table."""

from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

import numpy as np

from engine.types import Array
from mvlr_gui.state.calculation import Calculation
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.fit.dataset import Rows
from mvlr_gui.study.model.residuals import Cloud
from mvlr_gui.widgets.panel import PlotCard
from mvlr_gui.widgets.plot import Dots, Labels, Mark
from mvlr_gui.widgets.scenes.row_colours import RowColours
from mvlr_gui.widgets.scenes.row_picking import pick_row, selected_places, selection_marks
from mvlr_gui.widgets.text import plain_tip

Value = TypeVar("Value")

MOST_NAMED = 5


class CalculatedPlot(PlotCard, Generic[Value]):
    def __init__(self, lab: Lab, name: str, title: str, tip: str, source: Calculation[Value]) -> None:
        super().__init__(lab, name, title)
        self.source = source
        self.plot.setAccessibleDescription(tip)
        self.heading.setToolTip(plain_tip(tip))
        source.changed.connect(self.invalidate)

    def plot_value(self, value: Value) -> None:
        raise NotImplementedError

    def plot_nothing(self, why: str) -> None:
        self.plot.show_message(why)

    def refresh(self) -> None:
        self.plot.set_look(self.lab.look)
        if (value := self.source.get()) is None:
            self.plot_nothing(self.source.excuse)
        else:
            self.plot_value(value)


def points_of(rows: Rows) -> Array:
    return np.column_stack([rows.X[:, 0], rows.y])


def row_labels(rows: Rows, colour: str) -> Labels:
    return Labels(
        points_of(rows), [f"row {row + 1}" for row in rows.positions.tolist()], colour, (0, 1), plate=0
    )


class CloudPlot(CalculatedPlot[Value]):
    """It shares the table's selection."""

    def __init__(self, lab: Lab, name: str, title: str, tip: str, source: Calculation[Value]) -> None:
        super().__init__(lab, name, title, tip, source)
        self._clouds: list[Cloud] = []
        self.plot.pressed.connect(self._pick)
        lab.selection.changed.connect(self.invalidate)

    @property
    def colours(self) -> RowColours:
        lab = self.lab
        return RowColours(lab, lab.results.data.table if lab.results else lab.document.table)

    def plot_nothing(self, why: str) -> None:
        self._clouds = []
        super().plot_nothing(why)

    def show_clouds(
        self,
        cloud: Cloud,
        marks: Mapping[str, Mark],
        held_out: Cloud | None = None,
        key: Sequence[tuple[str, str]] = (),
    ) -> None:
        """`marks` are drawn over the dots."""
        look = self.lab.look
        self._clouds = [cloud, *filter(None, [held_out])]
        colours = self.colours
        held = [(colours.held_out, "held out")] if held_out else []
        self.plot.set_key([*colours.key, *held, *key, ("", cloud.sampling)])
        still: dict[str, Mark] = {"rows": colours.dots(points_of(cloud.plotted), cloud.plotted.positions)}
        if held_out:
            still["held out"] = Dots.of_rows(
                points_of(held_out.plotted), colours.held_out, held_out.plotted.positions
            )
        self.plot.set_still({**still, **marks})
        chosen = [each.rows.take(selected_places(self.lab, each.rows)) for each in self._clouds]
        moving = selection_marks(self.lab, np.vstack([points_of(rows) for rows in chosen]))
        if len(self.lab.selection.rows) <= MOST_NAMED:
            moving |= {f"names {place}": row_labels(rows, look.text) for place, rows in enumerate(chosen)}
        self.plot.set_moving(moving)

    def _pick(self, point: Array) -> None:
        if shown := [cloud.plotted for cloud in self._clouds]:
            dots = Dots(np.vstack([points_of(rows) for rows in shown]), "")
            pick_row(self.lab, self.plot, dots, np.concatenate([rows.positions for rows in shown]), point)
