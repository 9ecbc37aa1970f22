"""The Model tab: building a model and judging it, a page at a time."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mvlr_gui.panels.model.coefficients import coefficients_page
from mvlr_gui.panels.model.effect import EffectPanel
from mvlr_gui.panels.model.formulas import FormulasCard
from mvlr_gui.panels.model.predict import PredictPage
from mvlr_gui.panels.model.residuals import ResidualsPage
from mvlr_gui.panels.model.validation import ValidationPage
from mvlr_gui.state.lab import Lab
from mvlr_gui.widgets.sections import Sections
from mvlr_gui.widgets.text import splitter


def _features_page(lab: Lab) -> QWidget:
    page = splitter(Qt.Orientation.Horizontal, FormulasCard(lab), EffectPanel(lab))
    page.setSizes([5200, 4800])
    return page


class ModelTab(Sections):
    def __init__(self, lab: Lab) -> None:
        super().__init__(
            lab,
            "model",
            "model_page",
            {
                "coefficients": ("Coefficients", partial(coefficients_page, lab)),
                "features": ("Features", partial(_features_page, lab)),
                "validation": ("Validation", partial(ValidationPage, lab)),
                "residuals": ("Residuals", partial(ResidualsPage, lab)),
                "predict": ("Predict", partial(PredictPage, lab)),
            },
        )
