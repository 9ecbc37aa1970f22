"""Frame time while the valley dial is dragged, with real paints."""

from functools import partial

import numpy as np

from mvlr_gui.panels.compare.parts.dial_slider import DialSlider
from tests.benchmarks.common import heading, line, project
from tests.benchmarks.screen import Screen, slow_frame


def _drag(screen, title):
    slider = screen.window.findChild(DialSlider)
    places = np.abs(np.linspace(-1, 1, 120))
    line(title, *slow_frame([partial(slider.slid.emit, at) for at in places], tries=3))


def measure(long):
    screen = Screen()
    heading("Dragging the valley dial, 95th percentile", "Data", "Frame", "Processor time")
    screen.trigger("valley_dial")
    _drag(screen, "The opening example")
    screen.load(project(1_000_000, 10))
    screen.trigger("valley_dial")
    _drag(screen, "1,000,000 × 10")
    screen.trigger("projector_mode")
    screen.act(lambda: screen.window.setGeometry(screen.window.screen().geometry()))
    _drag(screen, "1,000,000 × 10, in projector mode")
    screen.close()
