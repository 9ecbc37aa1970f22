"""Colouring rows by a category, alike in every plot whose dots are rows of the table."""

from dataclasses import replace

import numpy as np

from engine.types import Array, Indices
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.data.table import Table
from mvlr_gui.study.explore.groups import divides_rows, grouping_columns, groups_of
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.plot import Dots

_RUNS = (1, 0, 2, 3, 5, 6, 7)  # Gold is left for the selection, and grey for the rest.


class RowColours:
    def __init__(self, lab: Lab, table: Table) -> None:
        """`table` is the one that the plotted rows come from, which may trail the document's."""
        look, column = lab.look, table.by_name.get(lab.view.colour_by)
        self.column = column if column and divides_rows(column) else None
        self.palette, self.held_out = [look.accent], look.runs[2]
        self.key: list[tuple[str, str]] = []
        if self.column:
            groups = groups_of(self.column)
            self.palette = [*(look.runs[run] for run in _RUNS[: len(groups.names)]), look.runs[8]]
            self.held_out = look.text
            names = filter(None, [*groups.names, groups.rest])
            self.key = [("", f"{self.column.name}:"), *zip(self.palette, names, strict=False)]

    def places(self, positions: Indices) -> Indices:
        """In the palette."""
        if not self.column:
            return np.zeros(len(positions), np.intp)
        return groups_of(self.column).places(self.column.usable[positions])

    def dots(self, points: Array, positions: Indices) -> Dots:
        plain = Dots.of_rows(points, self.palette[0], positions)
        if not self.column or positions.max(initial=0) >= len(self.column.values):  # Rows since deleted.
            return plain
        opacity = max(plain.opacity, 0.75)
        return replace(plain, opacity=opacity, groups=self.places(positions), palette=self.palette)


class ColourChoice(Choice):
    """Hidden while the table has nothing to colour by. Its card calls `follow` as it draws."""

    def __init__(self, lab: Lab, name: str, characters: int = 14) -> None:
        super().__init__(
            f"{name}_colour", "Colour by", "Colour the rows by a category, in every plot of them."
        )
        self._lab = lab
        self.narrow(characters).hide()
        self.chosen.connect(lambda name: lab.document.show(colour_by=name))

    def follow(self) -> None:
        names, wanted = grouping_columns(self._lab.document.table), self._lab.view.colour_by
        self.offer([("", "Colour: none"), *((name, f"Colour: {name}") for name in names)])
        self.show_value(wanted if wanted in names else "")
        self.setVisible(bool(names))
