"""OpenDocument spreadsheets, in which one element may stand for a million equal cells."""

import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, ParseError, iterparse
from zipfile import ZipFile

import numpy as np

from engine.progress import Progress
from mvlr_gui.files.reading.finding.grid import Block
from mvlr_gui.files.reading.formats.books.sheet import (
    DAY_SECONDS,
    UNSAVED,
    Cell,
    Damaged,
    Locked,
    Sheet,
    clock,
)

TABLE, OFFICE, TEXT, STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("table", "office", "text", "style")
)
ROW, SHEET, NAMED_STYLE, PARAGRAPH = f"{TABLE}table-row", f"{TABLE}table", f"{STYLE}style", f"{TEXT}p"
REPEATS, MERGED_ROWS, FORMULA = (
    f"{TABLE}number-columns-repeated",
    f"{TABLE}number-rows-spanned",
    f"{TABLE}formula",
)
KIND, VALUE = f"{OFFICE}value-type", f"{OFFICE}value"
SPACES = (f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break")
DURATION = re.compile(r"(-)?P(?:0Y)?(?:0M)?(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
ERROR = re.compile(r"#[^#]|Err:")


@dataclass
class Contents:
    blocks: list[tuple[int, int, int, int]] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    merged: list[Block] = field(default_factory=list)
    height: int = 0
    is_visible: bool = True

    def add_row(self, row: Element) -> None:
        top, right = self.height, 0
        self.height += int(row.get(f"{TABLE}number-rows-repeated", 1))
        for cell in row:
            left, right = right, right + int(cell.get(REPEATS, 1))
            if (value := value_of(cell)) != "":
                self.blocks.append((top, self.height, left, right))
                self.cells.append(value)
                if rows := cell.get(MERGED_ROWS):
                    self.merged.append(Block(top, top + int(rows), left, right))


class OdsBook:
    def __init__(self, archive: ZipFile, progress: Progress) -> None:
        self._sheets: dict[str, Contents] = {}
        hidden_styles, contents = set(), Contents()
        size = archive.getinfo("content.xml").file_size
        try:
            with archive.open("content.xml") as file:
                for _, element in iterparse(file):
                    if element.tag == ROW:
                        contents.add_row(element)
                        element.clear()
                        progress(file.tell() / size)
                    elif element.tag == SHEET:
                        contents.is_visible = element.get(f"{TABLE}style-name") not in hidden_styles
                        self._sheets[element.get(f"{TABLE}name", "")], contents = contents, Contents()
                    elif element.tag == NAMED_STYLE and element.findall(f"*[@{TABLE}display='false']"):
                        hidden_styles.add(element.get(f"{STYLE}name"))
        except (ParseError, ValueError) as error:
            locked = b"encryption-data" in archive.read("META-INF/manifest.xml")
            raise (Locked if locked else Damaged) from error
        self.sheet_names = list(self._sheets)

    def is_visible(self, name: str) -> bool:
        return self._sheets[name].is_visible

    def sheet(self, name: str, most_rows: int | None = None) -> Sheet:
        contents = self._sheets[name]
        return Sheet.of_blocks(name, np.array(contents.blocks), contents.cells, contents.merged)


def value_of(cell: Element) -> Cell:
    kind, computed = cell.get(KIND), FORMULA in cell.attrib
    # A formula's error may be saved as the number 0, with its name as the text.
    if (number := cell.get(VALUE)) and kind != "string" and not (computed and ERROR.match(text_of(cell))):
        return float(number)
    if kind == "date" and (date := cell.get(f"{OFFICE}date-value")):
        return date.replace("T", " ")
    if kind == "time" and (time := DURATION.fullmatch(cell.get(f"{OFFICE}time-value", ""))):
        days, hours, minutes, seconds = (float(part or 0) for part in time.groups()[1:])
        return clock((-1 if time[1] else 1) * (days * DAY_SECONDS + hours * 3600 + minutes * 60 + seconds))
    if kind == "boolean":
        return cell.get(f"{OFFICE}boolean-value", "")
    text = cell.get(f"{OFFICE}string-value") or text_of(cell)
    return UNSAVED if computed and kind != "string" and not len(cell) else text


def text_of(cell: Element) -> str:
    """Its paragraphs, without any comment on the cell."""
    paragraphs = cell.findall(PARAGRAPH)
    if len(paragraphs) == 1 and not len(paragraphs[0]):
        return paragraphs[0].text or ""
    for paragraph in paragraphs:
        for part in paragraph.iter():
            if part.tag in SPACES:
                part.text = " "
    return "\n".join("".join(paragraph.itertext()) for paragraph in paragraphs)
