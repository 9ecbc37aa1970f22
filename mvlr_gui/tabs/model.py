"""The Model tab: building a model and judging it, a page at a time."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mvlr_gui.actions import Actions
from mvlr_gui.panels.model.coefficients import coefficients_page
from mvlr_gui.panels.model.effect import EffectPanel
from mvlr_gui.panels.model.formulas import FormulasCard
from mvlr_gui.panels.model.residuals import ResidualsPage
from mvlr_gui.panels.model.validation import ValidationPage
from mvlr_gui.state.lab import Lab
from mvlr_gui.tabs.sections import Needs, TabPage
from mvlr_gui.widgets.text import splitter


def _features_page(lab: Lab) -> QWidget:
    page = splitter(Qt.Orientation.Horizontal, FormulasCard(lab), EffectPanel(lab))
    page.setSizes([5200, 4800])
    return page


# Imported with the rest, these three would make the tab freeze the window on first opening.
def _selection_page(lab: Lab, actions: Actions) -> QWidget:
    from mvlr_gui.panels.model.selection import SelectionPage

    return SelectionPage(lab)


def _models_page(lab: Lab, actions: Actions) -> QWidget:
    from mvlr_gui.panels.model.models import ModelsPage

    return ModelsPage(lab, actions)


def _predict_page(lab: Lab, actions: Actions) -> QWidget:
    from mvlr_gui.panels.model.predict import PredictPage

    return PredictPage(lab)


_NEEDS = Needs.STATUS | Needs.TABLE
PAGES = {
    "coefficients": TabPage("Coefficients", lambda lab, _: coefficients_page(lab), _NEEDS),
    "features": TabPage("Features", lambda lab, _: _features_page(lab), _NEEDS),
    "selection": TabPage("Selection", _selection_page, Needs.STATUS),
    "validation": TabPage("Validation", lambda lab, _: ValidationPage(lab), _NEEDS),
    "residuals": TabPage("Residuals", lambda lab, _: ResidualsPage(lab), _NEEDS),
    "models": TabPage("Models", _models_page, Needs.STATUS),
    "predict": TabPage("Predict", _predict_page, _NEEDS),
}
