import csv

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from engine import holdout_mask
from engine.progress import no_progress
from mvlr_gui.files.exports.tables import write_predictions
from tests.support.folds import fold_rows
from tests.support.model_pages import cells, number, ols, open_page, texts

RANDOM = np.random.default_rng(5)
A, B, C = RANDOM.uniform(1, 10, (3, 120))
NOISE = RANDOM.normal(size=120)


def load(app, y, page, **changes):
    app.load({"a": A, "b": B, "c": C, "y": y}, **changes)
    open_page(app, page)


def cure(app, words):
    line = next(line for line in app.find("verdicts").notices.lines if words in line.words.text())
    app.click(line.buttons[0])
    assert words not in texts(app, "verdicts")


def test_each_verdict_offers_a_cure_that_works(app):
    load(app, A + B + NOISE, "Residuals")
    assert "▲" not in texts(app, "verdicts")

    load(app, A + 0.3 * B**2 + NOISE, "Residuals")
    trend = app.marks("residuals")["trend"].points[:, 1]
    assert min(trend[0], trend[-1]) > 1 > -1 > trend.min()
    cure(app, "curve along b")
    assert app.document.settings.features == ("a", "b", "c", "b^2")

    load(app, A * C + NOISE, "Residuals")
    cure(app, "a depends on c")
    assert app.document.settings.features == ("a", "b", "c", "a*c")

    load(app, np.exp(A / 4 + NOISE / 2), "Residuals")
    cure(app, "spread grows")
    assert app.document.settings.target == "log(y)"

    app.load({"a": [*A, 30], "y": [*(A + NOISE), 0]})
    open_page(app, "Residuals")
    cure(app, "Row 121 sways")
    assert app.document.table.switched_off.tolist() == [120]


def test_influence_is_sorted_in_the_table_and_exported(app, tmp_path):
    load(app, np.where(np.arange(120) == 0, np.nan, A + NOISE), "Residuals", features=("a",))
    found = sm.OLS((A + NOISE)[1:], sm.add_constant(A[1:])).fit().get_influence()
    expected = np.column_stack(
        [found.hat_matrix_diag, found.resid_studentized_internal, found.cooks_distance[0]]
    )
    table = app.window.table
    assert [table.cells.text(0, place) for place in (6, 7, 8)] == ["", "", ""]
    header = table.view.columns
    for _ in range(2):
        place = QPoint(header.sectionViewportPosition(8) + 20, 8)
        QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=place)
        app.settle()
    worst = expected[:, 2].argmax()
    assert table.cells.line(0).row == worst + 1
    assert [number(table.cells.text(0, place)) for place in (6, 7, 8)] == pytest.approx(expected[worst], 0.01)
    open_page(app, "Coefficients")
    assert table.cells.columnCount() == 6

    write_predictions(path := tmp_path / "rows.csv", app.results, no_progress)
    _, lacking, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert lacking[-3:] == ["", "", ""]
    assert np.array([row[-3:] for row in rows], float) == pytest.approx(expected)


def test_features_are_tested_and_a_model_is_taken_from_the_path(app):
    load(app, 3 * B + A + NOISE, "Selection")
    shown = [number(row[2]) for row in cells(app, "feature_test_grid")]
    assert shown == pytest.approx(ols(app, "a", "b", "c").tvalues[1:] ** 2, 1e-3)
    assert "“c”" in app.find("feature_test_summary").text()
    assert [row[1].strip() for row in cells(app, "forward_grid")[1:]] == ["+ b", "+ a ★", "+ c"]
    app.click("use_selected")
    assert app.document.settings.features == ("b", "a")
    assert not app.find("use_selected").isEnabled()
    app.drag("forward", (1, app.marks("forward")["validation"].points[1, 1]))
    app.click("use_selected")
    assert app.document.settings.features == ("b",)


def test_pins_stand_side_by_side(app):
    load(app, A + B + NOISE, "Models", features=("a",))
    app.press("P")
    app.toggle_feature("b")
    smaller, larger = ols(app, "a"), ols(app, "a", "b")
    rows = {row[0].strip(): row[1:] for row in cells(app, "models_grid")}
    assert [number(text.strip("★ ")) for text in rows["AIC"]] == pytest.approx(
        [smaller.aic + 2, larger.aic + 2], 1e-4
    )
    assert rows["BIC"][1].startswith("★")
    assert rows["b"][0] == "" and number(rows["b"][1]) == pytest.approx(larger.params[2], 1e-3)
    assert f"F(1, 117) = {larger.compare_f_test(smaller)[0]:.1f}" in texts(app, "models")
    app.click_cell("models_grid", 0, 1)
    app.click("restore_model")
    assert app.document.settings.features == ("a",)
    app.click_cell("models_grid", 0, 1)
    app.click("unpin_model")
    assert not app.document.project.pins


def test_descent_and_the_exact_solution_both_predict(app):
    load(app, 5 + A + NOISE, "Predict", features=("a",), scaling="none", alpha=0.01, steps=100)
    X, y, theta = sm.add_constant(A), 5 + A + NOISE, np.zeros(2)
    for _ in range(100):
        theta -= 0.01 * X.T @ (X @ theta - y) / 120
    answers = []
    for source, weights in (("Exact solution", ols(app, "a").params), ("Descent", theta)):
        app.choose("predict_from", source)
        answers.append(app.find("answer").text().removeprefix("y = "))
        assert number(answers[-1]) == pytest.approx(weights @ [1, A.mean()], 1e-3)
    assert "Exact solution: {}. Descent, after 100 steps: {}.".format(*answers) in texts(app, "result")
    app.type("alpha", "5")
    assert "Descent diverged" in texts(app, "result")
    assert app.find("predict_from").currentText() == "Exact solution"


def test_held_out_residuals_and_the_line_of_high_leverage(app):
    y, X, held = A + NOISE, sm.add_constant(A), holdout_mask(120, 0.25)
    load(app, y, "Residuals", features=("a",), holdout=0.25)
    fit = sm.OLS(y[~held], X[~held]).fit()
    unseen = fit.predict(X[held])
    assert app.marks("residuals")["held out"].points == pytest.approx(np.c_[unseen, y[held] - unseen])
    assert app.marks("influence")["high"].value == pytest.approx(
        2 * fit.get_influence().hat_matrix_diag.mean()
    )


def test_bars_and_bands_reach_one_standard_error(app):
    y, X = A + NOISE, sm.add_constant(A)
    scores = [
        np.mean((sm.OLS(np.delete(y, rows), np.delete(X, rows, 0)).fit().predict(X[rows]) - y[rows]) ** 2)
        for rows in fold_rows(120, 10)
    ]
    rmse = np.sqrt(np.mean(scores))
    error = np.std(scores, ddof=1) / np.sqrt(10) / (2 * rmse)
    load(app, y, "Selection", features=("a",))
    bars = app.marks("forward")["std errors"]
    assert [bars.starts[1, 1], bars.ends[1, 1]] == pytest.approx([rmse - error, rmse + error])
    open_page(app, "Validation")
    marks = app.marks("degree_curve")
    best, band = marks["validation"].points[:, 1].argmin(), marks["within one"].shapes[0][:, 1]
    assert [band.min(), band.max()] == pytest.approx(
        [marks["validation"].points[best, 1], marks["std errors"].ends[best, 1]]
    )
