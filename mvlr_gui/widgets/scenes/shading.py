"""Contour levels, shaded deeper towards the floor."""

from engine import Slice
from engine.types import Array
from mvlr_gui.theme import blend
from mvlr_gui.widgets.plot import Frame, Polygons


def shaded_levels(cut: Slice, rises: Array, frame: Frame) -> Polygons:
    look, shapes = frame.look, cut.contours(rises, frame.middle, frame.half_size)
    fills = [blend(look.card, look.deep, (level + 1) / len(rises)) for level in range(len(rises))]
    return Polygons(shapes, fills, look.accent, edge_opacity=0.8 if look.projector else 0.45)
