"""Every other feature of the window: the time to its painted result, and the longest freeze on the way."""

import tempfile
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTableView

from tests.benchmarks.common import heading, line, ms, project, timed
from tests.benchmarks.screen import Screen

SIZES = (50, 10_000, 1_000_000)
EXPORTS = {
    "Save the project": ("save_as", ".mvlr"),
    "Export a picture": ("export_image", ".png"),
    "Export the animation": ("export_animation", ".gif"),
    "Export predictions": ("export_predictions", ".csv"),
    "Export the script": ("export_script", ".py"),
    "Export the report": ("export_report", ".html"),
}


def _type_in(table, text):
    for letter in text:
        QTest.keyClicks(QApplication.focusWidget() or table, letter)
    QTest.keyClick(QApplication.focusWidget() or table, Qt.Key.Key_Return)


def _scroll(table):
    bar = table.verticalScrollBar()
    for place in np.linspace(0, bar.maximum(), 30):
        yield timed(lambda place=place: (bar.setValue(int(place)), QApplication.processEvents()))[0]


def _cases(screen, rows, folder):
    screen.load(project(rows, 10))
    yield "α sweep", screen.trigger("sweep_alpha")
    yield "Scaling race", screen.trigger("compare_scalings")
    for page in ("coefficients", "features", "validation", "residuals", "predict"):
        yield f"Model: {page}", screen.show(tab="model", model_page=page)
    yield "Normal equation tab", screen.show(tab="normal")
    screen.show(tab="descent")
    yield "Dark theme", screen.trigger("dark_theme")
    screen.trigger("dark_theme")

    table = screen.window.findChild(QTableView, "data_table")
    screen.window.activateWindow()
    table.setFocus()
    table.setCurrentIndex(table.model().index(3, 1))
    screen.wait(0.1)
    before = screen.document.table
    yield "Edit a cell", screen.act(partial(_type_in, table, "7"))
    assert screen.document.table is not before
    yield "Undo", screen.trigger("undo")
    yield "Sort the table", screen.trigger("sort_rising")
    scrolls = list(_scroll(table))
    yield "Scroll the table, a frame", (np.median(scrolls), max(scrolls))

    for name, (action, suffix) in EXPORTS.items():
        path = folder / f"{action} {rows}{suffix}"
        with patch("mvlr_gui.dialogs.files._ask", return_value=path):
            yield name, screen.trigger(action)
        assert path.stat().st_size
    yield "Open the project", screen.act(partial(screen.window.open_asked.emit, screen.document.path))


def measure(long):
    screen = Screen()
    with tempfile.TemporaryDirectory() as folder:
        found = [dict(_cases(screen, rows, Path(folder))) for rows in SIZES]
    heading("Other features: time (longest freeze)", "Feature", *(f"{rows:,} × 10" for rows in SIZES))
    for name in found[0]:
        line(name, *("{} ({})".format(*map(ms, each[name])) for each in found))
    screen.close()
