"""Plots: pyqtgraph's view and axes, with marks that are drawn straight in pixels."""

from mvlr_gui.widgets.plot.dots import Beads, Dots, Marker
from mvlr_gui.widgets.plot.frame import Frame, Mark, Span, padded
from mvlr_gui.widgets.plot.lines import Arrow, Line, Rule, Segments, Trail
from mvlr_gui.widgets.plot.shapes import Boxes, Polygons
from mvlr_gui.widgets.plot.view import Plot
from mvlr_gui.widgets.plot.words import Caption, Labels, Names

__all__ = [
    "Arrow",
    "Beads",
    "Boxes",
    "Caption",
    "Dots",
    "Frame",
    "Labels",
    "Line",
    "Mark",
    "Marker",
    "Names",
    "Plot",
    "Polygons",
    "Rule",
    "Segments",
    "Span",
    "Trail",
    "padded",
]
