"""Read the rows once: reduce them to a small triangular factor with the same sums of squares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np

from engine.errors import InputError
from engine.numerics.basis import Basis
from engine.progress import Progress, stage
from engine.types import EPSILON, Array

BLOCK_CELLS = 60_000  # A block of rows stays in the processor's cache.
MAX_INFLATION = 1e4  # Cholesky loses about this factor in accuracy; past it, QR takes over.
CORRECTED_INFLATION = 100  # Past this, a second look at the rows wins those digits back for the weights.
MIN_UNEXPLAINED = 1e-6  # A smaller share of y's variance would drown in the Gram matrix's rounding.


@dataclass(frozen=True, eq=False)
class Factor:
    """For C, the centred columns [working terms | y]: RᵀR = CᵀC."""

    count: int
    mean: Array
    R: Array
    """Upper triangular. With no more rows than columns there is nothing to save, and this is C itself."""
    by_qr: bool = False
    """Whether the columns were too nearly dependent for Cholesky."""

    def select(self, columns: Sequence[int]) -> "Factor":
        """The factor of some of the terms, with y."""
        chosen = [*columns, -1]
        return Factor(self.count, self.mean[chosen], _triangle(self.R[:, chosen]), self.by_qr)

    def merge(self, other: "Factor") -> "Factor":
        """The factor of both sets of rows together."""
        count = self.count + other.count
        gap = other.mean - self.mean
        between = sqrt(self.count * other.count / count) * gap
        R = np.vstack([self.R, other.R, between])
        if count > R.shape[1]:
            R = _triangle(R)
        return Factor(count, self.mean + gap * (other.count / count), R, self.by_qr or other.by_qr)


def _triangle(rows: Array) -> Array:
    return np.asarray(np.linalg.qr(rows, mode="r"))


def invert_triangle(upper: Array) -> Array:
    """NumPy's own inverse does not know that half the matrix is zero, and does four times the work."""
    if len(upper) <= 64:
        return np.asarray(np.linalg.inv(upper))
    half, inverse = len(upper) // 2, np.zeros(upper.shape)
    inverse[:half, :half] = first = invert_triangle(upper[:half, :half])
    inverse[half:, half:] = second = invert_triangle(upper[half:, half:])
    inverse[:half, half:] = -(first @ upper[:half, half:]) @ second
    return inverse


