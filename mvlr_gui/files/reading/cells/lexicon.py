"""The spellings in one file. Words repeat, so each is recognised once and its cells point to it."""

from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.types import Indices
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.cells.numbers import plain_numbers
from mvlr_gui.files.reading.cells.recognition import mere_words, read_words

Places: TypeAlias = NDArray[np.uint32]

NO_SPELLING = pl.DataFrame([[None], [None]], schema=dict.fromkeys(("text", "unit"), pl.String))
CELL = np.dtype([("value", float), ("place", np.uint32), ("form", np.uint8)], align=True)
NO_CELL = (np.nan, 0, forms.EMPTY)
SAMPLE, HARDLY_REPEATED = 10_000, 0.95
"""Where more than this share of the texts differ, remembering them costs more than it saves."""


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
        self._known = np.array([NO_CELL], CELL)

    def read(self, texts: pl.Series) -> NDArray[np.void]:
        """A `CELL` for each text. Its place is its row in `spellings`."""
        sample = texts.gather_every(len(texts) // SAMPLE + 1).drop_nulls()
        if sample.n_unique() >= HARDLY_REPEATED * len(sample):
            return self._recognised(texts)
        numbers = texts.cast(self._numbered.dtype).to_physical()
        codes = (numbers + 1).fill_null(0).to_numpy().astype(np.intp)
        if codes.max() >= len(self._known):
            self._known = np.concatenate([self._known, np.zeros(codes.max() + 1, CELL)])
        if len(new := np.flatnonzero((self._known["place"][codes] == 0) & (codes > 0))):
            new = new[grouped(codes[new])[0]]
            self._known[codes[new]] = self._recognised(texts.gather(new))
        return self._known.take(codes)

    def _recognised(self, texts: pl.Series) -> NDArray[np.void]:
        """The cheapest readings come first, and each leaves fewer texts for the next."""
        cells, unread = np.empty(len(texts), CELL), texts.is_not_null().to_numpy(writable=True)
        cells["value"], cells["place"], cells["form"] = NO_CELL
        for read in (mere_words, plain_numbers, read_words):
            if unread.any():
                written = texts.filter(unread)
                found = read(written).with_columns(written=written)
                fitting = found["form"].is_not_null()
                found, at = found.filter(fitting), np.flatnonzero(unread)[fitting.to_numpy()]
                cells["form"][at], cells["value"][at] = found["form"].to_numpy(), found["value"].to_numpy()
                cells["place"][at], unread[at] = len(self.spellings) + np.arange(len(at)), False
                added = found.select(self.spellings.columns).cast(self.spellings.schema)
                self.spellings = self.spellings.vstack(added)
        return cells
