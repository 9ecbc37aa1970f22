"""The levels of a category, or the distinct texts of a text column."""

import re
from collections.abc import Callable, Iterator

import numpy as np
import polars as pl

from engine.numerics.factor import block_slices
from engine.types import Array, Indices, Mask
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.cells.columns import Cells
from mvlr_gui.files.reading.cells.gaps import na_levels
from mvlr_gui.files.reading.cells.repeats import Places, grouped, numbering
from mvlr_gui.files.reading.options import Way
from mvlr_gui.files.reading.wording import first_few, quoted
from mvlr_gui.study.data.table import Column, Kind, level_key
from mvlr_gui.study.data.texts import TEXTS_AT_ONCE, Texts

MOST_LEVELS = 1_000
FEW_LEVELS = 20
FEW_ROWS = 5
RARE = 0.2


def is_free_text(column: Column) -> bool:
    """Whether the texts repeat too little to be levels, as names and remarks do."""
    distinct, filled = len(column.levels), len(column.values) - column.missing_count
    return distinct > MOST_LEVELS or distinct > max(FEW_LEVELS, filled / 2) or distinct == filled >= FEW_ROWS


def in_order(level: str) -> tuple[float, list[str | int], str]:
    """Sort numbers by size, and "week 2" before "week 10"."""
    key = level_key(level)
    size = float(key) if re.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?", key) else np.inf
    parts = re.split("([0-9]{1,18})", key)
    return size, [int(part) if place % 2 else part for place, part in enumerate(parts)], level


def as_words(cells: Cells, kind: Kind | None) -> Column:
    """A text or a category. Without a kind, the cells decide."""
    firsts, codes = cells.grid.alike(cells.column, cells.rows)
    filled = (cells.forms[firsts] > forms.MISSING) | na_levels(cells)[firsts]
    texts = in_pieces(cells.texts, firsts[filled])
    del firsts
    # The columns of numbers keep the whole grid in memory, so the codes take their place in it too.
    column = text_column(cells.name, texts, codes, filled, cells.values)
    return column if kind == "text" or (not kind and is_free_text(column)) else as_category(cells, column)


def in_pieces(texts_at: Callable[[Indices], pl.Series], rows: Indices) -> pl.Series:
    """Small pieces fit into memory that the reading has freed."""
    return pl.concat([texts_at(rows[piece]) for piece in block_slices(max(len(rows), 1), 1)], rechunk=False)


def text_column(name: str, texts: pl.Series, codes: Places, filled: Mask, values: Array) -> Column:
    """There is a text for each code that is `filled`, and some may be equal. Overwrites `values`."""
    is_first, merged = without_repeats(texts)
    places = np.full(len(filled), np.nan)
    places[filled] = merged
    for rows in block_slices(len(codes), 1):
        values[rows] = places.take(codes[rows])
    distinct = texts.filter(is_first)
    return Column(name, "text", values, Texts(distinct) if len(distinct) > TEXTS_AT_ONCE else tuple(distinct))


def without_repeats(texts: pl.Series) -> tuple[Mask, Places]:
    """The texts that are the first of their kind, and for each text which of those it equals."""
    suspects = may_repeat(texts)
    firsts, codes = grouped(texts.filter(suspects).cast(numbering()).to_physical().to_numpy())
    among, is_first = np.flatnonzero(suspects), ~suspects
    is_first[among[firsts]] = True
    places = np.cumsum(is_first, dtype=np.uint32) - is_first
    places[among] = places[among[firsts]][codes]
    return is_first, places


def may_repeat(texts: pl.Series) -> Mask:
    """Comparing texts is slow, so hashes first show which may be equal."""
    hashes = texts.hash()
    rising = np.sort(hashes.to_numpy())
    return hashes.is_in(pl.Series(rising[1:][rising[1:] == rising[:-1]]).implode()).to_numpy()


def as_category(cells: Cells, written: Column) -> Column:
    spellings, values = list(written.levels), written.values

    def blocks() -> Iterator[tuple[slice, Indices]]:
        for rows in block_slices(len(values), 1):
            yield rows, np.fmin(values[rows], len(spellings)).astype(np.intp)  # A gap counts as one more.

    counts = np.sum([np.bincount(codes, minlength=len(spellings) + 1) for _, codes in blocks()], axis=0)[:-1]
    merges = {} if cells.known or cells.asks(Way.AS_WRITTEN) else respellings(cells, spellings, counts)
    levels = sorted(set(spellings) - merges.keys(), key=in_order)
    place = {level: position for position, level in enumerate(levels)}
    places = np.array([*(place[merges.get(text, text)] for text in spellings), np.nan])
    for rows, codes in blocks():
        values[rows] = places.take(codes)
    return Column(cells.name, "category", values, tuple(levels))


def respellings(cells: Cells, spellings: list[str], counts: Indices) -> dict[str, str]:
    """The level that each rare respelling stands for. Common ones, as AA and Aa, may differ in meaning."""
    groups: dict[str, list[int]] = {}
    for index in np.argsort(-counts, kind="stable").tolist():
        groups.setdefault(level_key(spellings[index]).removesuffix("."), []).append(index)
    merges, apart = {}, []
    for first, *others in groups.values():
        for other in others:
            # A merge that leaves one level would leave nothing of the column.
            is_rare = counts[other] <= max(1, RARE * counts[first]) and len(groups) > 1
            if is_rare or cells.asks(Way.MERGED):
                merges[spellings[other]] = spellings[first]
            else:
                apart.append(f"{quoted(spellings[other])} and {quoted(spellings[first])}")
    if merges:
        shown = first_few([f"{quoted(text)} as {quoted(level)}" for text, level in merges.items()])
        cells.note(f"has respellings, which are merged: {shown}.", Way.AS_WRITTEN)
    if apart:
        cells.note(f"has levels that are spelt nearly alike, and kept apart: {first_few(apart)}.", Way.MERGED)
    return merges
