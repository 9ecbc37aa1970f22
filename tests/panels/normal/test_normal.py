import numpy as np
import pytest
from PySide6.QtCore import Qt

from mvlr_gui.study.text.numbers import parse_number

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


@pytest.fixture
def tab(app):
    app.window.resize(1600, 800)
    app.trigger("tab_normal")
    return app


def number(text):
    return parse_number(text.replace(",", ""))


def load(app, data, **changes):
    app.load(data, **changes)
    app.trigger("tab_normal")


def shown(app, name):
    model = app.find(f"matrix_{name}").model()
    rows, columns = range(model.rowCount()), range(model.columnCount())
    return np.array([[number(model.index(i, j).data()) for j in columns] for i in rows])


def labels(app, name, orientation):
    model = app.find(f"matrix_{name}").model()
    count = model.columnCount() if orientation == ACROSS else model.rowCount()
    return [model.headerData(place, orientation) for place in range(count)]


def notes(app):
    return " ".join(line.words.text() for line in app.find("rank").notices.lines if line.isVisible())


def compared(app):
    grid = app.find("side_by_side_table")
    return {grid.texts(row)[0]: grid.texts(row)[1:] for row in range(grid.model().rowCount())}


def columns(app, *names):
    return np.column_stack([app.document.table.column(name).values for name in names])


@pytest.mark.parametrize("units", ["Original units", "Scaled units"])
@pytest.mark.parametrize("ridge", [0.0, 7.0])
def test_the_matrices_are_numpys_and_the_equation_holds_as_shown(tab, units, ridge):
    load(tab, "houses", degree=2, ridge=ridge)
    tab.choose("matrix_units", units)
    size, baths, y = columns(tab, "size", "bathrooms", "price").T
    terms = np.column_stack([size, size**2, baths, baths**2])
    scaled = units == "Scaled units"
    X = np.column_stack([np.ones(60), (terms - terms.mean(0)) / terms.std(0) if scaled else terms])
    gram = X.T @ X + ridge * np.diag([0, *(np.ones(4) if scaled else terms.var(0))])
    expected = {"x": X, "y": y, "xtx": gram, "xty": X.T @ y, "theta": np.linalg.solve(gram, X.T @ y)}
    for name, values in expected.items():
        np.testing.assert_allclose(shown(tab, name).squeeze(), values, rtol=1e-4, atol=1e-9)
    assert labels(tab, "xtx", DOWN) == ["x₀", "x₁ size", "x₂ size²", "x₃ bathrooms", "x₄ bathrooms²"]
    assert tab.find("matrix_caption").text().startswith(units)
    assert ("λ = 7" in tab.find("matrix_caption").text()) == bool(ridge)


def test_condition_numbers_and_the_two_solvers(tab):
    raw = columns(tab, "size", "bathrooms")
    for text, terms in (("original", raw), ("scaled", (raw - raw.mean(0)) / raw.std(0))):
        X = np.column_stack([np.ones(60), terms])
        said = notes(tab).partition(f" in {text} units")[0].split()[-1]
        assert number(said) == pytest.approx(np.linalg.cond(X.T @ X), rel=0.01)
    assert "Rank 3 of 3" in notes(tab)
    rows, squares = compared(tab), np.linalg.lstsq(X, columns(tab, "price"))[1][0]
    assert [number(text) for text in rows["J reached"]] == pytest.approx([squares / 120] * 2, rel=1e-5)
    assert rows["Scaling"] == ["needed", "not needed"]
    assert all(text.endswith("s") and text[0].isdigit() for text in rows["Time to solve"])
    tab.type("alpha", "5")
    assert compared(tab)["α"][0] == "5"
    assert "diverged" in compared(tab)["Steps"][0]


def test_a_singular_case_is_explained_and_marked(tab):
    load(tab, "houses", features=("size", "bathrooms", "2*size"))
    assert "Rank 3 of 4" in notes(tab)
    assert "2*size = 2·size" in notes(tab)
    assert "smallest scaled parameters" in notes(tab)
    assert "Converged" in notes(tab)
    model = tab.find("matrix_x").model()
    tinted = [model.index(0, j).data(Qt.ItemDataRole.BackgroundRole) is not None for j in range(4)]
    assert tinted == [False, True, False, True]
    tab.document.set("Ridge", ridge=1.0)
    tab.settle()
    assert "Rank 3 of 4" in notes(tab)
    assert "Ridge adds" in notes(tab)


def test_a_constant_column_keeps_its_values_and_rows_keep_their_numbers(tab):
    data = {"c": [5, 5, 5, 5], "x": [1, np.nan, 2, 4], "y": [1, 2, 3, 5]}
    load(tab, data, target="y", features=("c", "x"))
    X = np.array([[1, 5, 1], [1, 5, 2], [1, 5, 4]])
    np.testing.assert_allclose(shown(tab, "xtx"), X.T @ X)
    assert labels(tab, "x", DOWN) == ["1", "3", "4"]
    assert "Constant" in notes(tab)


def test_notation_no_intercept_and_no_results(tab):
    tab.trigger("notation_wb")
    assert labels(tab, "theta", DOWN) == ["b", "w₁", "w₂"]
    load(tab, "houses", intercept=False)
    assert labels(tab, "x", ACROSS) == ["x₁ size", "x₂ bathrooms"]
    X = columns(tab, "size", "bathrooms")
    np.testing.assert_allclose(shown(tab, "xtx"), X.T @ X, rtol=1e-4)
    load(tab, "houses", features=())
    assert not shown(tab, "x").size
    assert not notes(tab)


def test_more_terms_than_rows(tab):
    values = np.random.default_rng(0).normal(size=(701, 20))
    data = {f"c{j}": column for j, column in enumerate(values)}
    load(tab, data, target="c0", features=tuple(data)[1:])
    assert "20 rows cannot pin down 701 parameters" in notes(tab)
    corner = tab.find("matrix_xtx").model().index(700, 699).data()
    assert number(corner) == pytest.approx(values[700] @ values[699], rel=1e-4)


def test_rows_stay_level_when_scrolled_to_the_end(tab):
    values = np.random.default_rng(0).normal(size=(21, 300))
    data = {f"c{j}": column for j, column in enumerate(values)}
    load(tab, data, target="c0", features=tuple(data)[1:])
    design, target = tab.find("matrix_x"), tab.find("matrix_y")
    tab.press("Ctrl+End", on=design)
    assert design.rowViewportPosition(299) == target.rowViewportPosition(299)
    assert design.rowViewportPosition(299) + design.rowHeight(299) <= design.viewport().height()


def test_in_a_narrow_window_the_matrices_take_turns(tab):
    tab.window.resize(900, 700)
    tab.settle()
    assert tab.is_shown("matrix_xtx") and not tab.is_shown("matrix_x")
    tab.choose("matrix_part", "X and y")
    assert tab.is_shown("matrix_x") and not tab.is_shown("matrix_xtx")
