"""Formula features and the effect of one column."""

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.support.model_pages import cells, columns, ols, open_page, texts, with_town


def assert_fits(app, *terms):
    [y] = columns(app, "price")
    expected = np.linalg.lstsq(np.column_stack([y**0, *terms]), y)[0]
    np.testing.assert_allclose(app.results.exact.model.parameters, expected, rtol=1e-8)


def test_a_formula_is_typed_with_completion_used_either_way_and_removed(app):
    app.load("land")
    frontage, depth = columns(app, "frontage", "depth")
    app.click("formula_button")
    field = app.find("formula")
    assert app.window.focusWidget() is field
    QTest.keyClicks(field, "fro")
    QTest.keyClick(field.completions.popup(), Qt.Key.Key_Tab)
    QTest.keyClicks(field, "*dep")
    QTest.keyClick(field.completions.popup(), Qt.Key.Key_Down)
    QTest.keyClick(field.completions.popup(), Qt.Key.Key_Return)
    assert field.text() == "frontage*depth"
    app.click("formula_add")
    assert (field.text(), cells(app, "formula_grid")) == ("", [["frontage*depth", "yes"]])
    assert_fits(app, frontage, depth, frontage * depth)
    app.click("formula_instead")
    assert_fits(app, frontage * depth)
    app.click("formula_beside")
    assert_fits(app, frontage, depth, frontage * depth)
    app.click("formula_remove")
    assert_fits(app, frontage, depth)
    assert cells(app, "formula_grid") == []
    app.trigger("undo")
    assert cells(app, "formula_grid") == [["frontage*depth", "yes"]]


def test_common_formulas_take_one_click(app):
    app.load("cars", features=("age",))
    age, brand, doors = columns(app, "age", "brand score", "doors")
    app.trigger("add_formula")
    app.choose("formula_a", "brand score")
    app.choose("formula_b", "doors")
    for name in ("square", "root", "log", "inverse", "product", "ratio"):
        app.click(f"formula_{name}")
    assert_fits(app, age, brand**2, np.sqrt(brand), np.log(brand), 1 / brand, brand * doors, brand / doors)


def test_a_faulty_formula_is_named_and_changes_nothing(app):
    app.load({"km": [5, 0, 3, -1, 8], "price": [1, 2, 3, 4, 6]})
    open_page(app, "Features")
    before = app.document.project
    for text, words in (("log(km)", "zero or less in rows 2 and 4"), ("sqrt(kmm)", "Did you mean “km”?")):
        app.type("formula", text)
        assert words in texts(app, "formulas")
        assert (app.find("formula").text(), app.document.project) == (text, before)


def test_the_effect_of_a_column_holds_the_rest_at_their_means(app):
    open_page(app, "Features")
    app.choose("effect_column", "bathrooms")
    fit, (size, bathrooms) = ols(app, "size", "bathrooms"), columns(app, "size", "bathrooms")

    def held(x):
        return fit.get_prediction(np.column_stack([x**0, np.full(len(x), np.mean(size)), x]))

    marks = app.marks("effect")
    x, y = marks["curve"].points.T
    assert (x[0], x[-1]) == (1, 5)
    np.testing.assert_allclose(y, held(x).predicted_mean)
    np.testing.assert_allclose(marks["band"].shapes[0][: len(x), 1], held(x).conf_int()[:, 0])
    partial = np.c_[bathrooms, held(bathrooms).predicted_mean + fit.resid]
    np.testing.assert_allclose(marks["rows"].points, partial)
    app.drag("effect", partial[fit.resid.argmax()])
    assert app.lab.selection.rows.tolist() == [fit.resid.argmax()]


def test_the_effect_of_a_category_is_a_height_for_each_level(app):
    app.load(with_town("houses"), features=("size", "town"))
    open_page(app, "Features")
    app.choose("effect_column", "town")
    size, town, price = columns(app, "size", "town", "price")
    fit = sm.OLS(price, np.column_stack([size**0, size, town == 1, town == 2])).fit()
    expected = fit.predict([[1, np.mean(size), *level] for level in ((0, 0), (1, 0), (0, 1))])
    marks = app.marks("effect")
    assert marks["curve"].starts[:, 1] == pytest.approx(expected)
    assert marks["levels"].texts == ["east", "north", "west"]


def test_the_effect_of_a_redundant_column_is_marked_as_arbitrary(app):
    a, b, c, y = np.random.default_rng(0).normal(size=(4, 30))
    app.load({"a": a, "b": b, "total": a + b, "c": c, "y": y}, features=("a", "b", "total", "c"))
    open_page(app, "Features")
    assert "cannot decide" in app.marks("effect")["held"].text
    app.choose("effect_column", "c")
    assert app.marks("effect")["held"].text == "Dots and curve: as if the rest were typical"
    assert app.find("effect_plot").titles[1] == "adjusted y"
