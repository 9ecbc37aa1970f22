"""The Compare tab."""

from functools import partial

from mvlr_gui.actions import Actions
from mvlr_gui.panels.compare.pins import PinsPanel
from mvlr_gui.panels.compare.race import RacePanel
from mvlr_gui.panels.compare.ranges import RangesPanel
from mvlr_gui.panels.compare.sweep import SweepPanel
from mvlr_gui.state.lab import Lab
from mvlr_gui.widgets.sections import Sections


class CompareTab(Sections):
    def __init__(self, lab: Lab, actions: Actions) -> None:
        super().__init__(
            lab,
            "compare",
            "comparison",
            {
                "pins": ("Pinned runs", partial(PinsPanel, lab, actions)),
                "sweep": ("α sweep", partial(SweepPanel, lab)),
                "race": ("Scaling race", partial(RacePanel, lab)),
                "ranges": ("Feature ranges", partial(RangesPanel, lab)),
            },
        )
