"""Parquet files, whose columns come with names and types."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import polars as pl
import polars.selectors as cs

from engine.errors import InputError
from engine.progress import Progress
from mvlr_gui.files.reading.assembly import Origin, reading_of
from mvlr_gui.files.reading.finding.grid import CellGrid
from mvlr_gui.files.reading.finding.layout import Layout
from mvlr_gui.files.reading.finding.names import distinct_names
from mvlr_gui.files.reading.limits import check_bytes, check_rows, check_size
from mvlr_gui.files.reading.options import Reading, ReadOptions

ROWS_AT_ONCE = 250_000


@contextmanager
def scanned(data: bytes) -> Iterator[pl.LazyFrame]:
    try:
        yield pl.scan_parquet(io.BytesIO(data))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError("This Parquet file is damaged or cut short.") from error


def simple_columns(file: pl.LazyFrame) -> pl.LazyFrame:
    """Numbers as floats, and all else that has one value a cell as text."""
    return (
        file.select(~(cs.nested() | cs.binary()))
        .with_columns(cs.numeric().cast(pl.Float64), cs.duration().dt.total_microseconds() / 1e6)
        .with_columns((~cs.numeric()).cast(pl.String))
    )


def first_rows(data: bytes, options: ReadOptions, count: int) -> list[tuple[str, ...]]:
    with scanned(data) as file:
        frame = simple_columns(file).head(count - 1).collect().cast(pl.String).fill_null("")
    return [tuple(frame.columns), *frame.rows()]


def parts(file: pl.LazyFrame, height: int, progress: Progress) -> Iterator[CellGrid]:
    size = 0
    for start in range(0, height, ROWS_AT_ONCE):
        progress(0.8 * start / height)
        frame = simple_columns(file.slice(start, ROWS_AT_ONCE)).collect()
        size += int(frame.estimated_size())
        check_bytes(size)
        yield CellGrid.of_frame(frame)


def read(data: bytes, options: ReadOptions, progress: Progress) -> Reading:
    with scanned(data) as file:
        height = file.select(pl.len()).collect().item()
        names = simple_columns(file).collect_schema().names()
        left_out = file.drop(names).collect_schema().names()
        check_rows(height)
        check_size(height, len(names))
        if not height or not names:
            raise InputError("This Parquet file has no rows of numbers or text.")
        grid = CellGrid.stacked(parts(file, height, progress), height)
    notes = [f"Left out “{name}”, whose cells are lists, records or bytes." for name in left_out]
    layout = Layout(None, dict(enumerate(distinct_names(names))), np.arange(height), notes)
    return reading_of(grid, layout, Origin("Parquet", likely_marks="."), options, progress)
