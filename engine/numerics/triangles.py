"""What NumPy lacks for upper triangular matrices. Its own routines do not know that half of one is zero."""

import numpy as np

from engine.types import Array

SMALL_SIDE = 64


def triangle(rows: Array) -> Array:
    """R with the same sums of squares as the rows, by Householder QR."""
    return np.asarray(np.linalg.qr(rows, mode="r"))


def cholesky(gram: Array) -> Array | None:
    """R with RᵀR = `gram`, or None where rounding leaves no such R."""
    try:
        return np.asarray(np.linalg.cholesky(gram).T)
    except np.linalg.LinAlgError:
        return None


def invert_triangle(upper: Array) -> Array:
    if len(upper) <= SMALL_SIDE:
        return np.asarray(np.linalg.inv(upper))
    half, inverse = len(upper) // 2, np.zeros(upper.shape)
    inverse[:half, :half] = first = invert_triangle(upper[:half, :half])
    inverse[half:, half:] = second = invert_triangle(upper[half:, half:])
    inverse[:half, half:] = -(first @ upper[:half, half:]) @ second
    return inverse


def solve_triangle(upper: Array, values: Array, transposed: bool = False) -> Array:
    """x with Rx = values, or with Rᵀx = values."""
    if len(upper) <= SMALL_SIDE:
        return np.asarray(np.linalg.solve(upper.T if transposed else upper, values))
    half = len(upper) // 2
    top, corner, bottom = upper[:half, :half], upper[:half, half:], upper[half:, half:]
    if transposed:
        first = solve_triangle(top, values[:half], True)
        second = solve_triangle(bottom, values[half:] - corner.T @ first, True)
    else:
        second = solve_triangle(bottom, values[half:])
        first = solve_triangle(top, values[:half] - corner @ second)
    return np.concatenate([first, second])
