"""What the reader is told, and what it answers."""

from dataclasses import dataclass

from engine.errors import InputError
from mvlr_gui.study.data.table import Table


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means "work it out"."""

    separator: str | None = None
    """One character. A space stands for any run of spaces, and two for a run of two or more."""
    decimal: str | None = None
    header_row: int | None = None
    """The line or sheet row that holds the names, from 1. Zero means that there is no header."""
    sheet: str | None = None
    encoding: str | None = None
    day_first: bool | None = None


AUTOMATIC = ReadOptions()


@dataclass(frozen=True)
class Reading:
    table: Table
    options: ReadOptions
    """As settled. What does not apply to this file stays None."""
    sheets: tuple[str, ...] = ()
    summary: str = ""
    """One line on how the file was read."""
    notes: tuple[str, ...] = ()
    """What was skipped, and which cells could not be read."""


class Ambiguous(InputError):
    """The file has two readings. Read it again with `option` set to one of the choices' values."""

    def __init__(self, message: str, option: str, choices: tuple[tuple[str, str | bool], ...]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = choices
