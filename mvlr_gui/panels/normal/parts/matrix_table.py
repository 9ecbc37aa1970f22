"""Matrices of any size, as one scrolling table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mvlr_gui.study.solvers.matrices import Matrix
from mvlr_gui.widgets.grid import TextGrid

DIGITS = 6


@dataclass(frozen=True)
class _Row(Sequence[str]):
    """Works a cell out when it is asked for: a row of XᵀX can have ten thousand."""

    columns: Sequence[tuple[Matrix, int]]
    row: int

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, place: Any) -> Any:
        matrix, column = self.columns[place]
        return matrix.text(self.row, column, DIGITS)


class MatrixTable(TextGrid):
    def __init__(self) -> None:
        super().__init__("matrix_table", "The matrices as a table", words=())

    def show_matrices(self, matrices: Sequence[Matrix]) -> None:
        """They have the same rows. Vectors come first, or a wide matrix would push them out of sight."""
        ordered = sorted(matrices, key=lambda matrix: matrix.columns.count)
        columns = [(matrix, place) for matrix in ordered for place in range(matrix.columns.count)]
        headers = [
            matrix.columns.text(place) if matrix.columns.count > 1 else matrix.title
            for matrix, place in columns
        ]
        rows = ordered[-1].rows if ordered else Matrix().rows
        self.show_rows(headers, rows.count, lambda row: _Row(columns, row), row_title=rows.text)
