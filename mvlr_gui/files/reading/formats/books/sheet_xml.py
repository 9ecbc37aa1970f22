"""Searches in the XML of an xlsx sheet, which is cut between rows into stretches."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

import numpy as np
import polars as pl

from engine.types import Indices
from mvlr_gui.files.reading.finding.grid import Block
from mvlr_gui.files.reading.formats.books.sheet import COLUMN_COST, FREE_SPAN, UNSAVED, cell_name
from mvlr_gui.files.reading.formats.source import PIECE
from mvlr_gui.study.data.table import MAX_ROWS

NUMBERED_ROW = re.compile(rb"<(\w+:|)row\s(?:[^<>]*\s)?r=[\"']([0-9]+)[\"']")
CELL_NAME = "[A-Z]{1,3}[0-9]{1,9}"
FILLED_CELL = r' r=["\'](?:%s)["\'](?:[^>]*[^/>])?>\s*<(?:\w+:)?[vfi]'
BYTES_PER_CELL = 20
"""No filled cell takes less XML than this."""
MERGED = rf"mergeCell ref=\W{CELL_NAME}:{CELL_NAME}"
ERROR_KIND = ' t="e"'
FORMULA = r"<f(?: [^>]*)?(?:/>|>[^<]*</f>)"
NO_VALUE = rf'<c (r="\w+")(?: s="\d+"| t="n")*>{FORMULA}(?:<v ?/>|<v></v>)?</c>'
ZERO_VALUE = rf'<c (r="\w+")[^>]*>{FORMULA}<v>0</v></c>'
LONG_NUMBER = r"[0-9]*\.[0-9]{10}[0-9]*(?:[eE]\+?[0-9]+)?\s*<"
TINY_NUMBER = r"[eE]-[0-9]+\s*<"
TEXT_DECIMALS = 9
"""As a text, the library rounds a number to so many."""
ERROR_CELL = f"{ERROR_KIND}([^<>]*>)"
SHARED = "\ufdd0"
"""Stands before the number of a shared text. Unicode keeps it for such use."""
SHARED_CELL = r"""\st=["']s["']([^<>]*>[^<]*(?:</?(?:\w+:)?f\b[^<]*)*<(?:\w+:)?v\b[^<>]*>)\s*([0-9]+)\s*"""
TOP = "#TOP!"
"""Stands above a stretch, because the library does not say in which row its cells begin."""


@dataclass(frozen=True)
class Stretch:
    """Whole rows. The first stretch also has what comes before the rows, and the last what comes after."""

    data: bytes
    top: int
    """How many rows lie above it."""
    size_so_far: int
    prefix: str
    """Of its tags."""
    is_last: bool

    def xml(self) -> pl.Series:
        """A copy as one text, for searching."""
        return pl.Series([self.data.decode()])

    def as_sheet(self, left: int, unsaved: str | None) -> list[bytes]:
        """Given the pattern of `unsaved` formulas, these and errors become text, which the library keeps."""
        data, tag = self.data.replace(b' t="s"><v>', f' t="str"><v>{SHARED}'.encode()), self.prefix
        changes = {SHARED_CELL: f' t="str"${{1}}{SHARED}$2'} if b'"s"' in data or b"'s'" in data else {}
        if unsaved:
            changes |= {unsaved: f'<c $1 t="str"><v>{UNSAVED}</v></c>', ERROR_CELL: ' t="str"$1'}
        for pattern, change in changes.items():
            data = pl.Series([data.decode()]).str.replace_all(pattern, change).item().encode()
        mark = f'<{tag}c r="{cell_name(self.top - 1, left)}" t="str"><{tag}v>{TOP}</{tag}v></{tag}c>'
        start = f'<{tag}worksheet><{tag}sheetData><{tag}row r="{self.top}">{mark}</{tag}row>'
        end = f"</{tag}sheetData></{tag}worksheet>"
        return [start.encode() if self.top else b"", data, b"" if self.is_last else end.encode()]


def stretches(file: IO[bytes], size: int) -> Iterator[Stretch]:
    """Each has about `size` bytes. Rows that do not state their number stay with the one before."""
    held, top, total, start, prefix = list[bytes](), 0, 0, 0, ""
    while piece := file.read(PIECE):
        row = NUMBERED_ROW.search(piece) if total - start >= size else None
        if row and int(row[2]) > top + 1:
            start, prefix = total + row.start(), row[1].decode()
            yield Stretch(b"".join([*held, piece[: row.start()]]), top, start, prefix, is_last=False)
            held, top = [piece[row.start() :]], int(row[2]) - 1
        else:
            held.append(piece)
        total += len(piece)
    yield Stretch(b"".join(held), top, total, prefix, is_last=True)


@dataclass(frozen=True)
class Oddities:
    """What the library would drop."""

    is_rounded: bool
    """Whether some numbers have more digits than their texts will."""
    merged: list[Block]
    errors: int = 0
    formulas: int = 0
    valueless: int = 0
    zeros: int = 0

    @staticmethod
    def of(xml: pl.Series) -> "Oddities":
        if not xml.str.contains(f"mergeCell|{ERROR_KIND}|<f[ >/]").item():
            return Oddities(loses_digits(xml), [])
        ranges = xml.str.extract_all(MERGED).explode().str.slice(15)
        corners = positions(ranges.str.split(":").explode()).T.reshape(-1, 4).tolist()
        merged = [Block(top, bottom + 1, left, right + 1) for top, left, bottom, right in corners]
        patterns = (ERROR_KIND, FORMULA, NO_VALUE, ZERO_VALUE)
        return Oddities(
            loses_digits(xml), merged, *(xml.str.count_matches(pattern).item() for pattern in patterns)
        )


@np.errstate(over="ignore")
def loses_digits(xml: pl.Series) -> bool:
    """Most long numbers do not: Excel saves 37.137 as 37.136999999999999."""
    long = xml.str.extract_all(LONG_NUMBER).explode().str.head(-1).str.strip_chars()
    numbers = long.cast(pl.Float64, strict=False).drop_nulls().to_numpy()
    return bool((numbers.round(TEXT_DECIMALS) != numbers).any() or xml.str.contains(TINY_NUMBER).item())


def filled_cells(xml: pl.Series) -> Indices:
    return positions(xml.str.extract_all(FILLED_CELL % CELL_NAME).explode().str.slice(4, 12))


def far_cell(width: int, size: int) -> str:
    """Finds a cell beyond the rectangle of this width that `size` bytes of XML make affordable."""
    height = int(np.clip(max(FREE_SPAN, size // BYTES_PER_CELL) // width - COLUMN_COST, 1, MAX_ROWS))
    # Rounded down to one digit, so that few patterns need building.
    first, zeros = str(height)[0], len(str(height)) - 1
    last = cell_name(0, width - 1)[:-1]
    later = [f"{last[:at]}[A-Z--A-{letter}][A-Z]{{{len(last) - at - 1}}}" for at, letter in enumerate(last)]
    right = "|".join([*later, f"[A-Z]{{{len(last) + 1},}}"])
    return FILLED_CELL % f"(?:{right})[0-9]+|[A-Z]+(?:[{first}-9]|[0-9]{{2,}})[0-9]{{{zeros}}}"


def positions(texts: pl.Series) -> Indices:
    """The rows and the columns, from 0, of texts that start with a cell's name, such as B7."""
    marks = texts.drop_nulls().str.pad_end(13).str.join("").item().encode("ascii", "replace")
    found = np.zeros((2, len(marks) // 13), np.intp)
    inside = np.ones(found.shape[1], bool)
    for mark in np.frombuffer(marks, np.uint8).reshape(-1, 13).T:
        is_digit, is_letter = (mark >= ord("0")) & (mark <= ord("9")), mark >= ord("A")
        inside &= is_digit | is_letter
        if not inside.any():
            break
        found[0] = np.where(inside & is_digit, found[0] * 10 + mark - ord("0"), found[0])
        found[1] = np.where(inside & is_letter, found[1] * 26 + mark - ord("A") + 1, found[1])
    return found - 1


def listing_of(shared: bytes) -> tuple[bytes, int]:
    """A sheet with each of a workbook's shared texts in a row of its own, and how many there are."""
    count = pl.Series([shared.decode()]).str.count_matches(r"<(?:\w+:)?si[\s/>]").item()
    rows = pl.select(pl.format('<row><c t="s"><v>{}</v></c></row>', pl.int_range(count)).str.join("")).item()
    return f"<worksheet><sheetData>{rows}</sheetData></worksheet>".encode(), count
