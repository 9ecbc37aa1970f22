"""A real window in a process of its own, which stops at a chosen moment so that a test can kill it."""

import faulthandler
import gc
import sys
import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mvlr_gui.commands.files import saving
from mvlr_gui.startup import create_window
from mvlr_gui.state.home import home
from mvlr_gui.study.project.examples import example_project
from tests.support.driver import Driver
from tests.support.file_steps import drop, type_cell


def stop_here():
    print("ready", flush=True)
    time.sleep(120)


def is_kept():
    with suppress(OSError):  # Windows refuses a file while it is being replaced.
        return any("0.0625" in note.read_text() for note in home().glob("recovery/*/work.json"))


def main(path, moment):
    faulthandler.dump_traceback_later(100, exit=True)  # So that a fault cannot hang the test.
    gc.disable()
    application = QApplication([])
    app = Driver(create_window())
    app.window.show()
    drop(app, Path(path))
    type_cell(app, 0, 0, "777")
    app.type("alpha", "0.0625")
    if moment == "in a lesson":
        app.lab.workspace.set_aside(example_project("land"))
    while app.lab.jobs.running or not is_kept():
        QTest.qWait(10)
    if moment != "in a save":
        stop_here()
    write = saving.write_project
    saving.write_project = lambda path, project, _: write(
        path, project, lambda done: done > 0.5 and stop_here()
    )
    app.window.commands["save"].trigger()
    application.exec()


if __name__ == "__main__":
    main(*sys.argv[1:])