def block_slices(count: int, width: int, at_least: int = 1) -> Iterator[slice]:
    size = max(BLOCK_CELLS // max(width, 1), at_least)
    return (slice(start, start + size) for start in range(0, count, size))


class _Blocks:
    """The rows in blocks, less a rough mean, which keeps large offsets out of the sums of squares."""

    def __init__(self, basis: Basis, X: Array, y: Array, progress: Progress) -> None:
        self.basis, self.X, self.y, self.progress = basis, X, y, progress
        self.width = len(basis.terms)
        every = 1 + len(y) // 200
        sample = basis.columns(X[::every])
        self.rough = np.append(sample.mean(axis=0), y[::every].mean())
        # Columns that already sit near zero can be used where they lie, which saves copying them.
        self.in_place = every > 20 and bool((np.abs(self.rough[:-1]) < 2 * sample.std(axis=0)).all())
        if self.in_place:
            self.rough[:-1] = 0

    def read(self, rows_per_column: int = 4) -> Iterator[tuple[Array, Array]]:
        shift, buffer = self.rough[None, :-1], None
        for rows in block_slices(len(self.y), self.width, at_least=max(rows_per_column * self.width, 256)):
            self.progress(rows.start / len(self.y))
            columns = self.basis.columns(self.X[rows])
            if not self.in_place:
                if buffer is None:
                    buffer = np.empty_like(columns)
                    if buffer.flags.c_contiguous and self.width < 100:
                        # Subtracting a whole block is one flat loop; broadcasting a short row is far slower.
                        shift = shift.repeat(len(columns), axis=0)
                columns = np.subtract(columns, shift[: len(columns)], out=buffer[: len(columns)])
            yield columns, self.y[rows] - self.rough[-1]


def reduce_rows(basis: Basis, X: Array, y: Array, progress: Progress) -> Factor:
    count, width = len(y), len(basis.terms)
    with np.errstate(all="ignore"):
        if count <= width + 1:
            return _unreduced(basis, X, y)
        blocks = _Blocks(basis, X, y, stage(progress, 0, 2))
        gram, sums = _gram(blocks)
        check_finite(gram, X, y)
    drift = sums / count
    mean = blocks.rough + drift
    blocks.progress = stage(progress, 1, 2)  # At most one more pass follows.
    R = _cholesky(gram - np.outer(sums, drift), mean, drift, blocks)
    return Factor(count, mean, R) if R is not None else Factor(count, mean, _householder(blocks), True)


def check_finite(digest: Array, X: Array, y: Array) -> None:
    """`digest` is any summary that a NaN or an overflow would spoil. Only then are the rows searched."""
    if np.isfinite(digest).all():
        return
    for name, values in (("X", X), ("y", y)):
        if len(bad := np.argwhere(~np.isfinite(values))):
            place = ", ".join(map(str, bad[0]))
            raise InputError(
                f"{name}[{place}] is {values[tuple(bad[0])]}; every value must be a finite number."
            )
    raise InputError(
        "The values or their powers are too large to square (over 1e150). Use larger units or a lower degree."
    )


def _unreduced(basis: Basis, X: Array, y: Array) -> Factor:
    columns = np.column_stack([basis.columns(X), y])
    rough = columns[0].copy()
    columns -= rough
    drift = columns.mean(axis=0)
    columns -= drift
    check_finite(np.einsum("ij,ij->j", columns, columns), X, y)
    return Factor(len(y), rough + drift, columns)


def _gram(blocks: _Blocks) -> tuple[Array, Array]:
    n = blocks.width
    gram, sums = np.zeros((n + 1, n + 1)), np.zeros(n + 1)
    ones = None
    for columns, y in blocks.read():
        ones = np.ones(len(y)) if ones is None else ones[: len(y)]
        gram[:n, :n] += columns.T @ columns
        gram[:n, n] += y @ columns
        gram[n, n] += y @ y
        sums[:n] += ones @ columns
        sums[n] += y.sum()
    gram[n, :n] = gram[:n, n]
    return gram, sums


def _cholesky(gram: Array, mean: Array, drift: Array, blocks: _Blocks) -> Array | None:
    """The quick way, or None where it would lose digits."""
    squares = np.maximum(np.diag(gram), 0)
    count = len(blocks.y)
    live = np.flatnonzero(np.sqrt(squares[:-1] / count) > EPSILON * np.abs(mean[:-1]))
    norms = np.sqrt(squares[live])
    try:
        upper = np.linalg.cholesky(gram[np.ix_(live, live)] / np.outer(norms, norms)).T
    except np.linalg.LinAlgError:
        return None
    inverse = invert_triangle(upper)
    inflation = np.einsum("ij,ij->i", inverse, inverse).max(initial=0)
    if inflation > MAX_INFLATION:
        return None
    explained = (gram[live, -1] / norms) @ inverse
    unexplained = squares[-1] - explained @ explained
    if inflation > CORRECTED_INFLATION or unexplained < MIN_UNEXPLAINED * squares[-1]:
        weights = np.zeros(blocks.width)
        weights[live] = inverse @ explained / norms
        products, squared_error = _residual_sums(blocks, weights, drift)
        correction = (products[live] / norms) @ inverse
        explained, unexplained = explained + correction, max(squared_error - correction @ correction, 0)
    R = np.zeros_like(gram)
    R[np.ix_(live, live)] = upper * norms
    R[live, -1] = explained
    R[-1, -1] = sqrt(unexplained)
    return R


def _residual_sums(blocks: _Blocks, weights: Array, drift: Array) -> tuple[Array, float]:
    """Cᵀr and rᵀr for the centred residuals r of these weights."""
    products, total, squares = np.zeros(blocks.width), 0.0, 0.0
    level = drift[-1] - drift[:-1] @ weights
    for columns, y in blocks.read():
        residuals = y - columns @ weights - level
        products += residuals @ columns
        total += residuals.sum()
        squares += residuals @ residuals
    return products - total * drift[:-1], squares - total * (total / len(blocks.y))


def _householder(blocks: _Blocks) -> Array:
    """QR of [1 | terms | y], block by block. The column of ones finishes the centring."""
    stack: list[Array] = []
    for columns, y in blocks.read(rows_per_column=20):
        block = np.empty((len(y), blocks.width + 2), order="F")
        block[:, 0], block[:, 1:-1], block[:, -1] = 1, columns, y
        stack.append(_triangle(block))
        if len(stack) > 1 and len(stack) * blocks.width > len(y):
            stack = [_triangle(np.vstack(stack))]
    return _triangle(np.vstack(stack))[1:, 1:]
