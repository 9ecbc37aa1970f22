"""The report's HTML. It keeps to the part that Qt can also set as a PDF, and all text is escaped here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import groupby
from math import ceil

from mvlr_gui.study.project.report import Illustration, Listing, Part, ReportItem

PAGE_WIDTH = 640
"""In pixels. It fits between the margins of A4 and of Letter."""
TALLEST_PICTURE = 760
LINE_CHARACTERS = 96  # What a row of a wide table holds, with the gaps between its cells.
WRAPPED_CHARACTERS = 18  # A longer cell may take several lines.

_BROWSER_STYLE = f"""
body {{ max-width: {PAGE_WIDTH}px; margin: 24px auto; }}
img {{ max-width: 100%; }}
tr {{ break-inside: avoid; }}
h2, h3, h4 {{ break-after: avoid; }}
"""
_STYLE = """
body { font-family: 'DejaVu Sans', sans-serif; font-size: 10pt; color: #1b2330; background: #ffffff; }
h2 { color: #0068b0; margin-top: 22px; margin-bottom: 6px; }
h3 { margin-top: 14px; margin-bottom: 4px; }
h4 { margin-top: 0px; margin-bottom: 4px; font-size: 9pt; font-weight: normal; color: #5b6676; }
p { margin-top: 6px; margin-bottom: 6px; }
table { border-collapse: collapse; margin-top: 6px; margin-bottom: 6px; font-size: 9pt; }
th, td { padding: 3px 6px; border-bottom: 1px solid #d3d8e0; overflow-wrap: anywhere; }
table.wide { font-size: 7.5pt; }
table.wide th, table.wide td { padding: 3px; }
td.picture { padding: 0px; border-bottom: none; }
td.short { white-space: nowrap; }
th { background: #f1f3f6; }
.muted { color: #5b6676; }
.said { font-size: 9pt; margin-top: 3px; margin-bottom: 3px; }
.equation { font-weight: bold; }
.typed { white-space: pre-wrap; }
"""


def page(title: str, byline: str, sections: Mapping[str, Iterable[str]], for_browser: bool) -> str:
    """A section with nothing in it is left out."""
    style = _STYLE + _BROWSER_STYLE if for_browser else _STYLE
    bodies = {heading: "\n".join(parts) for heading, parts in sections.items()}
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(title)}</title><style>{style}</style></head>",
            f"<body><h1>{escape(title)}</h1>",
            paragraph(byline, "muted"),
            *(f"<h2>{heading}</h2>\n{body}" for heading, body in bodies.items() if body),
            "</body></html>\n",
        ]
    )


def fragment(body: str) -> str:
    """For a preview."""
    return f"<html><head><style>{_STYLE}</style></head><body>{body}</body></html>"


def paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>' if text.strip() else ""


def table(headers: Sequence[str], rows: Sequence[Sequence[str]], words: Sequence[int] = (0,)) -> str:
    """`words` are the columns that are not numbers. Columns that the page has no room for follow below."""
    count = max(map(len, [headers, *rows]))
    kind = "wide" if count > 6 else "plain"

    def line(tag: str, cells: Sequence[str], places: Sequence[int]) -> str:
        tags = (_cell(tag, cells[place], place in words) for place in places if place < len(cells))
        return f"<tr>{''.join(tags)}</tr>"

    def piece(places: Sequence[int]) -> str:
        head = f"<thead>{line('th', headers, places)}</thead>" if headers else ""
        body = "\n".join(line("td", row, places) for row in rows)
        return f'<table class="{kind}" width="100%">{head}\n{body}\n</table>'

    def width(place: int) -> int:
        cells = max((len(row[place]) for row in rows if place < len(row)), default=0)
        heading = headers[place].split() if place < len(headers) else []
        return 2 + max(min(cells, WRAPPED_CHARACTERS), *map(len, heading), 0)

    return "\n".join(map(piece, _side_by_side(list(map(width, range(count))), len(rows) > 1 or 0 in words)))


def _cell(tag: str, text: str, is_words: bool) -> str:
    kind = ' class="short"' if len(text) <= WRAPPED_CHARACTERS else ""
    return f'<{tag} align="{"left" if is_words else "right"}"{kind}>{escape(text)}</{tag}>'


def _side_by_side(widths: Sequence[int], first_names_the_rows: bool) -> Iterator[list[int]]:
    repeated = [0] if first_names_the_rows else []
    # Pieces of about one width, and not a full one and a lone column.
    share = sum(widths) / ceil(sum(widths) / LINE_CHARACTERS or 1)
    places: list[int] = []
    for place, width in enumerate(widths):
        used = sum(widths[each] for each in places)
        is_full = used + width > LINE_CHARACTERS or used - sum(widths[: len(repeated)]) >= share
        if is_full and len(places) > len(repeated):
            yield places
            places = [*repeated]
        places.append(place)
    if places:
        yield places


def pictures(illustrations: Iterable[Illustration]) -> str:
    """As the rows of a table, so that a page never parts a picture from its caption."""
    rows = []
    for is_half, neighbours in groupby(illustrations, lambda each: each.is_half):
        cells, across = list(map(_picture_cell, neighbours)), 2 if is_half else 1
        rows += ["".join(cells[first : first + across]) for first in range(0, len(cells), across)]
    return "\n".join(f'<table width="100%"><tr>{row}</tr></table>' for row in rows)


def _picture_cell(illustration: Illustration) -> str:
    caption = "".join(f"<br>{escape(line)}" for line in illustration.caption.splitlines())
    place = f'align="center" valign="top" width="{50 if illustration.is_half else 100}%"'
    return f'<td class="picture" {place}>{_image(illustration)}{caption}</td>'


def _image(illustration: Illustration) -> str:
    (wide, high), room = illustration.pixels, PAGE_WIDTH // 2 - 8 if illustration.is_half else PAGE_WIDTH - 4
    width = max(round(min(room, wide / 2, TALLEST_PICTURE * wide / high)), 1)
    source = f"data:image/png;base64,{illustration.png}"
    return f'<img src="{source}" width="{width}" alt="{escape(illustration.title)}">'


def item_html(item: ReportItem, number: int) -> str:
    return f"<h3>{number}. {escape(item.title)}</h3>\n{contents_html(item)}\n{paragraph(item.note, 'typed')}"


def contents_html(item: ReportItem) -> str:
    return "\n".join([f"<h4>{escape(item.source)}</h4>" if item.source else "", *_parts(item.parts)])


def _parts(parts: Sequence[Part]) -> Iterator[str]:
    for _, neighbours in groupby(parts, type):
        alike = list(neighbours)
        yield pictures(part for part in alike if isinstance(part, Illustration))
        for part in alike:
            if isinstance(part, Listing):
                yield table(part.headers, part.rows, part.words)
            elif isinstance(part, str):
                yield from (paragraph(line, "said") for line in part.splitlines())
