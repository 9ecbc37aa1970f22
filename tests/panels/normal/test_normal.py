import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from mvlr_gui.study.text.numbers import parse_number
from tests.support.plot_reading import key_text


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


def go_to(app, stage):
    bar = app.find("normal_stages")
    place = [bar.tabText(place) for place in range(bar.count())].index(stage)
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(place).center())
    app.settle()


def blocks(app):
    board = app.find("matrix_board")
    board.grab()
    return {part.matrix.title: part for part in board.parts if not isinstance(part, str)}


def written(app):
    return {
        title: np.array([[number(text) for text in row] for row in block.cells]).squeeze()
        for title, block in blocks(app).items()
    }


def tabled(app):
    grid = app.find("matrix_table")
    return np.array([[number(text) for text in grid.texts(row)] for row in range(grid.model().rowCount())])


def assert_close(shown, expected):
    np.testing.assert_allclose(shown, expected, rtol=6e-4, atol=1e-15)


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
    title, theta = "XᵀX + λD" if ridge else "XᵀX", np.linalg.solve(gram, X.T @ y)
    shown = written(tab)
    np.testing.assert_allclose(shown[title], gram, rtol=6e-4, atol=1e-9)
    assert_close(shown["Xᵀy"], X.T @ y)
    assert_close(shown["θ"], theta)
    assert blocks(tab)[title].headings == ["x₀", "x₁ size", "x₂ size²", "x₃ bathrooms", "x₄ bathrooms²"]
    for stage in ("Inverse", "θ"):
        go_to(tab, stage)
        assert_close(written(tab)[f"({title})⁻¹"], np.linalg.inv(gram))
    assert_close(written(tab)["θ"], theta)
    go_to(tab, "X and y")
    assert tab.lab.view.normal_stage == "data"
    first, *_, gap, last = blocks(tab)["X"].cells
    assert_close([list(map(number, row)) for row in (first, last)], X[[0, -1]])
    assert set(gap) == {"⋮"}
    tab.click("matrix_as_table")
    np.testing.assert_allclose(tabled(tab), np.column_stack([y, X]), rtol=1e-5)
    assert units in tab.find("matrix_caption").text()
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
    assert list(map(blocks(tab)["XᵀX"].matrix.columns.is_flagged, range(4))) == [False, True, False, True]
    go_to(tab, "No inverse")
    assert list(written(tab)) == ["XᵀX", "v", "0"]
    assert written(tab)["v"].tolist() == [0, -2, 0, 1]
    go_to(tab, "θ")
    assert list(written(tab)) == ["XᵀX", "θ", "Xᵀy"]
    tab.document.set("Ridge", ridge=1.0)
    tab.settle()
    assert "Rank 3 of 4" in notes(tab)
    assert "Ridge adds" in notes(tab)
    assert "(XᵀX + λD)⁻¹" in written(tab)


def test_a_constant_column_keeps_its_values_and_rows_keep_their_numbers(tab):
    data = {"c": [5, 5, 5, 5], "x": [1, np.nan, 2, 4], "y": [1, 2, 3, 5]}
    load(tab, data, target="y", features=("c", "x"))
    X = np.array([[1, 5, 1], [1, 5, 2], [1, 5, 4]])
    assert_close(written(tab)["XᵀX"], X.T @ X)
    go_to(tab, "No inverse")
    assert written(tab)["v"].tolist() == [-5, 1, 0]
    go_to(tab, "X and y")
    assert tab.find("matrix_board").row_labels == ["1", "3", "4"]
    assert "Constant" in notes(tab)


def test_notation_no_intercept_and_no_results(tab):
    tab.trigger("notation_wb")
    go_to(tab, "w, b")
    assert tab.find("matrix_board").row_labels == ["b (intercept)", "w₁ (size)", "w₂ (bathrooms)"]
    load(tab, "houses", intercept=False)
    go_to(tab, "XᵀX")
    assert blocks(tab)["XᵀX"].headings == ["x₁ size", "x₂ bathrooms"]
    X = columns(tab, "size", "bathrooms")
    assert_close(written(tab)["XᵀX"], X.T @ X)
    load(tab, "houses", features=())
    assert not tab.is_shown("matrix_board")
    assert not notes(tab)


