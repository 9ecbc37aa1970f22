import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from mvlr_gui.startup import create_window
from tests.gui.driver import Driver


@pytest.fixture
def app(qtbot):
    """The real window on its first example. A test that leaks a widget, a timer or a thread fails."""
    gc.disable()  # As in the app: a collection on a worker thread would destroy Qt objects there.
    widgets, threads = set(QApplication.allWidgets()), threading.active_count()
    window = create_window()
    window.resize(1366, 740)
    window.show()
    qtbot.waitExposed(window)
    driver = Driver(window)
    driver.settle()
    yield driver

    window.close_guards.clear()
    window.close()
    driver.settle()
    running = [
        timer for timer in window.findChildren(QTimer) if timer.isActive() and not timer.isSingleShot()
    ]
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
    assert not running
    assert threading.active_count() == threads
    leaked = set(QApplication.allWidgets()) - widgets
    assert not [widget for widget in leaked if widget.window().objectName() != "qtooltip_label"]
