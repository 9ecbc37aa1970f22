"""The Compare tab."""

from PySide6.QtWidgets import QWidget

from mvlr_gui.panels.compare.before_after import BeforeAfterPanel
from mvlr_gui.panels.compare.dial import DialPanel
from mvlr_gui.panels.compare.pins import PinsPanel
from mvlr_gui.panels.compare.race import RacePanel
from mvlr_gui.panels.compare.ranges import RangesPanel
from mvlr_gui.panels.compare.sweep import SweepPanel
from mvlr_gui.state.lab import Lab
from mvlr_gui.tabs.sections import Needs, TabPage


def _my_run(lab: Lab) -> QWidget:
    from mvlr_gui.panels.compare.my_run import MyRunPanel  # As slow to import as all the others together.

    return MyRunPanel(lab)


# The pages that need no status have runs of their own, and their own verdicts on them.
PAGES = {
    "pins": TabPage("Pinned runs", PinsPanel, Needs.TRANSPORT | Needs.STATUS, ("alpha", "scaling")),
    "before_after": TabPage("Before and after", lambda lab, _: BeforeAfterPanel(lab), Needs.TRANSPORT),
    "sweep": TabPage("α sweep", lambda lab, _: SweepPanel(lab), Needs.TRANSPORT, ("scaling",)),
    "dial": TabPage("Valley dial", lambda lab, _: DialPanel(lab), Needs.TRANSPORT),
    "race": TabPage("Scaling race", lambda lab, _: RacePanel(lab), Needs.TRANSPORT),
    "ranges": TabPage("Feature ranges", lambda lab, _: RangesPanel(lab), Needs.STATUS),
    "my_run": TabPage("My run", lambda lab, _: _my_run(lab), Needs.TRANSPORT, ("alpha", "scaling")),
}