def test_more_terms_than_rows_scroll_in_a_table(tab):
    values = np.random.default_rng(0).normal(size=(701, 20))
    data = {f"c{j}": column for j, column in enumerate(values)}
    load(tab, data, target="c0", features=tuple(data)[1:])
    assert "20 rows cannot pin down 701 parameters" in notes(tab)
    model = tab.find("matrix_table").model()
    assert model.headerData(701, Qt.Orientation.Horizontal) == "x₆₉₉ c699"
    assert model.headerData(700, Qt.Orientation.Vertical) == "x₇₀₀ c700"
    assert number(model.index(700, 701).data()) == pytest.approx(values[700] @ values[699], rel=1e-5)
    go_to(tab, "No inverse")
    v = np.array([number(model.index(row, 0).data()) for row in range(701)])
    assert v.any()
    assert np.abs(v[0] + v[1:] @ values[1:]).max() < 1e-4 * np.abs(v).max()


@pytest.mark.parametrize("size", [(1000, 700), (1600, 800)])
def test_small_matrices_fill_their_panel(tab, size):
    tab.window.resize(*size)
    tab.settle()
    image, ink = tab.find("matrix_board").grab().toImage(), QColor(tab.lab.look.text).rgb()
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    shares = [
        np.ptp(places) / room for places, room in zip(np.nonzero(pixels == ink), pixels.shape, strict=True)
    ]
    assert 0.75 < max(shares) < 1


@pytest.mark.parametrize("ridge", [0.0, 30.0])
def test_the_residual_is_drawn_upright_with_true_lengths_and_angles(tab, ridge):
    load(tab, "houses", ridge=ridge)
    go_to(tab, "Right angles")
    X, y = np.column_stack([np.ones(60), columns(tab, "size", "bathrooms")]), columns(tab, "price")[:, 0]
    fitted, length = X @ np.linalg.lstsq(X, y)[0], np.linalg.norm
    for place, column in enumerate(X.T):
        tab.click_cell("projection_table", place)
        _, said, to_y, to_residual = tab.find("projection_table").texts(place)
        assert number(said) == pytest.approx(length(column), rel=1e-3)
        assert to_y == f"{np.degrees(np.arccos(column @ y / length(column) / length(y))):.1f}°"
        assert to_residual == "90.0°"
        along, across = tab.marks("projection")["column"].points[1] / (1, -np.sin(np.radians(30)))
        assert along / np.hypot(along, across) == pytest.approx(
            column @ fitted / length(column) / length(fitted)
        )
    marks, frame = tab.marks("projection"), tab.plot("projection").frame
    stretch = number(key_text(tab.plot("projection")).split()[2])
    top = np.array([length(fitted), stretch * length(y - fitted) * np.cos(np.radians(30))]) / length(y)
    assert marks["target"].tip(frame) == pytest.approx(top)
    assert marks["residual"].tip(frame) == pytest.approx(top)
    assert marks["residual"].start == pytest.approx([top[0], 0])
    assert frame.scale[0] == pytest.approx(-frame.scale[1])
    assert ("without ridge" in tab.find("matrix_caption").text()) == bool(ridge)


@pytest.mark.parametrize("y", [[3, 5, 9], [0, 0, 0]])
def test_an_exact_fit_has_no_angle_to_its_residual(tab, y):
    load(tab, {"x": [1, 2, 4], "y": y}, target="y", features=("x",))
    go_to(tab, "Right angles")
    tab.marks("projection")
    assert tab.find("projection_table").texts(1)[3] == "–"
    assert "no residual" in tab.find("matrix_caption").text()
