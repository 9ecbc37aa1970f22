"""The Model tab's coefficients, validation and residuals, against statsmodels and plain NumPy."""

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from statsmodels.stats.outliers_influence import variance_inflation_factor

from tests.support.model_pages import cells, columns, number, ols, open_page, texts, with_town
from tests.support.plot_reading import key_text

PAGES = ("Coefficients", "Features", "Validation", "Residuals", "Predict")
SHOWN = 6e-4  # Four significant digits.


def figures(app):
    [row] = cells(app, "figure_grid")
    return dict(zip(app.find("figure_grid").cells.headers, map(number, row), strict=True))


def test_coefficients_and_figures_agree_with_statsmodels(app):
    app.load("cars")
    open_page(app, "Coefficients")
    fit = ols(app, "age", "mileage", "horsepower", "brand score")
    vif = [np.nan, *(variance_inflation_factor(fit.model.exog, j) for j in range(1, 5))]
    shown = np.array([[number(text) for text in row[1:]] for row in cells(app, "coefficient_grid")])
    expected = np.column_stack([fit.params, fit.bse, fit.tvalues, fit.pvalues, fit.conf_int(), vif])
    np.testing.assert_allclose(np.delete(shown, 3, 1), np.delete(expected, 3, 1), rtol=SHOWN)
    np.testing.assert_allclose(shown[:, 3], fit.pvalues, rtol=10 * SHOWN)
    found = figures(app)
    assert found.pop("p of F") == pytest.approx(fit.f_pvalue, rel=10 * SHOWN, abs=0)
    errors = {"RMSE": np.sqrt(fit.ssr / 80), "MAE": abs(fit.resid).mean()}
    errors["Residual std. error"] = np.sqrt(fit.scale)
    assert found == pytest.approx(
        {"Rows fitted": 80, "R²": fit.rsquared, "Adjusted R²": fit.rsquared_adj, "F": fit.fvalue, **errors},
        rel=SHOWN,
    )
    sentence = f"One more unit of age lowers the predicted price by {-fit.params[1]:,.0f}, with the rest held"
    assert sentence in app.find("meaning").text()


def test_what_does_not_hold_is_left_out_with_the_reason(app):
    open_page(app, "Coefficients")
    app.click("more")
    app.click("intercept")
    *X, y = columns(app, "size", "bathrooms", "price")
    expected = sm.OLS(y, np.column_stack(X)).fit().rsquared
    assert figures(app)["R² (uncentred)"] == pytest.approx(expected, rel=SHOWN)
    app.type("ridge", "5")
    assert app.find("coefficient_grid").cells.headers == ["Term", "Weight"]
    assert "left out: ridge pulls" in texts(app, "coefficients")
    assert not {"F", "Adjusted R²"} & set(figures(app))

    app.load("houses", features=("size", "2*size", "age"))
    open_page(app, "Coefficients")
    errors = [number(row[2]) for row in cells(app, "coefficient_grid")]
    expected = ols(app, "size", "age").bse
    assert errors == pytest.approx([expected[0], np.nan, np.nan, expected[2]], rel=SHOWN, nan_ok=True)
    assert "Tests are left out for “size” and “2*size”" in texts(app, "coefficients")


def test_with_many_terms_the_picked_row_is_explained(app):
    app.load(with_town("houses"), features=("size", "age", "town"), degree=2)
    open_page(app, "Coefficients")
    assert "On average over the rows, one more unit of size raises" in app.find("meaning").text()
    app.click_cell("coefficient_grid", 6)
    size, age, town, price = columns(app, "size", "age", "town", "price")
    X = np.column_stack([size**0, size, size**2, age, age**2, town == 1, town == 2])
    west = np.linalg.lstsq(X, price)[0][-1]
    assert f"“west”, the predicted price is {west:.4g} higher than where it is “east”" in texts(app, "model")


def polynomial_error(x, y, degree, folds):
    misses = []
    for fold in folds:
        fitted = np.polynomial.Polynomial.fit(np.delete(x, fold), np.delete(y, fold), degree)
        misses += list(fitted(x[fold]) - y[fold])
    return np.sqrt(np.mean(np.square(misses)))


def shuffled(count, seed=0):
    return np.random.default_rng(seed).permutation(count)


