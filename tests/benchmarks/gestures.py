"""Frame time while zooming, pointing and following, at a million rows, with real paints."""

import numpy as np

from mvlr_gui.widgets.plot import Plot
from tests.benchmarks.common import heading, line, project
from tests.benchmarks.screen import Screen, slow_frame
from tests.support.plot_reading import turn_wheel

VIEWS = (
    {"panels": ("contours", "cost", "fit")},
    {"panels": ("bowl", "surface", "parameters")},
    {"tab": "model", "model_page": "residuals"},
)


def _zoom(screen, title=""):
    for plot in filter(Plot.isVisible, screen.window.findChildren(Plot)):
        middle = plot.box.geometry().center()
        plot.point_at(middle)
        turns = (
            lambda plot=plot, by=by, at=middle: turn_wheel(plot, at, by) for by in [0.5] * 40 + [-0.5] * 40
        )
        line(plot.accessibleName() + title, *slow_frame(turns))
        plot.point_at(None)
        plot.reset_zoom()


def measure(long):
    screen = Screen()
    screen.load(project(1_000_000, 10))
    heading("Zooming at 1,000,000 rows, 95th percentile", "Plot", "Frame", "Processor time")
    for view in VIEWS:
        screen.show(**view)
        _zoom(screen)
    screen.show(tab="descent", follow=True, **VIEWS[0])
    playhead = screen.lab.playhead
    glides = (lambda at=at: playhead.glide_to(at) for at in np.linspace(0, playhead.length, 150))
    line("Playing with Follow", *slow_frame(glides))
    screen.show(follow=False, panels=("contours",))
    screen.trigger("projector_mode")
    screen.act(lambda: screen.window.setGeometry(screen.window.screen().geometry()))
    _zoom(screen, ", alone in projector mode")
    screen.close()
