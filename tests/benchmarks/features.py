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
from tests.support import students

SIZES = (50, 1_000_000)
EXPORTS = {
    "Save the project": ("save_as", ".mvlr"),
    "Export a picture": ("export_image", ".png"),
    "Export the animation": ("export_animation", ".gif"),
    "Export predictions": ("export_predictions", ".csv"),
    "Export the script": ("export_script", ".py"),
    "Export the starter": ("export_starter", ".ipynb"),
    "Export the solutions": ("export_solutions", ".m"),
    "Export the report": ("export_report", ".html"),
    "The same as a PDF": ("export_report", ".pdf"),
}
MODELS = {
    "A formula as the target": {"target": "log(y^2 + 1)"},
    "A product and a comparison": {"features": ("x1", "x2", "x1*x2", "x3 > 0")},
}


def _type_in(table, text):
    for letter in text:
        QTest.keyClicks(QApplication.focusWidget() or table, letter)
    QTest.keyClick(QApplication.focusWidget() or table, Qt.Key.Key_Return)


def _scroll(table):
    bar = table.verticalScrollBar()
    for place in np.linspace(0, bar.maximum(), 30):
        yield timed(lambda place=place: (bar.setValue(int(place)), QApplication.processEvents()))[0]


def _check_log(screen):
    X = np.column_stack([column.values for column in screen.document.table.columns])
    log = students.named(students.descend(X[:, :-1], X[:, -1], 0.01, 100, slips=["stale_error"]), str)
    screen.trigger("check_my_run")
    return screen.act(partial(screen.lab.my_log.open, log))


def _lessons(screen):
    opening, *steps = (screen.trigger(name) for name in ("lesson_gradient_descent", *["next_step"] * 6))
    yield "Open a lesson", opening
    yield "Its slowest of six turns", max(steps)
    yield "Open the lesson editor", screen.trigger("edit_lesson")


def _cases(screen, rows, folder):
    screen.load(project(rows, 10))
    yield "Check a pasted log of 100 steps", _check_log(screen)
    screen.show(tab="descent")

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

    yield "Add a page to the report", screen.trigger("add_to_report")
    for name, (action, suffix) in EXPORTS.items():
        path = folder / f"{action}_{rows}{suffix}"
        with patch("mvlr_gui.dialogs.files._ask", return_value=path):
            yield name, screen.trigger(action)
        assert path.stat().st_size
    yield "Open the project", screen.act(partial(screen.window.open_asked.emit, screen.document.path))
    for name, changes in MODELS.items():
        yield name, screen.act(partial(screen.document.set, "Change", **changes))
        assert screen.lab.results, screen.lab.fault


def measure(long):
    screen = Screen()
    with tempfile.TemporaryDirectory() as folder:
        found = [dict(_cases(screen, rows, Path(folder))) for rows in SIZES]
    heading("Other features: time (longest freeze)", "Feature", *(f"{rows:,} × 10" for rows in SIZES))
    for name in found[0]:
        line(name, *("{} ({})".format(*map(ms, each[name])) for each in found))
    heading("Lessons", "Action", "Time", "Longest freeze")
    for name, times in _lessons(screen):
        line(name, *map(ms, times))
    screen.window.close_guards.clear()
    screen.close()
