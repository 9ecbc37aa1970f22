"""The View menu: tabs, notation, theme, zoom, projector mode and the enlarged panel."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from mvlr_gui.state.looks import LEAST_TEXT_SCALE, TEXT_STEP, most_text_scale, prefer_text_scale, prefer_theme
from mvlr_gui.study.project.project import View
from mvlr_gui.study.text.notation import NOTATIONS
from mvlr_gui.tabs.pages import PAGES
from mvlr_gui.widgets.panel import Card
from mvlr_gui.widgets.plot import Plot
from mvlr_gui.window import MainWindow

KEY_ZOOM = 2.0


def install(window: MainWindow) -> None:
    lab, show = window.lab, window.lab.document.show
    add = partial(window.commands.add, menu=window.menus.view)

    def is_shown(field: str, value: str) -> bool:
        return bool(getattr(lab.view, field) == value)

    for number, (name, page) in enumerate(PAGES.items(), start=1):
        checked = partial(is_shown, "tab", name)
        add(f"tab_{name}", page.title, partial(show, tab=name), keys=[f"Ctrl+{number}"], checked=checked)
    notations = window.menus.view.submenu("&Notation", group=1)
    for name, notation in NOTATIONS.items():
        checked = partial(is_shown, "notation", name)
        add(f"notation_{name}", notation.title, partial(show, notation=name), menu=notations, checked=checked)

    def toggle_tables() -> None:
        window.tables_wanted = not window.tables_wanted
        window.show_tab()

    add("reset_panels", "&Reset the panels", partial(show, tab="descent", panels=View().panels), group=1)

    def toggle_theme() -> None:
        prefer_theme(dark=not lab.look.dark)
        lab.set_look()

    add(
        "show_tables",
        "Data &table",
        toggle_tables,
        group=1,
        keys=["Ctrl+T"],
        checked=lambda: window.tables_wanted,
    )
    add("dark_theme", "&Dark theme", toggle_theme, group=2, keys=["Ctrl+D"], checked=lambda: lab.look.dark)
    _add_text_sizes(window)
    _add_zooms(window)
    projector = _Projector(window)
    tip = "Full screen, with large type, thick lines and high contrast"
    add(
        "projector_mode",
        "&Projector mode",
        projector.toggle,
        group=2,
        # macOS keeps F11 for showing the desktop. There these are ⌃⌘F, its key for the full screen.
        keys=["Ctrl+Meta+F" if sys.platform == "darwin" else "F11", "F5"],
        tip=tip,
        checked=lambda: lab.look.projector,
    )
    tip = "Fill the window with each panel in turn"
    add("enlarge", "&Enlarge a panel", partial(_enlarge_next, window), group=2, keys=["E"], tip=tip)
    window.commands.add("escape", "Cancel, or go back to the ordinary view", projector.back_out, keys=["Esc"])


def _add_text_sizes(window: MainWindow) -> None:
    lab, add = window.lab, partial(window.commands.add, menu=window.menus.view, group=3)

    def resize(steps: int | None) -> None:
        scale = None if steps is None else lab.look.text_scale + steps * TEXT_STEP
        prefer_text_scale(lab.look.projector, scale)
        lab.set_look()

    def can_grow() -> bool:
        return lab.look.text_scale < most_text_scale()

    def can_shrink() -> bool:
        return lab.look.text_scale > LEAST_TEXT_SCALE

    add("larger_text", "&Larger text", partial(resize, 1), keys=["Ctrl++", "Ctrl+="], enabled=can_grow)
    add("smaller_text", "&Smaller text", partial(resize, -1), keys=["Ctrl+-"], enabled=can_shrink)
    add("usual_text", "&Usual text size", partial(resize, None), keys=["Ctrl+0"])


def _add_zooms(window: MainWindow) -> None:
    tip = "For the plot that has the focus, or else the one under the pointer, or else the largest"
    add = partial(window.commands.add, menu=window.menus.view, group=4, tip=tip)

    def act(change: Callable[[Plot], None]) -> None:
        if plots := [plot for plot in window.stack.findChildren(Plot) if plot.isVisible()]:
            change(
                max(
                    plots, key=lambda plot: (plot.hasFocus(), plot.underMouse(), plot.width() * plot.height())
                )
            )

    add("zoom_in", "Zoom &in", partial(act, lambda plot: plot.zoom_by(KEY_ZOOM)), keys=["+", "="])
    add("zoom_out", "Zoom &out", partial(act, lambda plot: plot.zoom_by(1 / KEY_ZOOM)), keys=["-"])
    add("reset_zoom", "Show the &whole plot", partial(act, Plot.reset_zoom), keys=["0"])


def _enlarge_next(window: MainWindow) -> None:
    """Each card of the tab in turn, then none."""
    current = window.enlarger.card
    window.enlarger.restore()
    cards = [card for card in window.stack.findChildren(Card) if card.isVisible()]
    places = {card: card.mapTo(window, card.rect().topLeft()) for card in cards}
    cards.sort(key=lambda card: (places[card].x(), places[card].y()))
    following = cards[cards.index(current) + 1 :] if isinstance(current, Card) and current in cards else cards
    if following:
        window.enlarger.toggle(following[0])


class _Projector:
    def __init__(self, window: MainWindow) -> None:
        self.window = window
        self._before = Qt.WindowState.WindowNoState, True

    def toggle(self) -> None:
        window, entering = self.window, not self.window.lab.look.projector
        if entering:
            self._before = window.windowState(), window.tables_wanted
        state, window.tables_wanted = (Qt.WindowState.WindowFullScreen, False) if entering else self._before
        window.statusBar().setVisible(not entering)
        window.show_tab()
        window.lab.set_look(projector=entering)
        window.setWindowState(state)

    def back_out(self) -> None:
        window = self.window
        if window.lab.jobs.running:
            window.lab.jobs.abandon()
        elif window.enlarger.card:
            window.enlarger.restore()
        elif window.lab.look.projector:
            self.toggle()
        elif QApplication.focusWidget():
            window.stack.setFocus()
