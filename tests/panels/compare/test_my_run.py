"""My run: a student's log over the right descent, and the gallery of slips."""

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QPushButton

from engine.slips import SLIPS
from tests.support import students
from tests.support.driver import LEFT, NO_KEYS
from tests.support.reference import Textbook, number


@pytest.fixture
def descend(app):
    app.load("houses", alpha=0.1)
    book = Textbook(app.document.table, app.document.settings.features)
    return lambda *slips, steps=30, **how: students.descend(book.raw, book.y, 0.1, steps, slips=slips, **how)


def said(app):
    return f"{app.find('verdict').line.words.text()} {app.find('verdict_words').text()}"


def press(app, words):
    buttons = app.find("verdict").findChildren(QPushButton)
    app.click(next(each for each in buttons if each.isVisible() and words in each.text()))


def paste(app, text):
    app.trigger("check_my_run")
    QGuiApplication.clipboard().setText(text)
    app.press("Ctrl+V")


def drop(app, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    app.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, NO_KEYS))
    app.settle()


def test_a_pasted_log_lies_over_the_right_path_with_a_hint_and_then_the_fix(app, descend):
    right, wrong = descend(), descend("stale_error")
    paste(app, students.named(wrong, str))
    assert app.lab.playhead.length == 30
    for name, run in (("right", right), ("their", wrong)):
        assert app.marks("my_run_paths")[f"{name} path"].line.points == pytest.approx(run[:, 1:3])
        assert app.marks("my_run_costs")[f"{name} path"].line.points[:, 1] == pytest.approx(run[:, -1])
    assert "step 2" in said(app) and SLIPS["stale_error"].hint in said(app)
    assert SLIPS["stale_error"].fix not in said(app)
    _, theirs, ours, _ = app.find("verdict_values").texts(1)
    assert [number(theirs), number(ours)] == pytest.approx([wrong[2, 1], right[2, 1]], rel=1e-5)
    press(app, "Show the fix")
    assert SLIPS["stale_error"].fix in said(app)
    press(app, "Go to step 2")
    assert app.marks("my_run_paths")["their point"].point == pytest.approx(wrong[2, 1:3])


def test_another_alpha_and_scaling_are_adopted(app, descend):
    paste(app, students.costs(descend("step_size", "other_scaling", factor=0.3, other="min-max"), str))
    assert "their path" not in app.marks("my_run_paths")
    press(app, "Use ")
    assert (app.document.settings.alpha, app.document.settings.scaling) == (0.03, "min-max")
    assert "matches" in said(app)


def test_the_page_follows_the_file(app, descend, tmp_path, qtbot):
    path, other = tmp_path / "log.csv", tmp_path / "next.csv"
    path.write_text(students.named(descend("wrong_sign"), str))
    app.trigger("check_my_run")
    with app.answering(path):
        app.click("open_log")
    assert "first differs at step 1" in said(app)
    path.unlink()
    qtbot.waitUntil(lambda: "Cannot open" in app.find("my_run").origin.text())
    assert "first differs at step 1" in said(app)
    other.write_text(students.named(descend(steps=12), str))
    other.replace(path)
    qtbot.waitUntil(lambda: "matches" in said(app))
    assert app.lab.playhead.length == 12


def test_a_locked_file_is_read_once_it_is_free(app, descend, tmp_path, qtbot, monkeypatch):
    path = tmp_path / "log.csv"
    path.write_text(students.named(descend(), str))
    app.trigger("check_my_run")

    def locked(*args, **options):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(type(path), "open", locked)
        with app.answering(path):
            app.click("open_log")
        assert "permission denied" in said(app)
    qtbot.waitUntil(lambda: "matches" in said(app))


@pytest.mark.parametrize("form", [students.named, students.bare, students.printed])
def test_a_dropped_log_is_not_taken_for_data(app, descend, tmp_path, form):
    table, path = app.document.table, tmp_path / "out.txt"
    path.write_text(form(descend("one_at_a_time"), str))
    drop(app, path)
    assert app.document.table is table
    assert SLIPS["one_at_a_time"].hint in said(app)


@pytest.mark.parametrize("header", ["", "size,rooms,cost\n"])
def test_dropped_data_is_still_data(app, tmp_path, header):
    (tmp_path / "data.csv").write_text(header + "2104,3,399\n1600,3,329\n2400,4,369\n1416,2,232\n")
    drop(app, tmp_path / "data.csv")
    assert app.document.table.row_count == 4


def test_the_gallery_needs_no_log(app, descend):
    app.trigger("check_my_run")
    for name, slip in SLIPS.items():
        app.choose("slip", slip.title)
        run = descend(name, steps=2, other="z-score-sample")
        assert app.marks("my_run_costs")["their path"].line.points[:3, 1] == pytest.approx(run[:, -1])
        assert app.marks("my_run_paths")["their path"].line.points[1] == pytest.approx(run[1, 1:3])


def test_awkward_logs_are_drawn_or_refused_in_words(app, descend):
    for text, words in [
        (students.named(descend("sum_not_mean", steps=900), str), SLIPS["sum_not_mean"].hint),
        (str(descend(steps=17)[-1, :-1]), "step 17"),
        (str(np.full(3, np.nan)), "stopped being finite"),
        ("step,J\n0,5.5\n", "step 0"),
        ("step,J\n0,5.5\n1,9.5\n", "other data"),
        ("[1.5 2.5]", "has 2 parameters"),
    ]:
        paste(app, text)
        assert words in said(app)
        assert "right path" in app.marks("my_run_paths")


def test_a_difference_off_the_axes_can_be_plotted(app, descend):
    wrong = descend("intercept_frozen")
    paste(app, students.named(wrong, str))
    press(app, "Plot θ₀")
    assert app.marks("my_run_paths")["their path"].line.points == pytest.approx(wrong[:, :2])
