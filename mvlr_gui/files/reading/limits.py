"""How much the reader takes on. Each check comes before the memory is spent."""

from engine.errors import InputError
from mvlr_gui.study.data.table import MAX_ROWS

MAX_BYTES = 2 * 1024**3
MAX_CELLS = 250_000_000
SPARE_LINES = 1_000
"""Room for a header, titles and notes around a table of the most rows allowed."""


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise InputError(f"The file holds more than {MAX_BYTES / 1024**3:g} GB of data, which is the limit.")


def check_rows(count: int, spare: int = 0) -> None:
    if count > MAX_ROWS + spare:
        raise InputError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")


def check_size(rows: int, columns: int) -> None:
    """For the whole span of a file, with whatever stands around its table."""
    check_rows(rows, SPARE_LINES)
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"The cells span {rows:,} rows by {columns:,} columns, and the limit is {MAX_CELLS:,} cells."
        )
