"""The exports commands."""

from mvlr_gui.window import MainWindow


def install(window: MainWindow) -> None:
    pass
