"""What the tests of the Model tab share."""

from dataclasses import replace

import numpy as np
import statsmodels.api as sm
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from mvlr_gui.study.data.table import Column, Table
from mvlr_gui.study.project.examples import example_project

_PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--", ",")


def open_page(app, title):
    for name, text in (("tabs", "Model"), ("model_pages", title)):
        bar = app.find(name)
        place = [bar.tabText(index) for index in range(bar.count())].index(text)
        QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(place).center())
        app.settle()


def number(text):
    return np.nan if text == "–" else float(text.translate(_PLAIN).replace("×10", "e"))


def cells(app, name):
    model = app.find(name).model()
    return [[model.index(i, j).data() for j in range(model.columnCount())] for i in range(model.rowCount())]


def texts(app, name):
    return "\n".join(each.text() for each in app.find(name).findChildren(QLabel) if each.isVisible())


def columns(app, *names):
    return [app.document.table.column(name).values for name in names]


def ols(app, *features):
    *X, y = columns(app, *features, app.document.settings.target)
    return sm.OLS(y, sm.add_constant(np.column_stack(X))).fit()


def with_town(example):
    """An example with a category, in whose last level the price is 50 higher."""
    project = example_project(example)
    *others, price = project.table.columns
    town = Column("town", "category", np.arange(len(price.values)) % 3.0, ("east", "north", "west"))
    price = replace(price, values=price.values + 50 * (town.values == 2))
    return replace(project, table=Table((*others, town, price)))
