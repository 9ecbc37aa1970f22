"""Ways to spend a costly reading on few texts: each distinct one once, and only those that may need it."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.numerics.factor import block_slices
from engine.types import Indices

Places: TypeAlias = NDArray[np.uint32]
Reader: TypeAlias = Callable[[pl.Series], pl.DataFrame]
"""Gives a row for each text."""


def numbering() -> pl.Categorical:
    """Equal texts that are cast to this type get one small number, while some series has the type."""
    return pl.Categorical(pl.Categories.random())


def grouped(numbers: NDArray[np.integer]) -> tuple[Indices, Places]:
    """Where each of some small numbers first stands, and for every place which of those it repeats."""
    first, codes = np.zeros(int(numbers.max(initial=0)) + 1, np.uint32), np.empty(len(numbers), np.uint32)
    firsts, count = [np.empty(0, np.intp)], 0
    for rows in block_slices(len(numbers), 1):
        block = numbers[rows].astype(np.intp)
        if len(fresh := np.flatnonzero(first.take(block) == 0)):
            first[block[fresh[::-1]]] = fresh[::-1]
            fresh = fresh[first.take(block[fresh]) == fresh]
            first[block[fresh]] = count + 1 + np.arange(len(fresh))
            firsts.append(rows.start + fresh)
            count += len(fresh)
        codes[rows] = first.take(block) - 1
    return np.concatenate(firsts), codes


def each_once(read: Reader, texts: pl.Series) -> pl.DataFrame:
    """For texts without nulls, in which few differ."""
    numbers = texts.cast(numbering()).to_physical().to_numpy().astype(np.intp)
    places = np.zeros(numbers.max(initial=-1) + 1, np.uint32)
    places[numbers] = np.arange(len(texts), dtype=np.uint32)
    return read(texts.gather(places))[numbers]


def only_where(wanted: pl.Series, read: Reader, texts: pl.Series) -> pl.DataFrame:
    """The others get nulls."""
    if wanted.all():
        return read(texts)
    found = read(texts.filter(wanted))
    if not len(found):
        return found.clear(len(texts))
    return found[pl.select(pl.when(wanted).then(wanted.cum_sum() - 1)).to_series()]
