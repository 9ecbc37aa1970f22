"""Blocks of delimited lines into cells: by Polars's own parser where it is safe, and loosely elsewhere."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np
import polars as pl

from engine.types import Indices, Mask
from mvlr_gui.files.reading.ahead import ahead
from mvlr_gui.files.reading.cells import forms
from mvlr_gui.files.reading.cells.conventions import PLENTY, only
from mvlr_gui.files.reading.cells.kinds import TICKS
from mvlr_gui.files.reading.finding.grid import CellGrid, SpellingsNeeded
from mvlr_gui.files.reading.finding.rows import usual_length
from mvlr_gui.files.reading.formats import fields
from mvlr_gui.files.reading.formats.stack import Piece, Stack
from mvlr_gui.files.reading.options import ReadOptions, Way

COMMON_GAPS = ("NA", "N/A", "n/a", "#N/A", "?", "null", "NULL")
MARKED = {".": (forms.DECIMAL_POINT, forms.EITHER_POINT), ",": (forms.DECIMAL_COMMA, forms.EITHER_COMMA)}
"""For each decimal mark, the form that proves it and the form that may have it."""


@dataclass(frozen=True)
class Plan:
    """The columns whose numbers Polars may parse."""

    schema: pl.Schema
    decimal: str | None = None
    gappy: frozenset[str] = frozenset()
    """Those with NA or the like, which have to be read as texts first."""

    def with_texts(self, names: Iterable[str]) -> dict[str, pl.DataType]:
        return {**self.schema, **dict.fromkeys(names, pl.String())}


def parse(
    head: bytes, blocks: Iterator[bytes], separator: str, stack: Stack, options: ReadOptions, spelt: bool
) -> Iterator[Indices]:
    """Puts each block of UTF-8 on the stack, and gives the field count of each of its rows.

    Unless all must be `spelt`, numbers may lose their spelling, for as long as they have one decimal mark.
    """
    plan: Plan | None = None
    shown, trusted = set[str](), options.decimal
    spelt = spelt or options.verbatim or any(each.way == Way.AS_WRITTEN for each in options.overrides)
    presumed = "." if separator == "," and not options.like else None

    def read(planned: tuple[bytes, Plan | None]) -> tuple[Piece, Indices, bool]:
        block, plan = planned
        if plan and (frame := read_strictly(block, separator, plan)) is not None:
            went_to_plan = frame.dtypes.count(pl.String()) == plan.schema.dtypes().count(pl.String())
            return Piece.of(frame, stack.lexicon), np.broadcast_to(frame.width, frame.height), went_to_plan
        found = fields.split(block.decode(), separator)
        texts = CellGrid.of_texts(found.by_column(), found.width, stack.lexicon)
        return Piece(texts.height, {}, texts), found.lengths, False

    others = ahead(read, ((block, plan) for block in blocks))
    for piece, lengths, went_to_plan in chain([read((head, None))], others):
        grid = stack.add(piece)
        if not (spelt or options.decimal):
            shown |= marks_shown(grid)
        if trusted and shown - {trusted}:
            raise SpellingsNeeded
        if not went_to_plan and spelt:
            plan = Plan(pl.Schema((str(at), pl.String) for at in range(usual_length(lengths))))
        elif not went_to_plan:
            mark = trusted or (only(shown) if shown else presumed)
            plan = learn_plan(grid, lengths, mark, mark in (trusted, presumed), options)
            trusted = trusted or plan.decimal
        yield lengths


def marks_shown(grid: CellGrid) -> set[str]:
    """The decimal marks that some cell proves. One that stands among words proves nothing."""
    shown = set()
    for mark, (proof, _) in MARKED.items():
        cells = grid.forms[(grid.forms == proof).any(axis=1)]
        if (forms.is_number(cells).sum(axis=1) >= (cells == forms.WORD).sum(axis=1)).any():
            shown.add(mark)
    return shown


def learn_plan(
    grid: CellGrid, lengths: Indices, mark: str | None, is_sure: bool, options: ReadOptions
) -> Plan:
    """Let Polars parse the numbers of each column in which the rows so far leave no doubt about them.

    No cell speaks against the decimal `mark`. Unless it `is_sure`, plenty must speak for it.
    """
    rows = slice(grid.height // 2, None)
    area = slice(usual_length(lengths[rows])), rows
    seen, spellings = grid.forms[area], grid.spellings[grid.places[area].ravel()]
    has_unit = spellings["unit"].is_not_null().to_numpy().reshape(seen.shape)
    plain = forms.is_number(seen).any(axis=1) & ~has_unit.any(axis=1)
    unmarked = (seen <= forms.MISSING) | (seen == forms.NUMBER)
    whole = plain & unmarked.all(axis=1) & ~(grid.values[area] % 1 > 0).any(axis=1)
    marked: Mask = np.zeros(len(seen), bool)
    if mark in MARKED:
        proof, doubt = MARKED[mark]
        marked = plain & ~whole & (unmarked | (seen == proof) | (seen == doubt)).all(axis=1)
        if mark == "," and not options.decimal:
            marked &= ~may_list_ticks(seen, spellings["text"])
        marked &= is_sure or np.count_nonzero(seen[marked] == proof) >= PLENTY
        # Polars will take 1.234 for a decimal in these columns, so their earlier rows must too.
        known = grid.forms[: len(seen)]
        known[marked[:, None] & (known == doubt)] = proof
    types = np.select([marked, whole], [0, 1], 2)
    schema = pl.Schema((str(at), (pl.Float64, pl.Int64, pl.String)[kind]) for at, kind in enumerate(types))
    gappy = np.flatnonzero((marked | whole) & (seen == forms.MISSING).any(axis=1))
    return Plan(schema, mark if marked.any() else None, frozenset(map(str, gappy)))


def may_list_ticks(seen: forms.Forms, texts: pl.Series) -> Mask:
    """The columns in which 1,3 may turn out to be two boxes, and so must keep its spelling."""
    ticks = texts.str.contains(TICKS).fill_null(False)
    return np.asarray((ticks.to_numpy().reshape(seen.shape) | ~forms.is_number(seen)).all(axis=1))


def read_strictly(data: bytes, separator: str, plan: Plan) -> pl.DataFrame | None:
    """The quick way, for blocks of even rows. None where the block needs a more forgiving one."""
    if separator in fields.SPACE_RUNS:
        if b'"' in data:
            return None
        data, separator = fields.with_tabs(data, separator), "\t"
    if not separator.isascii() or not fields.is_strict(data, separator):
        return None
    # Polars would take "x^" for the start of a compressed file. No other such mark can be text.
    skipped = int(data.startswith(b"x"))
    has_commas = plan.decimal == ","
    read = partial(
        pl.read_csv,
        b"\n" + data if skipped else data,
        skip_lines=skipped,
        has_header=False,
        separator=separator,
        quote_char='"' if b'"' in data else None,
        decimal_comma=has_commas,
    )
    # With a decimal comma, Polars would still take 1.234 for a decimal.
    with_commas = [name for name, kind in plan.schema.items() if kind.is_float()] if has_commas else []
    late = plan.gappy.union(with_commas if b"." in data else [])
    try:
        frame = read(schema=plan.with_texts(late))
    except pl.exceptions.PolarsError:
        try:
            frame = read(schema=plan.with_texts(late := frozenset(plan.schema)))
        except pl.exceptions.PolarsError:
            return None
    if frame[:, -1].has_nulls() and fields.count(data, separator) < frame.height * (frame.width - 1):
        return None
    return with_numbers(frame, plan) if late else frame


def with_numbers(frame: pl.DataFrame, plan: Plan) -> pl.DataFrame:
    """Parse the number columns that came as texts, where nothing worse than NA stands in the way."""
    if frame.width > frame.height:
        return frame  # Column by column would cost more than it saves.
    parsed, texts = [], [name for name, kind in frame.schema.items() if kind == pl.String]
    for kind in (pl.Int64, pl.Float64):
        cells = digits = pl.col([name for name in texts if plan.schema[name] == kind])
        if plan.decimal == "," and kind is pl.Float64:
            digits = pl.when(~cells.str.contains(".", literal=True)).then(cells)
            digits = digits.str.replace(",", ".", literal=True)
        numbers = digits.cast(kind, strict=False).cast(pl.Float64)
        parsed.append(numbers.fill_null(pl.when(cells.is_in(COMMON_GAPS)).then(np.nan)))
    return frame.with_columns(
        column for column in frame.select(parsed) if column.null_count() == frame[column.name].null_count()
    )
