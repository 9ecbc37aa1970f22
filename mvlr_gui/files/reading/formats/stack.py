"""A grid that is filled from the top, a piece at a time, so that little else is held meanwhile."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.cells.lexicon import Lexicon
from mvlr_gui.files.reading.finding.grid import CellGrid, number_texts


@dataclass(frozen=True)
class Piece:
    """Some rows. Several may be made at once, since that is where the time goes."""

    height: int
    numbers: dict[int, pl.Series]
    """The columns that came as numbers, by their place."""
    texts: CellGrid | None = None
    """The other columns, in order."""

    @staticmethod
    def of(frame: pl.DataFrame, lexicon: Lexicon) -> "Piece":
        columns = frame.get_columns()
        numbers = {place: each for place, each in enumerate(columns) if each.dtype != pl.String}
        written = [each for place, each in enumerate(columns) if place not in numbers]
        texts = CellGrid.of_texts(pl.concat(written), len(written), lexicon) if written else None
        return Piece(frame.height, numbers, texts)


class Stack:
    def __init__(self, expected_height: int, verbatim: bool) -> None:
        self.lexicon, self.height = Lexicon(verbatim), 0
        self._expected_height, self._room = expected_height, CellGrid.blank(0, 0)

    def add(self, piece: Piece) -> CellGrid:
        """Returns its rows, as they stand in the grid."""
        width = len(piece.numbers) + (piece.texts.width if piece.texts else 0)
        rows = self._next_rows(width, piece.height)
        grid = self._part(width, rows)
        for place, column in piece.numbers.items():
            grid.values[place] = values = column.to_numpy()
            if (finite := np.isfinite(values)).all():
                grid.forms[place] = forms.NUMBER
                continue
            grid.forms[place] = finite * np.uint8(forms.NUMBER)
            grid.forms[place, ~finite & column.is_not_null().to_numpy()] = forms.MISSING
            if (endless := np.isinf(values)).any():
                spelt = self.lexicon.read(number_texts(values[endless]))
                grid.values[place, endless], grid.places[place, endless] = spelt["value"], spelt["place"]
        if texts := piece.texts:
            written = [place for place in range(width) if place not in piece.numbers]
            grid.forms[written], grid.values[written] = texts.forms, texts.values
            grid.places[written] = texts.places
        return self._part(width, rows)

    def whole(self) -> CellGrid:
        return self._part(self._room.width, slice(self.height))

    def _next_rows(self, width: int, height: int) -> slice:
        old, rows = self._room, slice(self.height, self.height + height)
        if width > old.width or rows.stop > old.height:
            self._room = new = CellGrid.blank(max(width, old.width), max(self._expected_height, rows.stop))
            kept = slice(old.width), slice(self.height)
            new.forms[kept], new.values[kept], new.places[kept] = (
                each[kept] for each in (old.forms, old.values, old.places)
            )
            new.values[old.width :, : self.height] = np.nan
        self._room.values[width:, rows], self.height = np.nan, rows.stop
        return rows

    def _part(self, width: int, rows: slice) -> CellGrid:
        room, area = self._room, (slice(width), rows)
        return CellGrid(room.forms[area], room.values[area], room.places[area], self.lexicon.spellings)
