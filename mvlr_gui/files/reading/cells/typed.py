"""Columns made from typed or pasted cells, or from a column of another kind."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from mvlr_gui.files.reading.assembly import settle
from mvlr_gui.files.reading.cells.columns import Cells
from mvlr_gui.files.reading.finding.grid import CellGrid, number_texts
from mvlr_gui.files.reading.options import ReadOptions
from mvlr_gui.study.data.table import Column, Kind


def from_texts(
    name: str, texts: Sequence[str] | pl.Series, kind: Kind | None, options: ReadOptions
) -> Column:
    if not len(texts):
        return Column(name, kind or "number", np.empty(0))
    cells = Cells(name, CellGrid.of_texts(pl.Series(texts, dtype=pl.String), 1), 0, np.arange(len(texts)))
    kind = kind or cells.likely_kind()
    # The table shows decimal points, so that is what a typed point means.
    settle([(cells, kind)], options, likely_marks=".")
    return cells.as_column(kind, keep_texts=True)


def with_kind(column: Column, kind: Kind, options: ReadOptions) -> Column:
    if kind == column.kind:
        return column
    changed = from_texts(column.name, texts_of(column), kind, options)
    return replace(changed, unit=changed.unit or column.unit)


def texts_of(column: Column) -> pl.Series:
    """What `Column.text` gives, for all rows at once."""
    values = pl.Series(column.values, nan_to_null=True)
    if column.kind == "number":
        texts = number_texts(column.values)
    elif column.kind == "date":
        moments = ((values * 86_400).round() * 1000).cast(pl.Int64).cast(pl.Datetime("ms"))
        texts = moments.dt.to_string("%Y-%m-%d %H:%M:%S").str.strip_suffix(" 00:00:00")
    else:
        texts = pl.Series(column.levels, dtype=pl.String).gather(values.cast(pl.UInt32))
    rows = sorted(column.strays)
    return texts.scatter(rows, [column.strays[row] for row in rows]) if rows else texts
