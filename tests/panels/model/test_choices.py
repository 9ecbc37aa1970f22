"""Choosing the model in the window: the target, the list of features, and a note's button."""

import numpy as np
import pytest
from PySide6.QtWidgets import QPushButton

from tests.support.model_pages import columns, ols, open_page


def test_features_follow_the_target_until_one_is_ticked(app):
    app.load(
        dict(zip(["ads", "age", "shelf", "price"], np.random.default_rng(0).random((4, 20)), strict=True))
    )
    app.choose("target", "ads")
    assert app.document.settings.features == ("age", "shelf", "price")
    app.toggle_feature("shelf")
    app.choose("target", "age")
    assert app.document.settings.features == ("price",)


def test_the_feature_list_grows_into_the_room_and_filters(app):
    app.load({f"x{j}": cells for j, cells in enumerate(np.random.default_rng(0).random((80, 200)))})
    features, controls = app.find("features"), app.find("controls")
    assert features.height() > controls.height() / 3
    assert not controls.verticalScrollBar().maximum()
    app.type("feature_search", "x7")
    assert features.model().names == ["x7", *(f"x7{j}" for j in range(9))]


def test_marking_a_missing_code_is_one_undo_step(app):
    app.load({"age": [23, 41, 999999, 35, 19, 999999, 44], "y": [2, 5, 3, 4, 1, 2, 6]})
    [mark] = [each for each in app.window.findChildren(QPushButton) if each.text().startswith("Mark 999,999")]
    app.click(mark)
    assert app.results.problem.m == 5
    app.press("Ctrl+Z")
    assert app.results.problem.m == 7


def test_the_weights_plot_shows_each_interval_times_its_step(app):
    app.load("houses")
    open_page(app, "Coefficients")
    steps = np.array([float(f"{cells.std():.1g}") for cells in columns(app, "size", "bathrooms")])
    marks, fit = app.marks("weights"), ols(app, "size", "bathrooms")
    assert marks["names"].texts[0] == f"size up by {steps[0]:,.0f}"
    bars = [marks[f"{kind} intervals"] for kind in ("clear", "unclear")]
    drawn = np.vstack([np.column_stack([bar.starts[:, 0], bar.ends[:, 0]]) for bar in bars])
    assert drawn == pytest.approx(fit.conf_int()[1:] * steps[:, None])
