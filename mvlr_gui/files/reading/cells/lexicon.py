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

NO_SPELLING = pl.DataFrame([[None]] * 3, schema=dict.fromkeys(("text", "unit", "written"), pl.String))
CELL = np.dtype([("value", float), ("place", np.uint32), ("form", np.uint8)], align=True)


def numbering() -> pl.Categorical:
    """Equal texts that are cast to this type get one small number, while some series has the type."""
    return pl.Categorical(pl.Categories.random())


def grouped(numbers: NDArray[np.integer]) -> tuple[Indices, Indices]:
    """Where each of some small numbers first stands, and for every place which of those it repeats."""
    order, first = np.arange(len(numbers)), np.empty(int(numbers.max(initial=0)) + 1, np.intp)
    first[numbers[::-1]] = order[::-1]
    firsts = np.flatnonzero(first[numbers] == order)
    first[numbers[firsts]] = order[: len(firsts)]
    return firsts, first[numbers]


class Lexicon:
    def __init__(self) -> None:
        self.spellings = NO_SPELLING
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
        codes = texts.cast(self._numbered.dtype).to_physical().to_numpy().astype(np.intp)
        if codes.max() >= len(self._words):
            self._words = np.concatenate([self._words, np.zeros(codes.max() + 1, CELL)])
        if len(new := np.flatnonzero(self._words["place"][codes] == 0)):
            new = new[pl.Series(codes[new]).arg_unique().to_numpy()]
            written = texts.gather(new)
            read = read_words(written.str.strip_chars())
            self._words["place"][codes[new]] = self._add(read, written)
            for part in ("form", "value"):
                self._words[part][codes[new]] = read[part].to_numpy()
        return self._words.take(codes)

    def _add(self, read: pl.DataFrame, written: pl.Series) -> Places:
        start = len(self.spellings)
        self.spellings = self.spellings.vstack(
            read.select("text", pl.col("unit").cast(pl.String), written=written)
        )
        return np.arange(start, len(self.spellings), dtype=np.uint32)
