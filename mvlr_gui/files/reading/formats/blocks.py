"""Blocks of delimited lines into cells: by Polars's own parser where it is safe, and loosely elsewhere."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import polars as pl

from engine.types import Indices, Mask
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.cells.lexicon import Lexicon
from mvlr_gui.files.reading.finding.grid import CellGrid
from mvlr_gui.files.reading.finding.rows import usual_length
from mvlr_gui.files.reading.formats import fields
from mvlr_gui.files.reading.formats.ahead import ahead
from mvlr_gui.files.reading.options import ReadOptions

COMMON_GAPS = ("NA", "N/A", "n/a", "#N/A", "?", "null", "NULL")
POINTED = (forms.DECIMAL_POINT, forms.EITHER_POINT)


def parse(blocks: Iterable[str], separator: str, options: ReadOptions) -> Iterator[tuple[CellGrid, Indices]]:
    """Each block's cells, and the field count of each of its rows."""
    schema, lexicon = pl.Schema(), Lexicon(options.verbatim)

    def attempt(block: str) -> tuple[str, pl.Schema, pl.DataFrame | None]:
        used = schema
        return block, used, read_strictly(block, separator, used) if used else None

    for block, used, frame in ahead(map(attempt, blocks)):
        if used != schema:
            frame = attempt(block)[2]
        if frame is None:
            found = fields.split(block, separator)
            grid, lengths = CellGrid.of_texts(found.by_column(), found.width, lexicon), found.lengths
        else:
            grid, lengths = CellGrid.of_frame(frame, lexicon), np.broadcast_to(frame.width, frame.height)
        if frame is None or frame.dtypes.count(pl.String()) > schema.dtypes().count(pl.String()):
            schema = learn_schema(grid, lengths, options)
        yield grid, lengths


def learn_schema(grid: CellGrid, lengths: Indices, options: ReadOptions) -> pl.Schema:
    """Let Polars parse the numbers of each column in which the rows so far leave no doubt about them."""
    rows = slice(grid.height // 2, None)
    seen = grid.forms[: usual_length(lengths[rows]), rows]
    plain = forms.is_number(seen).any(axis=1) & ~grid.has_unit[grid.places[: len(seen), rows]].any(axis=1)
    plain &= not options.verbatim
    unmarked = (seen <= forms.MISSING) | (seen == forms.NUMBER)
    whole = plain & unmarked.all(axis=1)
    pointed: Mask = plain & ~whole & (unmarked | np.isin(seen, POINTED)).all(axis=1)
    shown = (grid.forms == forms.DECIMAL_POINT).any() and not (grid.forms == forms.DECIMAL_COMMA).any()
    pointed &= options.decimal == "." or (options.decimal is None and shown)
    # Polars will take 1.234 for a decimal in these columns, so their earlier rows must too.
    known = grid.forms[: len(seen)]
    known[pointed[:, None] & (known == forms.EITHER_POINT)] = forms.DECIMAL_POINT
    types = np.select([pointed, whole], [0, 1], 2)
    return pl.Schema(
        (str(index), (pl.Float64, pl.Int64, pl.String)[kind]) for index, kind in enumerate(types)
    )


def read_strictly(block: str, separator: str, schema: pl.Schema) -> pl.DataFrame | None:
    """The quick way, for blocks of even rows. None where the block needs a more forgiving one."""
    if separator in fields.SPACE_RUNS:
        block = fields.as_series(block, separator).str.replace_all(fields.gap(separator), "\t").item()
        if '"' in block:
            return None
        separator = "\t"
    if not separator.isascii() or not fields.is_strict(block, separator):
        return None
    # The first line end keeps Polars from taking the data's first bytes for a compressed file's.
    read = partial(pl.read_csv, b"\n" + block.encode(), skip_lines=1, has_header=False, separator=separator)
    try:
        frame = read(schema=schema)
    except pl.exceptions.PolarsError:
        try:
            frame = with_numbers(read(schema=dict.fromkeys(schema, pl.String())), schema)
        except pl.exceptions.PolarsError:
            return None
    short = frame[:, -1].has_nulls() and block.count(separator) < frame.height * (frame.width - 1)
    return None if short else frame


def with_numbers(texts: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """Parse the number columns in which nothing worse than NA stood in the way."""
    if texts.width > texts.height:
        return texts  # Column by column would cost more than it saves.
    parsed = []
    for kind in (pl.Int64, pl.Float64):
        cells = pl.col([name for name, wanted in schema.items() if isinstance(wanted, kind)])
        numbers = cells.cast(kind, strict=False).cast(pl.Float64)
        parsed.append(numbers.fill_null(pl.when(cells.is_in(COMMON_GAPS)).then(np.nan)))
    return texts.with_columns(
        column for column in texts.select(parsed) if column.null_count() == texts[column.name].null_count()
    )
