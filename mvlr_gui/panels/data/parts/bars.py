"""A histogram's bars, fitted into a box of a plot."""

import numpy as np

from engine.types import Array, Indices


def bar_corners(counts: Indices, tallest: float, box: Array) -> tuple[Array, Indices]:
    """The corners of each piece of the stacked bars, and its layer. `box` is left, bottom, right, top."""
    left, bottom, right, top = box
    layers, bins = np.nonzero(counts)
    edges = np.linspace(left, right, counts.shape[1] + 1)
    tops, unit = counts.cumsum(axis=0)[layers, bins], (top - bottom) / max(tallest, 1)
    bases = tops - counts[layers, bins]
    return np.column_stack(
        [edges[bins], bottom + unit * bases, edges[bins + 1], bottom + unit * tops]
    ), layers
