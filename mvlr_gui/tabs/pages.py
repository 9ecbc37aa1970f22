"""The tabs of the window. Each is built when first shown, which keeps the start quick."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from mvlr_gui.actions import Actions
from mvlr_gui.state.lab import Lab
from mvlr_gui.tabs.descent import DescentTab


@dataclass(frozen=True)
class TabPage:
    title: str
    build: Callable[[Lab, Actions], QWidget]
    plays: bool = False
    """Whether it follows the playhead."""
    with_table: bool = False


def _compare(lab: Lab, actions: Actions) -> QWidget:
    from mvlr_gui.tabs.compare import CompareTab

    return CompareTab(lab, actions)


def _model(lab: Lab, actions: Actions) -> QWidget:
    from mvlr_gui.tabs.model import ModelTab

    return ModelTab(lab)


def _normal(lab: Lab, actions: Actions) -> QWidget:
    from mvlr_gui.tabs.normal import NormalTab

    return NormalTab(lab)


def _speed(lab: Lab, actions: Actions) -> QWidget:
    from mvlr_gui.tabs.speed import SpeedTab

    return SpeedTab(lab)


PAGES = {
    "descent": TabPage("Descent", lambda lab, actions: DescentTab(lab), plays=True, with_table=True),
    "compare": TabPage("Compare", _compare, plays=True),
    "model": TabPage("Model", _model, with_table=True),
    "normal": TabPage("Normal equation", _normal),
    "speed": TabPage("Speed", _speed),
}
