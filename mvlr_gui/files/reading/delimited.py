"""Delimited text, read a block at a time so that it can be watched and cancelled."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TextIO

import numpy as np
import polars as pl

from engine.basics import Indices, InputError, Progress
from mvlr_gui.files.reading import fields, forms
from mvlr_gui.files.reading.assembly import Origin, assemble
from mvlr_gui.files.reading.grid import Grid
from mvlr_gui.files.reading.options import Reading, ReadOptions
from mvlr_gui.files.reading.rows import usual_length
from mvlr_gui.files.reading.separators import name_of, settle_separator

HEAD_CHARACTERS = 100_000
HEAD_LINES = 10
BLOCK_CHARACTERS = 4_000_000
CHARACTERS_PER_COLUMN = 2_000
"""Polars pays for each column of each block, so a wide file is read in larger blocks."""
MAX_LINE = 20_000_000
MAX_LINES_IN_A_CELL = 1_000
LIKELY_MARKS = {",": ".,", ";": "", "\t": ""}
"""Spreadsheets write semicolons and tabs under either convention, but commas only beside decimal points."""
POINTED = (forms.DECIMAL_POINT, forms.EITHER_POINT)
NOT_A_TABLE = re.compile(r'\s*(?:(?P<HTML_or_XML><[!?a-zA-Z][^>]*>\s*<)|(?P<JSON>\[\s*[\[{]|\{\s*"))')


def stream_of(text: str) -> TextIO:
    """Text from the clipboard, with its line ends made uniform as a file's are."""
    return io.StringIO(text.encode(errors="replace").decode(), newline=None)


def pasted_cells(text: str) -> list[list[str]]:
    found = fields.split(stream_of(text).read().removesuffix("\n") + "\n", "\t")
    cells, height = found.by_column().to_list(), len(found.lengths)
    return [cells[row::height] for row in range(height)] if text else []


def next_line(stream: TextIO) -> str:
    line = stream.readline(MAX_LINE)
    if len(line) == MAX_LINE:
        raise InputError(f"A line is over {MAX_LINE:,} characters long, so this is not a table.")
    return line


def next_block(stream: TextIO, size: int, more_lines: int = 1) -> str:
    """Whole lines, ending outside a quoted cell. Empty at the end of the text."""
    parts = [stream.read(size), *(next_line(stream) for _ in range(more_lines))]
    quotes = sum(part.count('"') for part in parts if '"' in part)
    while quotes % 2 and len(parts) < MAX_LINES_IN_A_CELL:
        parts.append(next_line(stream))
        quotes += parts[-1].count('"')
    block = "".join(parts)
    return block if block.endswith("\n") or not block else block + "\n"


def read_head(stream: TextIO) -> str:
    return next_block(stream, HEAD_CHARACTERS, HEAD_LINES).removeprefix("\ufeff") or "\n"


def preview(stream: TextIO, options: ReadOptions, count: int) -> list[str]:
    head = read_head(stream)
    written = fields.tokens(head, settle_separator(head, options.separator))
    # A line end inside a quoted cell starts no new row.
    return written.str.replace_all(r"\n([^\n])", "↵$1").str.join("").item().split("\n")[:-1][:count]  # type: ignore[no-any-return]


def read(stream: TextIO, options: ReadOptions, progress: Progress, size: int = 1) -> Reading:
    """`size` is about how many characters the stream holds."""
    head = read_head(stream)
    if (other := NOT_A_TABLE.match(head)) and other.lastgroup:
        kind = other.lastgroup.replace("_", " ")
        raise InputError(f"This is {kind}, not a table. Save the data as CSV or as a workbook.")
    separator = settle_separator(head, options.separator)
    parts, lengths, done = [], [], 0
    for part, part_lengths, characters in blocks(stream, head, separator, options):
        parts.append(part)
        lengths.append(part_lengths)
        done += characters
        progress(0.8 * min(done / size, 1))
    grid = Grid.stacked(parts)
    origin = Origin(
        f"text separated by {name_of(separator)}" if grid.width > 1 else "text",
        lengths=np.concatenate(lengths),
        likely_marks=LIKELY_MARKS.get(separator, ".") if grid.width > 1 else ".",
    )
    return table_in(grid, origin, replace(options, separator=separator), progress)


def table_in(grid: Grid, origin: Origin, options: ReadOptions, progress: Progress) -> Reading:
    """A spreadsheet that opens a CSV with the wrong separator puts each line in one cell. Split those."""
    if grid.forms[1:].any() or np.mean(grid.forms[0] == forms.WORD) <= 0.5:
        return assemble(grid, origin, options, progress)
    lines = grid.texts(0, np.arange(grid.height)).str.join("\n").item() + "\n"
    inner = settle_separator(lines, None)
    if inner not in ",;|" or inner == options.separator:
        return assemble(grid, origin, options, progress)
    reading = read(stream_of(lines), replace(options, separator=inner), lambda _: progress(0.8))
    return replace(reading, options=replace(reading.options, separator=options.separator))


def blocks(
    stream: TextIO, head: str, separator: str, options: ReadOptions
) -> Iterator[tuple[Grid, Indices, int]]:
    """Each block's cells, the field count of each of its rows, and its size."""
    block, schema = head, pl.Schema()
    while block:
        frame = read_strictly(block, separator, schema) if schema else None
        if frame is None:
            grid, lengths = read_loosely(block, separator)
        else:
            grid, lengths = Grid.of_frame(frame), np.full(frame.height, frame.width)
        following = next_block(stream, max(BLOCK_CHARACTERS, CHARACTERS_PER_COLUMN * grid.width))
        if following and (frame is None or frame.schema != schema):
            schema = learn_schema(grid, lengths, options.decimal)
        yield grid, lengths, len(block)
        block = following


def read_loosely(block: str, separator: str) -> tuple[Grid, Indices]:
    found = fields.split(block, separator)
    return Grid.of_texts(found.by_column(), found.width), found.lengths


def learn_schema(grid: Grid, lengths: Indices, decimal: str | None) -> pl.Schema:
    """Let Polars parse the numbers of each column in which the rows so far leave no doubt about them."""
    rows = slice(grid.height // 2, None)
    seen = grid.forms[: usual_length(lengths[rows]), rows]
    plain = forms.is_number(seen).any(axis=1) & ~grid.has_unit[grid.places[: len(seen), rows]].any(axis=1)
    whole = plain & np.isin(seen, (forms.EMPTY, forms.NUMBER)).all(axis=1)
    pointed = plain & np.isin(seen, (forms.EMPTY, forms.NUMBER, *POINTED)).all(axis=1) & ~whole
    shown = (seen == forms.DECIMAL_POINT).any() and not (seen == forms.DECIMAL_COMMA).any()
    pointed &= decimal == "." or (decimal is None and shown)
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
    for types in (schema, dict.fromkeys(schema, pl.String())):
        try:
            # The first line end keeps Polars from taking the data's first bytes for a compressed file's.
            frame = pl.read_csv(
                b"\n" + block.encode(), has_header=False, separator=separator, schema=types, skip_lines=1
            )
        except pl.exceptions.PolarsError:
            continue
        short = frame[:, -1].has_nulls() and block.count(separator) < frame.height * (frame.width - 1)
        return None if short else frame
    return None
