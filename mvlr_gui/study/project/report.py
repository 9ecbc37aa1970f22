"""What the user has collected for the lab report. An item is plain text and pixels, so it never changes."""

from base64 import b64decode
from dataclasses import dataclass, replace
from struct import unpack_from
from typing import TypeAlias

from engine.errors import InputError

MOST_ROWS = 100
MOST_PICTURE_BYTES = 30 * 1024**2  # As text. A project's index holds 64 MB, and a lesson may add to it.
LONGEST_SIDE = 8_000
_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


@dataclass(frozen=True)
class Illustration:
    title: str
    png: str
    """In base 64."""
    is_half: bool = False
    """Whether it takes half the width of the page, so that two stand side by side."""
    caption: str = ""

    def __post_init__(self) -> None:
        # Viewers go by a picture's content, and an SVG could name a file or an address.
        try:
            content = b64decode(self.png, validate=True)
        except ValueError:
            content = b""
        if not content.startswith(_PNG_START) or len(content) < len(_PNG_START) + 8:
            raise InputError("A picture in the report is not a PNG.")
        if not all(0 < side <= LONGEST_SIDE for side in self.pixels):
            raise InputError(f"A picture in the report is not 1 to {LONGEST_SIDE:,} pixels a side.")

    @property
    def pixels(self) -> tuple[int, int]:
        width, height = unpack_from(">II", b64decode(self.png[:32]), len(_PNG_START))
        return width, height


@dataclass(frozen=True)
class Listing:
    headers: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    words: tuple[int, ...] = (0,)
    """The columns that are not numbers, and so stand to the left."""


Part: TypeAlias = Illustration | Listing | str


@dataclass(frozen=True)
class ReportItem:
    title: str
    parts: tuple[Part, ...]
    source: str = ""
    """The data and the model that it showed."""
    note: str = ""


@dataclass(frozen=True)
class Report:
    title: str = ""
    """Empty is the project's."""
    author: str = ""
    items: tuple[ReportItem, ...] = ()
    with_fit: bool = True
    """Whether the items are followed by the fit as it stands at the export."""

    def adding(self, item: ReportItem) -> "Report":
        parts = (part for each in (*self.items, item) for part in each.parts)
        if sum(len(part.png) for part in parts if isinstance(part, Illustration)) > MOST_PICTURE_BYTES:
            raise InputError(
                f"The report has room for {MOST_PICTURE_BYTES >> 20} MB of pictures. Remove some to add more."
            )
        return replace(self, items=(*self.items, item))

    def joined(self, later: "Report") -> "Report":
        title, author = self.title or later.title, self.author or later.author
        return replace(self, title=title, author=author, items=self.items + later.items)
