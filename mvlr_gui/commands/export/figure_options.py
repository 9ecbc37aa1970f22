"""The size and the caption of exported pictures. Both choices are remembered."""

import re
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QInputDialog

from mvlr_gui.actions import Menu
from mvlr_gui.state.home import preferences
from mvlr_gui.study.descent.comparison import run_titles
from mvlr_gui.study.project.settings import Settings
from mvlr_gui.window import MainWindow

SIZES = {
    "screen": ("As on &screen", None),
    "wide": ("&Wide slide, 1920 × 1080", QSize(1920, 1080)),
    "standard": ("&4:3 slide, 1440 × 1080", QSize(1440, 1080)),
    "half": ("&Half a slide, 960 × 960", QSize(960, 960)),
}
LEAST_PIXELS, MOST_PIXELS = 480, 8_000
_NAMED_IF_SET = ("alpha_changes", "optimiser", "batch_size", "ridge")


def size_in(text: str) -> QSize | None:
    """From "1600 × 900", or the like. None if that is no size for a picture."""
    sides = [int(side) for side in re.findall(r"[0-9]+", text[:100])]
    is_usable = len(sides) == 2 and all(LEAST_PIXELS <= side <= MOST_PIXELS for side in sides)
    return QSize(*sides) if is_usable else None


class FigureOptions:
    def __init__(self, window: MainWindow) -> None:
        self._window, stored = window, preferences()
        self.size = size_in(str(stored.value("picture_size", "")))
        """In pixels of a PNG. None is the size on screen."""
        self.has_caption = stored.value("picture_caption") != "off"

    def add_to(self, menu: Menu) -> None:
        add = partial(self._window.commands.add, menu=menu.submenu("Picture si&ze and caption", group=0))
        for name, (text, size) in SIZES.items():
            add(f"picture_size_{name}", text, partial(self._choose, size), checked=partial(self._is, size))
        add(
            "picture_size_other",
            "&Another size…",
            self._ask_size,
            checked=lambda: not any(self._is(size) for _, size in SIZES.values()),
        )
        tip = "Write α, the scaling and the step under pictures of a run"
        add("picture_caption", "&Caption", self._toggle, group=1, tip=tip, checked=lambda: self.has_caption)

    def _is(self, size: QSize | None) -> bool:
        return self.size == size

    def _choose(self, size: QSize | None) -> None:
        self.size = size
        preferences().setValue("picture_size", _written(size))

    def _ask_size(self) -> None:
        question = "&Width × height, in pixels:"
        text, is_given = QInputDialog.getText(
            self._window, "Picture size", question, text=_written(self.size)
        )
        if is_given and (size := size_in(text)):
            self._choose(size)
        elif is_given:
            self._window.lab.notify(
                f"A size is two whole numbers from {LEAST_PIXELS} to {MOST_PIXELS}, such as 1600 × 900."
            )

    def _toggle(self) -> None:
        self.has_caption = not self.has_caption
        preferences().setValue("picture_caption", "on" if self.has_caption else "off")

    def caption(self) -> str:
        return self.run_on_show() if self.has_caption else ""

    def run_on_show(self) -> str:
        """What a picture of the page on show needs said, once it is away from the controls."""
        lab, names, parts = self._window.lab, self._window.page.captioned, []
        if not (results := lab.results):
            return ""
        is_one_run = "alpha" in names
        if names:
            plain = Settings()
            unusual = [
                name for name in _NAMED_IF_SET if getattr(results.settings, name) != getattr(plain, name)
            ]
            title = run_titles([results], always=[*names, *unusual])[0]
            parts.append(f"Current run: {title}" if is_one_run and lab.pinned else title)
        if self._window.plays:
            last = results.run.steps if is_one_run else lab.playhead.length
            parts.append(f"step {min(lab.playhead.step, last):,} of {last:,}")
        return "  ·  ".join(parts)


def _written(size: QSize | None) -> str:
    return f"{size.width()} × {size.height()}" if size else ""