def test_opening_validation_plots_error_against_degree_and_offers_the_simplest_good_one(app):
    app.load("curve")
    open_page(app, "Validation")
    x, y = columns(app, "size", "price")
    validation = [polynomial_error(x, y, d, np.array_split(shuffled(30), 10)) for d in range(1, 11)]
    training = [np.std(np.polynomial.Polynomial.fit(x, y, d)(x) - y) for d in range(1, 11)]
    marks = app.marks("degree_curve")
    np.testing.assert_allclose(marks["validation"].points, np.c_[1:11, validation], rtol=1e-7)
    np.testing.assert_allclose(marks["training"].points[:, 1], training, rtol=1e-7)
    best = np.argmin(validation)
    scores = [polynomial_error(x, y, best + 1, [fold]) ** 2 for fold in np.array_split(shuffled(30), 10)]
    bound = validation[best] + np.std(scores, ddof=1) / np.sqrt(10) / (2 * validation[best])
    assert marks["std errors"].ends[best, 1] == pytest.approx(bound)
    app.click("use_best_degree")
    assert app.document.settings.degree == 1 + np.argmax(validation <= bound) > 1
    assert not app.find("use_best_degree").isEnabled()

    app.type("folds", "4")
    app.type("split_seed", "3")
    expected = polynomial_error(x, y, app.document.settings.degree, np.array_split(shuffled(30, 3), 4))
    assert app.marks("degree_curve")["validation"].points[app.document.settings.degree - 1, 1] == (
        pytest.approx(expected)
    )
    open_page(app, "Coefficients")
    assert figures(app)["4-fold RMSE"] == pytest.approx(expected, rel=SHOWN)


def test_a_hold_out_judges_in_the_place_of_folds(app):
    app.load("curve")
    open_page(app, "Validation")
    app.type("holdout", "20")
    x, y = columns(app, "size", "price")
    expected = [polynomial_error(x, y, d, [shuffled(30)[:6]]) for d in range(1, 11)]
    np.testing.assert_allclose(app.marks("degree_curve")["validation"].points[:, 1], expected, rtol=1e-6)
    assert app.find("validation_method").text() == "Fitted to 24 rows, and judged on the 6 held out."
    open_page(app, "Coefficients")
    assert figures(app)["Hold-out RMSE"] == pytest.approx(expected[0], rel=SHOWN)
    open_page(app, "Residuals")
    assert np.sqrt(np.mean(app.marks("residuals")["held out"].points[:, 1] ** 2)) == pytest.approx(
        expected[0]
    )


def test_error_and_weights_against_lambda_learn_nothing_from_held_out_rows(app):
    random = np.random.default_rng(1)
    X = random.normal(size=(20, 10)) * np.arange(1, 11)
    y = X[:, 0] + random.normal(size=20)
    app.load({**{f"x{j}": X[:, j] for j in range(10)}, "y": y})
    open_page(app, "Validation")

    def ridge(rows, penalty):
        Z = (X - X[rows].mean(axis=0)) / X[rows].std(axis=0)
        weights = np.linalg.solve(Z[rows].T @ Z[rows] + penalty * np.eye(10), Z[rows].T @ y[rows])
        return weights, y[rows].mean() + Z @ weights - y

    def error(penalty):
        folds = np.array_split(shuffled(20), 10)
        return np.sqrt(np.mean([ridge(np.delete(range(20), f), penalty)[1][f] ** 2 for f in folds]))

    powers, errors = app.marks("ridge_curve")["validation"].points.T
    np.testing.assert_allclose(errors, [error(10**power) for power in powers])
    path = app.marks("ridge_weights")["weight x0"].points[:, 1]
    np.testing.assert_allclose(path, [ridge(np.arange(20), 10**power)[0][0] for power in powers])
    bound = app.marks("ridge_curve")["std errors"].ends[errors.argmin(), 1]
    app.click("use_best_ridge")
    assert app.document.settings.ridge == pytest.approx(10 ** powers[errors <= bound].max())


def test_the_degree_curve_says_why_it_stops_and_too_many_folds_are_named(app):
    app.load("cars", interactions=True)
    open_page(app, "Validation")
    assert app.marks("degree_curve")["training"].points[-1, 0] == 4  # Degree 5 has 125 terms.
    assert "Degree 5 and up have more terms than rows" in app.find("degree_verdict").text()
    app.type("folds", "81")
    assert "from 2 to 80, not 81" in app.marks("degree_curve")["message"].text


def test_costly_degrees_are_not_tried_once_the_error_has_soared(app):
    X = np.random.default_rng(0).lognormal(size=(21, 300))
    app.load({**{f"x{j}": X[j] for j in range(20)}, "y": X[20]})
    open_page(app, "Validation")
    degrees, errors = app.marks("degree_curve")["validation"].points.T
    assert errors[-1] > 10 * errors.min()
    assert f"stops at {degrees[-1]:.0f}, where the error has soared" in app.find("degree_verdict").text()


