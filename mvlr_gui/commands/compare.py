"""The Run menu's comparisons: pinned runs, the α sweep and the scaling race."""

from functools import partial

from mvlr_gui.study.project.project import MOST_PINS, Pin
from mvlr_gui.window import MainWindow


def install(window: MainWindow) -> None:
    lab, document = window.lab, window.lab.document
    add = partial(window.commands.add, menu=window.menus.run, group=2)

    def can_pin() -> bool:
        pins = document.project.pins
        is_new = all((pin.table, pin.settings) != (document.table, document.settings) for pin in pins)
        return lab.is_current and is_new and len(pins) < MOST_PINS

    def pin() -> None:
        pins = document.project.pins
        number = min(set(range(1, MOST_PINS + 1)) - {each.number for each in pins})
        document.edit("Pin the run", pins=(*pins, Pin(number, document.table, document.settings)))

    def compare(page: str) -> None:
        lab.playhead.to_end()
        document.show(tab="compare", comparison=page)

    tip = f"Keep this run on the plots while you change things. Up to {MOST_PINS} can be pinned"
    add("pin_run", "P&in run", pin, keys=["P"], tip=tip, enabled=can_pin)
    unpin = partial(document.edit, "Unpin all runs", pins=())
    add("unpin_all", "&Unpin all", unpin, keys=["Shift+P"], enabled=lambda: document.project.pins)
    tip = "Try …, 0.01, 0.03, 0.1, … around this data’s limit"
    add(
        "sweep_alpha", "&Sweep α", partial(compare, "sweep"), keys=["A"], tip=tip, enabled=lambda: lab.results
    )
    tip = "Run every scaling side by side, each at its own best α"
    add(
        "compare_scalings",
        "Race the s&calings",
        partial(compare, "race"),
        keys=["S"],
        tip=tip,
        enabled=lambda: lab.results,
    )
    window.transport.attach(window.commands)
