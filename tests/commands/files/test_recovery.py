import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from mvlr_gui.files.project import read_project, write_project
from mvlr_gui.startup import create_window
from mvlr_gui.state import recovery
from mvlr_gui.state.home import home
from mvlr_gui.study.data.table import Column, Table
from mvlr_gui.study.project.project import Project
from mvlr_gui.study.project.settings import Settings
from tests.support.driver import Driver
from tests.support.file_steps import (
    FLATS,
    answer_banner,
    banner_buttons,
    cells,
    open_flats,
    save_as,
    type_cell,
)


@pytest.fixture(autouse=True)
def no_delay(monkeypatch):
    monkeypatch.setattr(recovery, "DELAY_MILLISECONDS", 10)


def notes():
    return sorted(home().glob("recovery/*/work.json"))


@contextmanager
def next_start():
    app = Driver(create_window())
    app.window.show()
    app.settle()
    try:
        yield app
    finally:
        app.window.close_guards.clear()
        app.window.close()
        app.settle()
        app.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@contextmanager
def killed_afterwards(path, moment):
    command = [sys.executable, "-m", "tests.support.doomed", str(path), moment]
    with subprocess.Popen(command, cwd=Path(__file__).parents[3], stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "ready\n"
            yield
        finally:
            child.kill()


def leave_orphan(app, qtbot, text):
    """What a crash of this window would leave, once it has a note with this text."""
    app.document.edit("Write", notes=text)
    qtbot.waitUntil(lambda: not app.lab.jobs.running and any(text in note.read_text() for note in notes()))
    [own] = [note.parent for note in notes() if text in note.read_text()]
    return Path(shutil.copytree(own, own.with_name(text), ignore=shutil.ignore_patterns("*.part")))


def test_a_kill_during_a_save_loses_nothing(app, tmp_path):
    path, x = tmp_path / "big.mvlr", np.arange(100_000.0)
    table = Table((Column("x", "number", x), Column("y", "number", np.sqrt(x)), Column("z", "number", -x)))
    write_project(path, Project("big", table, Settings("y", ("x",))))
    old = path.read_bytes()
    with killed_afterwards(path, "in a save"):
        [part] = tmp_path.glob("*.part")
        assert 0 < part.stat().st_size < len(old)
    assert path.read_bytes() == old

    with next_start() as again:
        assert "“big.mvlr”" in again.banner()
        answer_banner(again, "Recover")
        assert again.window.isWindowModified() and notes()
        again.press("Ctrl+S")
    saved = read_project(path)
    assert saved.settings.alpha == 0.0625
    assert np.array_equal(saved.table.column("x").values, [777, *x[1:]])
    assert not list(home().glob("recovery/*"))


def test_work_set_aside_survives_and_a_running_window_keeps_its_own(app, tmp_path):
    (path := tmp_path / "flats.csv").write_text(FLATS)
    with killed_afterwards(path, "in a lesson"), next_start() as beside:
        assert not beside.banner() and not beside.window.commands["recover"].isEnabled()
    with next_start() as first, next_start() as second:
        assert "“flats.csv”" in first.banner() and not second.banner()
        answer_banner(first, "Close")
    with next_start() as again:
        answer_banner(again, "Recover")
        assert cells(again.document.table)["size"] == ["777", "20", "30", "40"]
        assert again.document.history.source == path and again.document.path is None
    assert path.read_text() == FLATS


def test_a_draft_lasts_exactly_as_long_as_the_work_is_unsaved(app, qtbot, tmp_path):
    def is_idle():
        return not any(
            timer.isActive() for timer in app.lab.findChild(recovery.Recovery).findChildren(QTimer)
        )

    app.type("alpha", "0.05")
    assert is_idle() and not notes()
    type_cell(app, 0, 0, "777")
    qtbot.waitUntil(lambda: bool(notes()) and is_idle())
    save_as(app, tmp_path / "work.mvlr")
    qtbot.waitUntil(lambda: not list(home().glob("recovery/*")))
    app.type("alpha", "0.02")
    qtbot.waitUntil(lambda: bool(notes()))
    with app.answering("Discard"):
        app.trigger("quit")
    assert not list(home().glob("recovery/*"))


def test_orphans_are_offered_in_turn_and_go_only_when_discarded(app, qtbot, tmp_path):
    older, newer = leave_orphan(app, qtbot, "older"), leave_orphan(app, qtbot, "newer")
    os.utime(older / "work.json", (1e9, 1e9))
    with next_start() as again:
        open_flats(again, tmp_path)
        assert "1 other piece" in again.banner()
        answer_banner(again, "Next")
        answer_banner(again, "Discard")
        assert not older.exists() and "Next" not in banner_buttons(again)
        again.type("alpha", "0.05")
        with again.answering("Cancel"):
            answer_banner(again, "Recover")
        assert again.document.project.title == "flats.csv"
    assert (newer / "work.json").exists()


def test_recovered_work_does_not_overwrite_a_later_save(app, qtbot, tmp_path):
    save_as(app, path := tmp_path / "work.mvlr")
    leave_orphan(app, qtbot, "earlier")
    app.document.edit("Write", notes="later")
    app.trigger("save")
    with next_start() as again:
        answer_banner(again, "Recover")
        again.trigger("save")
        assert again.document.project.notes == "earlier" and "saved from elsewhere" in again.banner()
    assert read_project(path).notes == "later"


@pytest.mark.parametrize("pattern", ["*.mvlr", "work.json"])
def test_a_damaged_draft_is_named_and_kept(app, qtbot, pattern):
    [file] = leave_orphan(app, qtbot, "mine").glob(pattern)
    file.write_bytes(file.read_bytes()[:100])
    with next_start() as again:
        answer_banner(again, "Recover")
        assert "could not be recovered" in again.banner() and "damaged" in again.banner()
    assert file.exists()


def test_a_home_that_cannot_be_written_to_is_reported(app, qtbot):
    home().mkdir(exist_ok=True)
    (home() / "recovery").write_text("in the way")
    type_cell(app, 0, 0, "777")
    qtbot.waitUntil(lambda: "not protected against a crash" in app.banner())
