"""From each move of a drag, or turn of the wheel, to its painted result."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mvlr_gui.study.project.examples import example_project
from mvlr_gui.widgets.plot import Plot
from tests.benchmarks.common import heading, line, ms, project
from tests.benchmarks.screen import Screen
from tests.support.driver import LEFT, NO_KEYS, Driver
from tests.support.plot_reading import turn_wheel

COLUMNS = ("Median", "95th percentile", "The same, in the window’s processor time")
MOVES = 100
ZOOMED = (
    {"tab": "descent", "panels": ("contours", "cost", "fit")},
    {"panels": ("bowl", "surface", "parameters")},
    {"tab": "model", "model_page": "residuals"},
    *({"tab": "compare", "comparison": page} for page in ("before_after", "dial", "race")),
    {"comparison": "my_run", "slip": "stale_error"},
    *({"tab": "data", "data_page": page} for page in ("matrix", "histograms", "pair")),
)


def _cells(times):
    clock, processor = times.T
    return map(ms, (np.median(clock), np.percentile(clock, 95), np.percentile(processor, 95)))


def _move(widget, place):
    on_screen, button = widget.mapToGlobal(place), Qt.MouseButton.NoButton
    QApplication.sendEvent(
        widget, QMouseEvent(QEvent.Type.MouseMove, place, on_screen, button, LEFT, NO_KEYS)
    )


def _drag(screen, widget, places):
    before = screen.document.project
    screen.act(lambda: QTest.mousePress(widget, LEFT, NO_KEYS, places[0].toPoint()))
    times = screen.redraws(partial(_move, widget, place) for place in places[1:])
    screen.act(lambda: QTest.mouseRelease(widget, LEFT, NO_KEYS, places[-1].toPoint()))
    assert screen.document.project != before
    return times


def _slide(screen, name):
    slider = Driver(screen.window).find(name)
    return _drag(screen, slider, [QPointF(slider.x_of(at), 8) for at in np.linspace(0.02, 0.98, MOVES)])


def _drag_start(screen):
    plot = Driver(screen.window).plot("contours")
    frame, turns = plot.frame, np.linspace(0, 2 * np.pi, MOVES)
    circle = frame.middle + 0.7 * frame.half_size * np.column_stack([np.cos(turns), np.sin(turns)])
    pixels = frame.pixels([plot.marks["current start"].point, *circle])
    return _drag(screen, plot.viewport(), [QPointF(*pixel) + plot.box.pos() for pixel in pixels])


def _drags(screen, title, made):
    screen.load(made)
    line("The start", title, *_cells(_drag_start(screen)))
    line("α", title, *_cells(_slide(screen, "alpha_slider")))
    screen.trigger("valley_dial")
    line("The valley dial", title, *_cells(_slide(screen, "dial_width")))


def _zooms(screen):
    for plot in filter(Plot.isVisible, screen.window.findChildren(Plot)):
        middle = plot.box.geometry().center()
        plot.point_at(middle)
        yield plot, screen.redraws(partial(turn_wheel, plot, middle, by) for by in [0.5] * 30 + [-0.5] * 30)
        plot.point_at(None)
        plot.reset_zoom()


def _zoom(screen, title=""):
    plot, times = max(_zooms(screen), key=lambda found: np.percentile(found[1][:, 0], 95))
    line(screen.window.page.title + title, plot.accessibleName(), *_cells(times))


def measure(long):
    screen, large = Screen(), project(1_000_000, 10)
    heading("Dragging", "What", "Data", *COLUMNS)
    _drags(screen, "The opening example", example_project("houses"))
    _drags(screen, "1,000,000 × 10", large)
    with screen.projecting():
        _drags(screen, "The same, in projector mode", large)

    heading("Zooming at 1,000,000 × 10", "Page", "Its slowest plot", *COLUMNS)
    screen.load(large)
    for view in ZOOMED:
        screen.show(**view)
        _zoom(screen)
    screen.show(tab="descent", panels=("contours",))
    with screen.projecting():
        _zoom(screen, ", one plot in projector mode")
    screen.close()
