"""The Run menu's comparisons: pinning a run, and the pages of the Compare tab."""

from functools import partial

from mvlr_gui.study.project.project import MOST_PINS, Pin
from mvlr_gui.window import MainWindow

# The action's name, its text, its key, the page and the tip.
PAGES = (
    (
        "before_after",
        "Before an&d after",
        "B",
        "before_after",
        "Two runs side by side, each on its own contours",
    ),
    ("sweep_alpha", "&Sweep α", "A", "sweep", "Try …, 0.01, 0.03, 0.1, … around this data’s limit"),
    ("valley_dial", "&Valley dial", "V", "dial", "Widen one feature, and watch the bowl become a valley"),
    ("compare_scalings", "Race the s&calings", "S", "race", "Run every scaling side by side"),
)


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
    for name, text, key, page, tip in PAGES:
        add(name, text, partial(compare, page), keys=[key], tip=tip, enabled=lambda: lab.results)
    window.transport.attach(window.commands)
