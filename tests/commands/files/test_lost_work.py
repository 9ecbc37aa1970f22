"""No ordinary way of saving, exporting, typing or quitting takes work or data away."""

import os

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from mvlr_gui.files.exports import tables
from mvlr_gui.files.project import read_project
from mvlr_gui.study.project.answers import Answer
from tests.support.file_steps import FLATS, cells, drop, held_back, open_flats, save_as


def accept_the_name(dialog):
    dialog.setOption(dialog.Option.DontConfirmOverwrite)
    QTest.keyClick(dialog.findChild(QLineEdit, "fileNameEdit"), Qt.Key.Key_Return)


@pytest.mark.parametrize("is_reopened", [True, False])
def test_a_lesson_taken_again_leaves_the_earlier_project(app, tmp_path, is_reopened):
    app.trigger("lesson_the_learning_rate")
    app.document.edit("Write", notes="earlier")
    save_as(app, first := tmp_path / "6. The learning rate.mvlr")
    drop(app, first) if is_reopened else app.trigger("example_cars")
    app.trigger("lesson_the_learning_rate")
    app.document.edit("Answer", answers=(Answer("Why?", "later"),))
    if is_reopened:
        save_as(app, first)
        assert "Close the lesson" in app.banner()
    with app.answering(accept_the_name):
        app.trigger("save")
    assert read_project(first).notes == "earlier"
    assert read_project(tmp_path / "6. The learning rate 2.mvlr").answers == (Answer("Why?", "later"),)


def test_a_reopened_project_still_guards_its_data_file(app, tmp_path):
    (folder := tmp_path / "data").mkdir()
    data = open_flats(app, folder)
    save_as(app, project := tmp_path / "work.mvlr")
    app.trigger("example_cars")
    drop(app, project)
    with app.answering(data):
        app.trigger("export_steps")
    assert "never overwritten" in app.banner() and data.read_text() == FLATS


@pytest.mark.parametrize("course", ["wait", "full disk", "Stay open", "Quit without it"])
def test_quitting_waits_for_an_export(app, tmp_path, monkeypatch, course):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    gate, path = held_back(monkeypatch, tables, "write_steps"), tmp_path / "steps.csv"
    if course == "full disk":
        monkeypatch.setattr(os, "fsync", full_disk)

    def answer(box):
        assert "steps.csv" in box.text()
        for button in box.buttons():
            if button.text().replace("&", "") == course:
                QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        gate.set()
        app.settle()

    with app.answering(path):
        app.window.commands["export_steps"].trigger()
        with app.answering(answer):
            app.window.close()
    assert app.window.isVisible() == (course in ("full disk", "Stay open"))
    assert ("No space left" in app.banner()) == (course == "full disk")
    if course in ("wait", "Stay open"):
        assert len(path.read_text(encoding="utf-8").splitlines()) == app.results.run.steps + 2


def test_the_tables_keys_act_only_in_the_table_even_as_macos_routes_them(app):
    app.click_cell("data_table", 1, 1)
    before = app.document.table
    QApplication.clipboard().setText("777")
    keys = [(action, key) for action in app.find("data_table").actions() for key in action.shortcuts()]
    assert len(keys) > 8
    for action, key in keys:
        app.window.activateWindow()
        app.plot("cost").setFocus()
        QApplication.processEvents()
        press = key[0].key(), key[0].keyboardModifiers()
        override = QKeyEvent(QEvent.Type.ShortcutOverride, *press)
        override.ignore()
        QApplication.sendEvent(app.plot("cost"), override)
        # macOS gives no keys to a disabled item.
        assert override.isAccepted() or not action.isEnabled(), key.toString()
    for name in ("paste", "cut", "clear_cells"):
        app.window.commands[name].trigger()
    app.settle()
    assert app.document.table is before
    app.press("Ctrl+V", on=app.find("data_table"))
    assert list(cells(app.document.table).values())[1][1] == "777"
    QApplication.clipboard().clear()
