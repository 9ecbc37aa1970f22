"""The levels of a long column of remarks or names, which mostly nobody looks at."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, overload

if TYPE_CHECKING:
    import polars as pl

TEXTS_AT_ONCE = 10_000


class Texts(Sequence[str]):
    """They stay as Polars read them. Python's strings would take twice the memory, and long to make."""

    def __init__(self, series: "pl.Series") -> None:
        self.series = series

    def __len__(self) -> int:
        return len(self.series)

    @overload
    def __getitem__(self, place: int) -> str: ...
    @overload
    def __getitem__(self, place: slice) -> "Texts": ...
    def __getitem__(self, place: int | slice) -> "str | Texts":
        return Texts(self.series[place]) if isinstance(place, slice) else str(self.series[int(place)])

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), TEXTS_AT_ONCE):
            yield from self.series.slice(start, TEXTS_AT_ONCE).to_list()

    def index(self, text: str, start: int = 0, stop: int | None = None) -> int:
        if (place := self.series[start:stop].index_of(text)) is None:
            raise ValueError(text)
        return start + place


def as_series(texts: Sequence[str]) -> "pl.Series":
    import polars as pl

    return texts.series if isinstance(texts, Texts) else pl.Series(texts, dtype=pl.String)