def test_residual_plots_agree_with_statsmodels_and_share_the_selection(app):
    open_page(app, "Residuals")
    fit = ols(app, "size", "bathrooms")
    influence = fit.get_influence()
    studentised = influence.resid_studentized_internal
    expected = {
        "residuals": np.c_[fit.fittedvalues, fit.resid],
        "quantiles": np.c_[
            sm.ProbPlot(studentised).theoretical_quantiles[studentised.argsort().argsort()], studentised
        ],
        "influence": np.c_[influence.hat_matrix_diag, influence.cooks_distance[0]],
    }
    worst = influence.cooks_distance[0].argmax()
    app.drag("influence", expected["influence"][worst])
    assert app.lab.selection.rows.tolist() == [worst]
    for name, points in expected.items():
        np.testing.assert_allclose(app.marks(name)["rows"].points, points, rtol=1e-7)
        np.testing.assert_allclose(app.marks(name)["selected"].points, points[[worst]], rtol=1e-7)
    app.click("more")
    app.type("ridge", "1")
    assert "ridge" in app.marks("influence")["message"].text


def test_big_data_is_sampled_with_its_outliers_and_only_while_on_show(app):
    random = np.random.default_rng(0)
    x, noise = random.normal(size=(2, 30_000))
    noise[[5, 17_000, 29_000]] = 40, 50, 60
    open_page(app, "Residuals")
    open_page(app, "Coefficients")
    started = set()
    app.lab.jobs.activity.connect(lambda: started.update(job.title for job in app.lab.jobs.running))
    app.load({"x": x, "y": x + noise})
    assert "Examining the rows" not in started
    open_page(app, "Residuals")
    assert "Examining the rows" in started
    marks, residuals = app.marks("residuals"), ols(app, "x").resid
    np.testing.assert_allclose(np.sort(marks["rows"].points[:, 1])[-3:], np.sort(residuals)[-3:])
    assert key_text(app.plot("residuals")).startswith(f"{len(marks['rows'].points):,} of 30,000 rows")
    unplotted = np.flatnonzero(~np.isin(residuals.round(6), marks["rows"].points[:, 1].round(6)))[:1]
    app.lab.selection.select(unplotted)
    assert app.marks("residuals")["selected"].points[:, 1] == pytest.approx(residuals[unplotted])


def test_cancelled_work_starts_again_when_its_page_is_next_opened(app):
    open_page(app, "Coefficients")
    bar = app.find("model_pages")
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(3).center())
    app.lab.jobs.abandon()
    app.settle()
    assert "Cancelled" in app.marks("degree_curve")["message"].text
    open_page(app, "Residuals")
    open_page(app, "Validation")
    assert len(app.marks("degree_curve")["validation"].points) == 10


AWKWARD = {
    "no model": ({"x": [1, 2, 3], "y": [1, 2, 4]}, ()),
    "one row": ({"x": [1], "y": [2]}, ("x",)),
    "two rows": ({"x": [1, 2], "y": [2, 5]}, ("x",)),
    "perfect": ({"x": [1, 2, 3, 4], "y": [2, 4, 6, 8]}, ("x",)),
    "flat target": ({"x": [1, 2, 3, 4], "y": [0, 0, 0, 0]}, ("x",)),
    "constant": ({"x": [7, 7, 7, 7], "y": [1, 3, 2, 5]}, ("x",)),
    "gaps": ({"x": [1, np.nan, 3, 4, 9], "z": [0, 0, 0, 0, 1], "y": [1, 3, 2, 5, 4]}, ("x", "z")),
    "wide": ({"x": [1, 2, 4], "z": [3, 1, 2], "v": [0, 5, 1], "y": [1, 3, 2]}, ("x", "z", "v")),
    "huge": ({"x": [1e90, 2e90, 4e90, 5e90], "y": [1e-90, 3e-90, 2e-90, 7e-90]}, ("x",)),
    "pole": ({"x": [-1, -0.5, 0.5, 1, 0.25], "y": [1, 3, 2, 5, 4]}, ("1/x", "sqrt(x^2 - 0.01)")),
    "long names": ({"<b>&" * 80: [1, 2, 4, 3], "y": [1, 3, 2, 9]}, ("<b>&" * 80,)),
}


def test_every_page_copes_with_awkward_data_and_keeps_the_window_narrow(app):
    for case, (data, features) in AWKWARD.items():
        app.load(data, target="y", features=features)
        for page in PAGES:
            open_page(app, page)
            app.window.grab()
            assert app.window.width() == 1366, (page, case)
            assert "nan" not in texts(app, "model").split(), (page, case)
            assert (app.results is None) == (case == "no model")
