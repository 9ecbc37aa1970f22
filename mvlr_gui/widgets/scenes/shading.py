"""Contour levels, shaded deeper towards the floor."""

import numpy as np

from engine import Slice
from engine.types import Array
from mvlr_gui.study.descent.cost_slice import radii_in_view
from mvlr_gui.theme import blend
from mvlr_gui.widgets.plot import Frame, Polygons


def shaded_levels(cut: Slice, rises: Array, frame: Frame) -> Polygons:
    look, shapes = frame.look, cut.contours(rises, frame.middle, frame.half_size)
    # The shade goes by height and not by count, so that it does not flicker as levels come and go.
    low, high = radii_in_view(cut, frame.middle, frame.half_size)
    depths = 1 - np.clip((np.sqrt(rises) - low) / (high - low or 1), 0, 1)
    fills = [blend(look.card, look.deep, depth) for depth in (depths**1.3).tolist()]
    return Polygons(shapes, fills, look.accent, edge_opacity=0.8 if look.projector else 0.45)
