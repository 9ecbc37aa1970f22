"""One reader for files, the clipboard and typed cells. Its libraries are loaded on first use."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from engine.basics import InputError, Progress, no_progress
from mvlr_gui.files.reading.options import AUTOMATIC, Ambiguous, Reading, ReadOptions
from mvlr_gui.study.table import Column, Kind, Table

__all__ = [
    "Ambiguous",
    "ReadOptions",
    "Reading",
    "column_from_texts",
    "preview_lines",
    "read_table",
    "read_text",
    "split_cells",
    "with_kind",
]


def read_table(path: Path, options: ReadOptions = AUTOMATIC, progress: Progress = no_progress) -> Reading:
    try:
        return read_text(path.read_text(encoding="utf-8-sig"), options)
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot read “{path.name}”: {error}") from error


def read_text(text: str, options: ReadOptions = AUTOMATIC) -> Reading:
    import csv

    rows = [row for row in csv.reader(text.splitlines(), delimiter="\t" if "\t" in text else ",") if row]
    if not rows:
        raise InputError("There is no data.")
    headed = column_from_texts("", rows[0]).kind != "number"
    names = rows.pop(0) if headed else [f"column_{n + 1}" for n in range(len(rows[0]))]
    columns = (column_from_texts(name, [row[n] for row in rows]) for n, name in enumerate(names))
    return Reading(Table(tuple(columns)), options, summary=f"Read {len(rows):,} rows.")


def split_cells(text: str) -> list[list[str]]:
    return [line.split("\t") for line in text.splitlines()]


def column_from_texts(
    name: str, texts: Sequence[str], kind: Kind | None = None, options: ReadOptions = AUTOMATIC
) -> Column:
    import polars as pl

    numbers = pl.Series(texts, dtype=pl.String).str.strip_chars().cast(pl.Float64, strict=False)
    if kind == "number" or (kind is None and numbers.null_count() * 2 <= len(texts)):
        strays = {row: texts[row] for row in numbers.is_null().arg_true() if texts[row]}
        return Column(name, "number", numbers.to_numpy(), strays=strays)
    levels = sorted(set(texts) - {""})
    values = np.array([levels.index(text) if text else np.nan for text in texts], float)
    return Column(name, "text" if kind == "text" else "category", values, tuple(levels))


def with_kind(column: Column, kind: Kind) -> Column:
    return column_from_texts(column.name, [column.text(row) for row in range(len(column.values))], kind)


def preview_lines(path: Path, options: ReadOptions = AUTOMATIC) -> list[str]:
    return path.read_text(encoding="utf-8-sig", errors="replace").splitlines()[:50]
