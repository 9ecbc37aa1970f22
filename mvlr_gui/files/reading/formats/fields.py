"""Lines into fields, forgiving what strict CSV forbids: padding, stray quotes and uneven rows."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.types import Indices
from mvlr_gui.files.reading.limits import check_size

SPACE_RUNS = {" ": r"[ \t]+", "  ": r"[ \t]{2,}|\t"}
QUOTED = r'"(?:[^"]|"")*"'


@dataclass(frozen=True)
class Fields:
    texts: pl.Series
    """Row after row."""
    lengths: Indices
    """How many fields each row has."""

    @property
    def width(self) -> int:
        return int(self.lengths.max())

    def by_column(self) -> pl.Series:
        """Column after column, with short rows padded."""
        check_size(len(self.lengths), self.width)
        across = np.arange(self.width)[:, None]
        starts = np.cumsum(self.lengths) - self.lengths
        places = np.where(across < self.lengths, starts + across, len(self.texts))
        return pl.concat([self.texts, pl.Series([""])]).gather(places.ravel())


def gap(separator: str) -> str:
    """The separator as a regular expression."""
    return SPACE_RUNS.get(separator) or rf"\x{{{ord(separator):x}}}"


def tokens(text: str, separator: str) -> pl.Series:
    """Each field as written, with the separator or line end after it. The text must end with a line end.

    A quote counts only where it opens a field and its partner closes it, so a stray one swallows nothing.
    """
    pad = "" if separator in SPACE_RUNS else " *"
    pattern = rf"(?:{pad}{QUOTED}{pad}|[^\n]*?)(?:{gap(separator)}|\n)"
    whole = pl.Series([text])
    if separator in SPACE_RUNS:
        whole = whole.str.replace_all(r"(?m)^[ \t]+|[ \t]+$", "")
    return whole.str.extract_all(pattern).explode()


def split(text: str, separator: str) -> Fields:
    written = tokens(text, separator)
    ends = np.flatnonzero(written.str.ends_with("\n").to_numpy())
    texts = written.str.head(-1).str.strip_chars()
    if '"' in text:
        unquoted = texts.str.slice(1).str.head(-1).str.replace_all('""', '"', literal=True)
        texts = unquoted.zip_with(texts.str.contains(f"^{QUOTED}$"), texts)
    return Fields(texts, np.diff(ends, prepend=-1))


def with_tabs(data: bytes, separator: str) -> bytes:
    """Lines that are lined up with spaces, with one tab between their fields."""
    whole = pl.Series([data]).cast(pl.String).str.replace_all(gap(separator), "\t")
    tabbed: bytes = whole.cast(pl.Binary).item()
    return tabbed.replace(b"\n\t", b"\n").replace(b"\t\n", b"\n").removeprefix(b"\t")


def count(data: bytes, mark: str) -> int:
    """As `bytes.count`, but quicker, and without holding up other threads."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(mark)))


def is_strict(data: bytes, separator: str) -> bool:
    """Whether the quotes are as strict CSV has them, which is all that Polars's own parser reads rightly.

    They take turns to open and to close a field, and a doubled one does both. The data must end with
    a line end, which also stands for what comes before its start.
    """
    if b'"' not in data:
        return True
    codes = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    outside = np.concatenate([codes[quotes[::2] - 1], codes[quotes[1::2] + 1]])
    return len(quotes) % 2 == 0 and not outside.tobytes().translate(None, f'"\n{separator}'.encode())
