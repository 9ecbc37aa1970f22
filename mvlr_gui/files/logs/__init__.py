"""Reading the log of another program's descent: a table of any format, or the lines that it printed."""

from pathlib import Path

from engine.errors import InputError
from engine.progress import Progress, no_progress
from mvlr_gui.files.logs.printed import printed_columns
from mvlr_gui.files.reading import ReadOptions, read_table, read_text
from mvlr_gui.files.reading.options import Override, Precedent, Reading, Way
from mvlr_gui.study.checking.entries import Entries
from mvlr_gui.study.data.table import Table

# Every cell as it is spelt, since its digits count, and no row is a total.
_VERBATIM = ReadOptions(overrides=(Override(Way.ALL_ROWS),), like=Precedent(Table(()), ()))


def read_log(content: Path | str, progress: Progress = no_progress) -> Entries:
    """From a file, or from pasted text."""
    if isinstance(content, str):
        return _from_text(content, is_growing=False)
    if (text := text_of(content, progress)) is None:
        return _from_reading(read_table(content, _VERBATIM, progress))
    return _from_text(text, is_growing=True)


def text_of(path: Path, progress: Progress = no_progress, most: int = -1) -> str | None:
    """None for a workbook or the like."""
    from mvlr_gui.files.reading.formats import detection, source

    with detection.opened(path) as file:
        return (
            None if detection.binary_reader(file) else source.as_text(file, None, progress).stream.read(most)
        )


def _from_text(text: str, is_growing: bool) -> Entries:
    text = text.removeprefix("\ufeff").replace("−", "-")
    if not text.strip():
        raise InputError("The log is empty.")
    lines = text.rstrip().splitlines()
    # A program may be in the middle of its last line. A lone line is a final θ, and needs no line end.
    if is_growing and len(lines) > 1 and text[-1] not in "\r\n" and _is_cut(lines):
        text = "\n".join(lines[:-1])
    if columns := printed_columns(text):
        return Entries.of(columns)
    return _from_reading(read_text(text, _VERBATIM))


def _is_cut(lines: list[str]) -> bool:
    """Unless it closes a bracket or is as full as the lines before it, a last line cannot be trusted."""
    *before, last = lines[-3:]
    if last.endswith(("]", ")")) and last.count("[") <= last.count("]"):
        return False

    def shape(line: str) -> tuple[int, int]:
        cells = line.replace(",", " ").replace(";", " ").split() or [""]
        return len(cells), len(cells[-1].lstrip("-"))

    return len(before) < 2 or shape(last) < max(map(shape, before))


def _from_reading(reading: Reading) -> Entries:
    table = reading.written or reading.table
    rows = range(table.row_count)
    return Entries.of({column.name: [column.text(row) for row in rows] for column in table.columns})
