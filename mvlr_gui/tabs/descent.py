"""The Descent tab: three places, each showing a panel of the user's choice."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from mvlr_gui.panels.bowl import BowlPanel
from mvlr_gui.panels.contours import ContourPanel
from mvlr_gui.panels.cost import CostPanel
from mvlr_gui.panels.fit import FitPanel
from mvlr_gui.panels.hand import HandPanel
from mvlr_gui.panels.parameters import ParametersPanel
from mvlr_gui.panels.steps import StepsPanel
from mvlr_gui.panels.surface import SurfacePanel
from mvlr_gui.panels.worked import WorkedPanel
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.project import View
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.panel import Card, Panel
from mvlr_gui.widgets.sections import Stage
from mvlr_gui.widgets.text import column, splitter

PANELS: dict[str, tuple[str, Callable[[Lab], Card]]] = {
    "contours": ("Cost contours", ContourPanel),
    "cost": ("Cost curve", CostPanel),
    "fit": ("Fit at this step", FitPanel),
    "parameters": ("Parameters by step", ParametersPanel),
    "bowl": ("Cost bowl in 3D", BowlPanel),
    "surface": ("Fit in 3D", SurfacePanel),
    "worked": ("One step, worked", WorkedPanel),
    "steps": ("Table of steps", StepsPanel),
    "hand": ("Fit by hand", HandPanel),
}
STACKED_FROM_LINES = 30  # In a lower window, two stacked plots would be slivers.


def panels_of(view: View) -> list[str]:
    """Three different panels, whatever the view names."""
    return list(dict.fromkeys(name for name in (*view.panels, *View().panels) if name in PANELS))[:3]


class DescentTab(Panel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "descent")
        self.cards: dict[str, Card] = {}
        self.places = [Stage() for _ in range(3)]
        self.side = splitter(Qt.Orientation.Vertical, *self.places[1:])
        self.halves = splitter(Qt.Orientation.Horizontal, self.places[0], self.side)
        self.setLayout(column(self.halves))
        self._stacked: bool | None = None

    @property
    def shown(self) -> list[Card]:
        return [self.card(name) for name in panels_of(self.lab.view)]

    def card(self, name: str) -> Card:
        """Made when first wanted."""
        if name not in self.cards:
            self.cards[name] = card = PANELS[name][1](self.lab)
            titles = [(key, title) for key, (title, _) in PANELS.items()]
            choice = Choice(f"{name}_choice", "Panel", "Choose what this place shows.", titles).narrow(10)
            choice.setProperty("heading", True)
            choice.chosen.connect(partial(self._swap, name, choice))
            choice.show_value(name)
            card.head_with(choice)
        return self.cards[name]

    def refresh(self) -> None:
        for place, card in zip(self.places, self.shown, strict=True):
            place.put(card)

    def resizeEvent(self, event: QResizeEvent) -> None:
        stacked = (
            self.height() >= STACKED_FROM_LINES * self.fontMetrics().height()
            or self.width() < 1.7 * self.height()
        )
        if stacked != self._stacked:
            self._stacked = stacked
            self.side.setOrientation(Qt.Orientation.Vertical if stacked else Qt.Orientation.Horizontal)
            self.halves.setSizes([5500, 4500] if stacked else [4200, 5800])
            self.side.setSizes([5000, 5000])

    def _swap(self, old: str, choice: Choice, new: str) -> None:
        choice.show_value(old)
        swapped = {old: new, new: old}
        self.lab.document.show(panels=tuple(swapped.get(name, name) for name in panels_of(self.lab.view)))
