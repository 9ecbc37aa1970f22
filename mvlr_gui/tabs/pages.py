"""The tabs of the window. Each is built when first shown, which keeps the start quick."""

from PySide6.QtWidgets import QWidget

from mvlr_gui.actions import Actions
from mvlr_gui.state.lab import Lab
from mvlr_gui.tabs.descent import DescentTab
from mvlr_gui.tabs.sections import Needs, Sections, TabPage


def _data(lab: Lab, actions: Actions) -> QWidget:
    from mvlr_gui.tabs import data

    return Sections(lab, actions, "data", "data_page", data.PAGES)


def _compare(lab: Lab, actions: Actions) -> QWidget:
    from mvlr_gui.tabs import compare

    return Sections(lab, actions, "compare", "comparison", compare.PAGES)


def _model(lab: Lab, actions: Actions) -> QWidget:
    from mvlr_gui.tabs import model

    return Sections(lab, actions, "model", "model_page", model.PAGES)


def _normal(lab: Lab, actions: Actions) -> QWidget:
    from mvlr_gui.tabs.normal import NormalTab

    return NormalTab(lab)


def _speed(lab: Lab, actions: Actions) -> QWidget:
    from mvlr_gui.tabs.speed import SpeedTab

    return SpeedTab(lab)


PAGES = {
    "data": TabPage("Data", _data),
    "descent": TabPage(
        "Descent",
        lambda lab, _: DescentTab(lab),
        Needs.TRANSPORT | Needs.STATUS | Needs.TABLE,
        ("alpha", "scaling"),
    ),
    "compare": TabPage("Compare", _compare),
    "model": TabPage("Model", _model),
    "normal": TabPage("Normal equation", _normal, Needs.STATUS),
    "speed": TabPage("Speed", _speed),
}
