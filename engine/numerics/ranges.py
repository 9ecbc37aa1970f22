"""The least and the greatest value of each term, which some scalings need and the triangle cannot give."""

from collections.abc import Iterable

import numpy as np

from engine.numerics.factor import block_slices
from engine.terms import Terms
from engine.types import Array


def _turning_points(X: Array) -> Array:
    """Three rows that hold the extremes of any power: each column's ends, and its value nearest zero."""
    nearest = X[np.abs(X).argmin(axis=0), np.arange(X.shape[1])]
    return np.array([X.min(axis=0), X.max(axis=0), nearest])


def term_ranges(terms: Terms, X: Array) -> Array:
    """Two rows: the minimum and the maximum of each plain term."""
    only_powers = not terms.is_linear and all(len(term) == 1 for term in terms.table)
    width = X.shape[1] if only_powers else len(terms)
    blocks: Iterable[Array] = (
        np.asfortranarray(X[rows]) for rows in block_slices(len(X), width, at_least=256)
    )
    if only_powers:
        blocks = [np.vstack([_turning_points(block) for block in blocks])]
    ends = np.array([(block.min(axis=0), block.max(axis=0)) for block in map(terms.build, blocks)])
    return np.array([ends[:, 0].min(axis=0), ends[:, 1].max(axis=0)])
