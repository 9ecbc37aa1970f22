"""The plot that the zoom keys act on."""

from PySide6.QtWidgets import QWidget

from mvlr_gui.widgets.plot.view import Plot

KEY_ZOOM = 2.0


def plot_in_use(area: QWidget) -> Plot | None:
    """The one with the focus, or else under the pointer, or else the largest on show."""
    return max(
        (plot for plot in area.findChildren(Plot) if plot.isVisible()),
        key=lambda plot: (plot.hasFocus(), plot.underMouse(), plot.width() * plot.height()),
        default=None,
    )
