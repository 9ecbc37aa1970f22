"""The curvature of J in its principal directions, which decides how descent behaves."""

from dataclasses import dataclass
from math import floor, inf, log10

import numpy as np

from engine.basics import EPSILON, Array
from engine.reduction import column_norms

SMALL_SIDE = 200  # Up to here the SVD is quick.


def singular_pairs(A: Array) -> tuple[Array, Array]:
    """A's singular values, falling, and its right singular vectors as rows.

    A large A goes through the smaller of AᵀA and AAᵀ, ten times as fast, if that can be trusted:
    when its columns are of like size, and each eigenvalue is either well resolved or plainly zero.
    """
    norms = column_norms(A)
    if min(A.shape) > SMALL_SIDE and norms.max() < 1e3 * norms[norms > 0].min(initial=inf):
        wide = A.shape[0] < A.shape[1]
        squares, vectors = np.linalg.eigh(A @ A.T if wide else A.T @ A)
        resolved = squares > 1e-8 * squares[-1]
        if (resolved | (squares < 100 * EPSILON * squares[-1])).all():
            values, rows = np.sqrt(squares[resolved][::-1]), vectors[:, resolved][:, ::-1].T
            return values, (rows / values[:, None]) @ A if wide else np.ascontiguousarray(rows)
    _, values, rows = np.linalg.svd(A, full_matrices=False)
    return values, rows


def ladder(rung: int) -> float:
    """The learning rates that courses suggest: rung 0 is 1, rung -1 is 0.3, rung -2 is 0.1, and so on."""
    return float(f"{3 if rung % 2 else 1}e{rung // 2}")


def rung_below(limit: float) -> int:
    """The highest rung strictly below the limit."""
    rung = 2 * floor(log10(limit)) + 2
    while ladder(rung) >= limit * (1 - 1e-9):
        rung -= 1
    return rung


@dataclass(frozen=True, eq=False)
class Spectrum:
    eigenvalues: Array
    """Of the Hessian H = XᵀX/m, largest first. Zeros may be left out."""
    directions: Array
    """The matching unit vectors, as rows."""

    @staticmethod
    def of(A: Array, m: int, penalty: Array) -> "Spectrum":
        if penalty.any() and A.shape[1] <= max(len(A), 5 * SMALL_SIDE):
            A, penalty = np.vstack([A, np.diag(np.sqrt(m * penalty))]), 0 * penalty
        values, directions = singular_pairs(A)
        eigenvalues = values**2 / m
        if penalty.any():
            # Thousands of penalty rows would not fit in memory. This is exact where the terms are centred.
            eigenvalues += np.einsum("ij,ij,j->i", directions, directions, penalty)
        # The sign of an eigenvector is arbitrary; fixing it keeps plots from flipping.
        leading = np.take_along_axis(directions, np.abs(directions).argmax(axis=1)[:, None], axis=1)
        directions *= np.sign(leading)
        return Spectrum(eigenvalues, directions)

    @property
    def smooth_limit(self) -> float:
        """Below α = 1/λmax no direction overshoots."""
        return 1 / float(self.eigenvalues[0]) if self.eigenvalues[0] > 0 else 1.0

    @property
    def stable_limit(self) -> float:
        """Up to α = 2/λmax descent zigzags while J still falls. Above it, descent diverges."""
        return 2 * self.smooth_limit
