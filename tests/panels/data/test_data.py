from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from mvlr_gui.study.data.table import Column, Table
from mvlr_gui.study.project.project import Project
from mvlr_gui.study.project.report import Illustration, Listing
from mvlr_gui.study.project.settings import Settings
from tests.support.reference import table_of

RANDOM = np.random.default_rng(1)
BMI, AGE = RANDOM.uniform(18, 45, 60).round(1), RANDOM.integers(18, 65, 60).astype(float)
SMOKER, DAY = (np.arange(60) % 3 == 0).astype(float), 19_000 + 20.0 * np.arange(60)
COST = 50 * AGE + 900 * SMOKER * BMI + RANDOM.normal(0, 300, 60)
PAGES = ("matrix", "correlations", "histograms", "pair", "ranking")


@pytest.fixture
def app(app):
    bmi, age, cost = table_of(bmi=BMI, age=AGE, cost=COST).columns
    columns = bmi, age, Column("smoker", "category", SMOKER, ("no", "yes")), Column("day", "date", DAY), cost
    app.load(Project("costs", Table(columns), Settings("cost", ())))  # With no feature, there is no model.
    app.press("Ctrl+1")
    return app


def go(app, page):
    bar = app.find("data_pages")
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(PAGES.index(page)).center())
    app.settle()


def pick(app, name, text):
    menu = app.find(name).menu()

    def choose():
        menu.setActiveAction(next(action for action in menu.actions() if action.text() == text))
        QTest.keyClick(menu, Qt.Key.Key_Return)

    QTimer.singleShot(0, choose)
    app.click(name)


def test_a_dot_of_the_matrix_reads_as_its_row_and_lies_under_the_right_ticks(app):
    assert not app.results
    assert app.marks("matrix")["names"].texts == ["bmi", "age", "smoker", "day", "cost"]
    points = app.marks("matrix")["rows"].points
    cell = points[(np.floor(points) == (0, 0)).all(axis=1)]
    ticks = [(place, float(text)) for place, text in app.plot("matrix").rulers[0].ticks if place < 1]
    assert np.polyval(np.polyfit(*np.transpose(ticks), 1), cell[:, 0]) == pytest.approx(BMI)
    app.hover("matrix", cell[top := COST.argmax()])
    assert app.marks("matrix")["readout"].lines == [
        f"row {top + 1}",
        f"bmi: {BMI[top]:g}",
        f"cost: {COST[top]:,.0f}",
    ]
    pick(app, "matrix_columns", "day")
    assert app.marks("matrix")["names"].texts == ["bmi", "age", "smoker", "cost"]


def test_a_correlation_leads_to_its_pair(app):
    go(app, "correlations")
    shown = [float(text.replace("−", "-")) for text in app.marks("correlations")["numbers"].texts]
    assert shown == pytest.approx(np.corrcoef([BMI, AGE, DAY, COST]).ravel(), abs=0.005)
    app.drag("correlations", (0, 0))
    assert app.marks("pair")["rows"].points == pytest.approx(np.column_stack([BMI, COST]))


def test_levels_and_dates_are_named_on_their_axes(app):
    go(app, "pair")
    assert [text for _, text in app.plot("pair").rulers[0].ticks] == ["no", "yes"]
    assert app.marks("pair")["means"].starts[:, 1] == pytest.approx(
        [COST[k == SMOKER].mean() for k in (0, 1)]
    )
    app.choose("pair_x", "day")
    assert len(ticks := app.plot("pair").rulers[0].ticks) > 2
    assert [day for day, _ in ticks] == [np.datetime64(text, "D").astype(int) for _, text in ticks]
    app.click("pair_swap")
    assert app.plot("pair").titles == ("cost", "day")


def test_a_box_and_a_bar_select_rows_for_every_plot(app):
    app.document.show(data_page="pair", pair=("bmi", "cost"))
    app.settle()
    app.drag("pair", (30.05, 12_000), (40, 20_000), (46, COST.max() + 500))
    boxed = np.flatnonzero((BMI > 30.05) & (SMOKER == 1))
    assert app.lab.selection.rows.tolist() == boxed.tolist()
    go(app, "matrix")
    assert len(app.marks("matrix")["selected"].points) == 20 * len(boxed)
    go(app, "histograms")
    no, yes = app.marks("histograms")["bars of smoker"].corners
    assert (yes[3] - yes[1]) / (no[3] - no[1]) == pytest.approx(20 / 40)
    app.drag("histograms", (yes[:2] + yes[2:]) / 2)
    assert app.lab.selection.rows.tolist() == np.flatnonzero(SMOKER).tolist()


def test_the_ranking_ticks_features_and_one_colouring_serves_all_plots(app):
    go(app, "ranking")
    grid = app.find("ranking_list")
    assert grid.texts(0)[1] == "smoker"
    app.click_cell(grid, 0)
    app.press("Down", on=grid)
    assert app.plot("pair").titles == (second := grid.texts(1)[1], "cost")
    app.press("Space", on=grid)
    assert app.results.settings.features == (second, "smoker")
    pick(app, "pair_colour", "By smoker")
    for name, view in (("pair", {}), ("fit", {"tab": "descent"}), ("residuals", {"tab": "model"})):
        app.document.show(model_page="residuals", **view)
        app.settle()
        dots, plot = app.marks(name)["rows"], app.plot(name)
        assert dots.groups.tolist() == SMOKER.tolist()
        assert [text for _, text in plot.key.entries[:3]] == ["smoker:", "no", "yes"]
    app.document.show(tab="data")
    app.settle()
    plot, points = app.plot("pair"), app.marks("pair")["rows"].points
    for row, (colour, _) in zip((COST.argmin(), COST.argmax()), plot.key.entries[1:3], strict=True):
        x, y = plot.frame.pixels(points[row]) + plot.box.pos().toTuple()
        assert plot.grab().toImage().pixelColor(int(x), int(y)).hue() == pytest.approx(
            QColor(colour).hue(), abs=8
        )


def test_every_page_goes_into_the_report(app):
    for page in PAGES:
        go(app, page)
        app.press("R")
    items = app.document.project.report.items
    assert [sum(isinstance(part, Illustration) for part in item.parts) for item in items] == [1] * 5
    assert isinstance(items[-1].parts[0], Listing)


@pytest.mark.parametrize(
    "table",
    [
        Table(()),
        table_of(y=[1.0]),
        table_of(a=[np.nan] * 3, b=[2, 2, 2], c=[1e200, -1e200, 0], y=[1, np.nan, 3]),
        replace(table_of(a=[1, 2], y=[3, 4]), switched_off=np.arange(2)),
        Table((Column("t", "text", np.arange(2.0), ("p", "q")),)),
        Table((Column("c", "category", np.full(2, np.nan)), Column("y", "date", np.full(2, 9.0)))),
    ],
)
def test_awkward_tables_draw_or_say_why_not(app, table):
    app.load(Project("awkward", table, Settings("y", ())))
    for page in PAGES:
        app.document.show(tab="data", data_page=page, colour_by="c")
        app.settle()
        marks = app.marks("pair" if page == "ranking" else page)
        assert marks["message"].text if "message" in marks else marks
    assert not app.banner()
