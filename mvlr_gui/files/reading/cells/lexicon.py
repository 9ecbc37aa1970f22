"""The spellings in one file. Words repeat, so each is recognised once and its cells point to it."""

from threading import Lock

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.types import Indices
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.cells.numbers import UNIT_TYPE, plain_numbers
from mvlr_gui.files.reading.cells.recognition import mere_words, read_words
from mvlr_gui.files.reading.cells.repeats import Reader, grouped, numbering

NO_SPELLING = pl.DataFrame([[None], [None]], schema=dict.fromkeys(("text", "unit"), pl.String))
CELL = np.dtype([("value", float), ("place", np.uint32), ("form", np.uint8)], align=True)
NO_CELL = (np.nan, 0, forms.EMPTY)
TRIAL_TEXTS = 50
SAMPLE, HARDLY_REPEATED = 10_000, 0.95
"""Where more than this share of the texts differ, remembering them costs more than it saves."""


class Lexicon:
    def __init__(self, verbatim: bool = False) -> None:
        """`verbatim` keeps each text as it was written, beside the tidied one. Threads may share it."""
        written = {"written": pl.String()} if verbatim else {}
        self.spellings = pl.DataFrame(schema={"text": pl.String(), "unit": UNIT_TYPE, **written}).clear(1)
        self._numbered = pl.Series([""], dtype=numbering())
        """Keeps the numbering alive, with 0 for an empty cell."""
        self._known = np.array([NO_CELL], CELL)
        self._knowing, self._adding = Lock(), Lock()

    def read(self, texts: pl.Series) -> NDArray[np.void]:
        """A `CELL` for each text. Its place is its row in `spellings`."""
        sample = texts.gather_every(len(texts) // SAMPLE + 1).drop_nulls()
        if sample.n_unique() >= HARDLY_REPEATED * len(sample):
            return self._recognised(texts)
        codes = texts.cast(self._numbered.dtype).to_physical().fill_null(0).to_numpy().astype(np.intp)
        with self._knowing:
            if codes.max() >= len(self._known):
                self._known = np.concatenate([self._known, np.zeros(codes.max() + 1, CELL)])
            cells = self._known.take(codes)
            if len(new := np.flatnonzero((cells["place"] == 0) & (codes > 0))):
                firsts = new[grouped(codes[new])[0]]
                self._known[codes[firsts]] = self._recognised(texts.gather(firsts))
                cells[new] = self._known.take(codes[new])
        return cells

    def _recognised(self, texts: pl.Series) -> NDArray[np.void]:
        """The cheapest readings come first, and each leaves fewer texts for the next."""
        cells, unread = np.empty(len(texts), CELL), texts.is_not_null().to_numpy(writable=True)
        cells["value"], cells["place"], cells["form"] = NO_CELL
        for read in (mere_words, plain_numbers, read_words):
            if not unread.any():
                break
            written = texts if unread.all() else texts.filter(unread)
            if read is not read_words and is_in_vain(read, written):
                continue
            found = read(written).with_columns(written=written)
            at: Indices | slice = slice(None)
            if len(found) < len(texts) or found["form"].has_nulls():
                fitting = found["form"].is_not_null()
                found, at = found.filter(fitting), np.flatnonzero(unread)[fitting.to_numpy()]
            cells["form"][at], cells["value"][at] = found["form"].to_numpy(), found["value"].to_numpy()
            cells["place"][at], unread[at] = self._added(found) + np.arange(len(found)), False
        return cells

    def _added(self, found: pl.DataFrame) -> int:
        """Returns the place of the first."""
        rows = found.select(self.spellings.columns).cast(self.spellings.schema)
        with self._adding:
            self.spellings = self.spellings.vstack(rows)
            return len(self.spellings) - len(rows)


def is_in_vain(read: Reader, texts: pl.Series) -> bool:
    """Whether a reading finds nothing in a sample of many texts. `read_words` finds all that it would."""
    return len(texts) > SAMPLE and not read(texts.gather_every(len(texts) // TRIAL_TEXTS))["form"].count()
