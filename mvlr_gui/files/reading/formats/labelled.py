"""Stata, SPSS and SAS files, whose codes may have labels."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import polars as pl

from engine.errors import InputError
from engine.progress import Progress
from mvlr_gui.files.reading.formats import frames
from mvlr_gui.files.reading.formats.books.sheet import clock
from mvlr_gui.files.reading.limits import check_size
from mvlr_gui.files.reading.options import Note, Override, Reading, ReadOptions, Remedy, Way
from mvlr_gui.files.reading.wording import examples, first_few, quoted

PARSERS = {
    rb"<stata_dta>|[\x66-\x73][\x00-\x02]\x01": ("Stata", "read_dta"),
    rb"\$FL[23]@": ("SPSS", "read_sav"),
    rb".{40}ASCII SPSS PORT FILE": ("SPSS", "read_por"),
    rb"\x00{12}\xc2\xea\x81\x60": ("SAS", "read_sas7bdat"),
    rb"HEADER RECORD\*{7}LIB(?:RARY|V8)": ("SAS", "read_xport"),
}
MARK = b"|".join(PARSERS)
XPT_RECORD, XPT_ROWS = 80, b"HEADER RECORD*******OBS"


def parsed(data: bytes, options: ReadOptions, most_rows: int = 0) -> tuple[str, pl.DataFrame, list[Note]]:
    """The package's name, the table, and what was made of its codes."""
    import pyreadstat

    kind, parser = next(found for mark, found in PARSERS.items() if re.match(mark, data, re.DOTALL))

    def parse(**more: Any) -> tuple[pl.DataFrame, Any]:
        if options.encoding and parser != "read_por":
            more["encoding"] = options.encoding
        try:
            return getattr(pyreadstat, parser)(io.BytesIO(data), output_format="polars", **more)  # type: ignore[no-any-return]
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, OverflowError) as error:
            raise InputError(f"This {kind} file is damaged or cannot be read: {error}.") from error

    declared = {"user_missing": True} if parser == "read_sav" else {}
    about = parse(metadataonly=True, **declared)[1]
    if parser == "read_xport" and ends_early(data, sum(about.variable_storage_width.values())):
        raise InputError("This SAS file is cut short. Copy or download it again.")
    check_size(about.number_rows or 0, len(about.column_names))
    keeps_missing = options.asks(Way.DECLARED_MISSING_KEPT)
    frame = parse(row_limit=most_rows, **(declared if keeps_missing else {}))[0]
    # The single-precision 3.1 is 3.0999999 as a double.
    singles = [name for name, stored in about.readstat_variable_types.items() if stored == "float"]
    frame = frame.with_columns(
        pl.col(name).cast(pl.Float32).cast(pl.String).cast(pl.Float64)
        for name in singles
        if frame.schema[name].is_float()
    )
    timed = [name for name, stored in frame.schema.items() if stored == pl.Time]
    if timed and parser != "read_dta":
        # The library turns a duration of 26 hours into two o'clock.
        seconds = parse(row_limit=most_rows, usecols=timed, disable_datetime_conversion=True)[0]
        frame = frame.with_columns(column.map_elements(clock, pl.String) for column in seconds)
    notes = []
    if about.missing_ranges and not keeps_missing:
        text = f"Took the codes that the file declares missing as missing, in {listed(about.missing_ranges)}."
        notes.append(Note(text, Remedy("Keep these codes", Override(Way.DECLARED_MISSING_KEPT))))
    if not options.asks(Way.CODES):
        frame, said = with_labels(frame, about.variable_value_labels)
        notes += said
    return kind, frame, notes


def ends_early(xpt: bytes, row_size: int) -> bool:
    """The library stops without a word. A whole file ends after a row, padded with spaces to a record."""
    spare = (len(xpt) - xpt.find(XPT_ROWS) - XPT_RECORD) % max(row_size, 1) if xpt.count(XPT_ROWS) == 1 else 0
    return bool(len(xpt) % XPT_RECORD or xpt[len(xpt) - spare :].strip(b" \0"))


def with_labels(
    frame: pl.DataFrame, labels: Mapping[str, Mapping[Any, str]]
) -> tuple[pl.DataFrame, list[Note]]:
    """Labels replace the codes of a column only if each has one: an age with 99 for "refused" is a number."""
    worded, lone = [], []
    for name, meanings in labels.items():
        codes = [code for code in frame[name].unique(maintain_order=True) if code not in (None, "")]
        known = {code: meanings[code] for code in codes if meanings.get(code)}
        if known and len(known) == len(codes):
            worded.append(frame[name].replace_strict(codes, list(distinct(known)), default=None))
        else:
            lone += [
                (quoted(name), f"{code} = {label}".replace(".0 =", " =")) for code, label in known.items()
            ]
    notes = []
    if worded:
        text = f"Read the labels in place of the codes in {listed(column.name for column in worded)}."
        notes.append(Note(text, Remedy("Use the codes", Override(Way.CODES))))
    if lone:
        notes.append(Note(f"Kept the values of columns in which only some have a label: {examples(lone)}."))
    return frame.with_columns(worded), notes


def distinct(labels: Mapping[Any, str]) -> Iterator[str]:
    counts = Counter(labels.values())
    return (label if counts[label] == 1 else f"{label} (code {code})" for code, label in labels.items())


def listed(names: Iterable[str]) -> str:
    return first_few([quoted(name) for name in names])


def first_rows(data: bytes, options: ReadOptions, count: int) -> list[tuple[str, ...]]:
    return frames.first_rows(parsed(data, options, count)[1].lazy(), options, count)


def read(data: bytes, options: ReadOptions, progress: Progress) -> Reading:
    progress(0)
    kind, frame, notes = parsed(data, options)
    return frames.read(frame.lazy(), kind, notes, options, progress)
