"""The levels of a category, or the distinct texts of a text column."""

import re

import numpy as np
import polars as pl

from engine.types import Array
from mvlr_gui.study.data.table import level_key

MOST_LEVELS = 1_000
FEW_LEVELS = 20
FEW_ROWS = 5


def is_free_text(texts: pl.Series) -> bool:
    """Whether the texts repeat too little to be levels, as names and remarks do."""
    distinct = texts.n_unique()
    return (
        distinct > MOST_LEVELS
        or distinct > max(FEW_LEVELS, len(texts) / 2)
        or distinct == len(texts) >= FEW_ROWS
    )


def in_order(key: str) -> tuple[float, list[str | int]]:
    """Sort numbers by size, and "week 2" before "week 10"."""
    size = float(key) if re.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?", key) else np.inf
    return size, [
        int(part) if place % 2 else part for place, part in enumerate(re.split("([0-9]{1,18})", key))
    ]


def as_levels(texts: pl.Series, merge: bool) -> tuple[Array, tuple[str, ...]]:
    """Each text's position among the levels. With `merge`, a level takes its commonest spelling."""
    ranks = texts.rank("dense").to_numpy()
    _, first_rows, codes, counts = np.unique(
        ranks, return_index=True, return_inverse=True, return_counts=True
    )
    spellings = texts[first_rows].to_list()
    if not merge:
        return codes.astype(np.float64), tuple(spellings)
    keys = [level_key(text).removesuffix(".") or text for text in spellings]
    chosen: dict[str, str] = {}
    for index in np.lexsort((first_rows, -counts)):
        chosen.setdefault(keys[index], spellings[index])
    place = {key: position for position, key in enumerate(sorted(chosen, key=in_order))}
    return np.array([place[key] for key in keys], np.float64)[codes], tuple(chosen[key] for key in place)
