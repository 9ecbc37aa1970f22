"""The spellings in one file. Words repeat, so each is recognised once and its cells point to it."""

from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.types import Array, Indices
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.cells.numbers import plain_form, plain_value
from mvlr_gui.files.reading.cells.recognition import read_words

Places: TypeAlias = NDArray[np.uint32]

NO_SPELLING = pl.DataFrame([[None], [None]], schema=dict.fromkeys(("text", "unit"), pl.String))
CELL = np.dtype([("value", float), ("place", np.uint32), ("form", np.uint8)], align=True)
SAMPLE, HARDLY_REPEATED = 10_000, 0.95
"""Where more than this share of the words differ, remembering them costs more than it saves."""


def numbering() -> pl.Categorical:
    """Equal texts that are cast to this type get one small number, while some series has the type."""
    return pl.Categorical(pl.Categories.random())


def grouped(numbers: NDArray[np.integer]) -> tuple[Indices, Places]:
    """Where each of some small numbers first stands, and for every place which of those it repeats."""
    order = np.arange(len(numbers), dtype=np.uint32)
    first = np.empty(int(numbers.max(initial=0)) + 1, np.uint32)
    first[numbers[::-1]] = order[::-1]
    firsts = np.flatnonzero(first[numbers] == order)
    first[numbers[firsts]] = order[: len(firsts)]
    return firsts, first[numbers]


class Lexicon:
    def __init__(self, verbatim: bool = False) -> None:
        """`verbatim` keeps each text as it was written, beside the tidied one."""
        written = {"written": pl.String()} if verbatim else {}
        self.spellings = pl.DataFrame(schema={"text": pl.String(), "unit": numbering(), **written}).clear(1)
        self._numbered = pl.Series([""], dtype=numbering())
        self._words = np.zeros(0, CELL)

    def read(self, texts: pl.Series) -> tuple[forms.Forms, Array, Places]:
        """Each text's form, its value, and its row in `spellings`."""
        bare = texts.str.strip_chars()
        values = plain_value(bare).to_numpy(writable=True)
        found, places = np.zeros(len(texts), np.uint8), np.zeros(len(texts), np.uint32)
        plain = np.isfinite(values)
        if plain.any():
            numbers = bare.filter(plain)
            found[plain] = plain_form(numbers)
            places[plain] = self._add(pl.select(text=numbers, unit=None), texts.filter(plain))
        if (worded := ~plain & texts.is_not_null().to_numpy()).any():
            words = self._look_up(texts.filter(worded))
            found[worded], values[worded], places[worded] = words["form"], words["value"], words["place"]
        return found, values, places

    def _look_up(self, texts: pl.Series) -> NDArray[np.void]:
        if texts.head(SAMPLE).n_unique() > HARDLY_REPEATED * SAMPLE:
            return self._recognised(texts)
        codes = texts.cast(self._numbered.dtype).to_physical().to_numpy().astype(np.intp)
        if codes.max() >= len(self._words):
            self._words = np.concatenate([self._words, np.zeros(codes.max() + 1, CELL)])
        if len(new := np.flatnonzero(self._words["place"][codes] == 0)):
            new = new[grouped(codes[new])[0]]
            self._words[codes[new]] = self._recognised(texts.gather(new))
        return self._words.take(codes)

    def _recognised(self, texts: pl.Series) -> NDArray[np.void]:
        read, words = read_words(texts.str.strip_chars()), np.empty(len(texts), CELL)
        words["form"], words["value"] = read["form"].to_numpy(), read["value"].to_numpy()
        words["place"] = self._add(read, texts)
        return words

    def _add(self, read: pl.DataFrame, written: pl.Series) -> Places:
        start = len(self.spellings)
        added = read.with_columns(written=written).select(self.spellings.columns).cast(self.spellings.schema)
        self.spellings = self.spellings.vstack(added)
        return np.arange(start, len(self.spellings), dtype=np.uint32)
