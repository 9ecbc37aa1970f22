"""Turns what any part of the window shows into the parts of a report's item. No panel need take part."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPalette, QRegion
from PySide6.QtWidgets import QLabel, QTableView, QWidget

from mvlr_gui.commands.export.pictures import SHARPNESS, Picture, png_bytes
from mvlr_gui.files.exports.report_markup import PAGE_WIDTH
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.project.report import LONGEST_SIDE, MOST_ROWS, Illustration, Listing, Part
from mvlr_gui.theme import look_for, palette_for
from mvlr_gui.widgets.grid import TextGrid
from mvlr_gui.widgets.messages import NoticeLine
from mvlr_gui.widgets.panel import Card, Panel
from mvlr_gui.widgets.plot import Plot
from mvlr_gui.widgets.sheet.view import SheetView
from mvlr_gui.widgets.text import LineLabel

EXCERPT_ROWS = 20  # Of a table with more than `MOST_ROWS`.
MOST_COLUMNS = 30
LONGEST_CELL = 300
PAGE_LINES = 42  # The page is as wide as this many lines of a plot's text are high.
HALF_SHAPE, FLATTEST, TALLEST = 0.85, 0.4, 0.62  # A plot's height, as a share of its width.


def illustration(title: str, image: QImage, is_half: bool = False) -> Illustration:
    return Illustration(title, b64encode(png_bytes(image)).decode(), is_half)


def drawn_plots(area: QWidget) -> list[Plot]:
    plots = [area] if isinstance(area, Plot) else area.findChildren(Plot)
    return [plot for plot in plots if plot.isVisible() and "message" not in plot.marks]


def collect(lab: Lab, area: QWidget) -> tuple[Part, ...]:
    """Plots and drawings become pictures, and tables and words stay text. Controls are passed over."""
    pieces, parts = list(_pieces(area)), list[Part]()
    pictured = [piece for piece in pieces if drawn_plots(piece)]
    captioned: QWidget | None = None
    with _in_light(lab, area):
        for piece in pieces:
            if piece in pictured:
                parts.append(_plots(lab, piece, len(pictured)))
                captioned = piece.parentWidget()
            elif isinstance(piece, QTableView):
                parts += _listing(piece)
            elif isinstance(piece, QLabel) and piece.textFormat() == Qt.TextFormat.PlainText:
                last = parts[-1] if isinstance(captioned, Card) and captioned.isAncestorOf(piece) else None
                if isinstance(last, Illustration) and last.is_half:
                    parts[-1] = replace(last, caption=f"{last.caption}\n{piece.text()}".strip())
                else:
                    parts.append(piece.text())
            elif not isinstance(piece, Plot):
                parts.append(_drawing(lab, piece))
    return tuple(filter(None, parts))


def _pieces(widget: QWidget) -> Iterator[QWidget]:
    """In reading order."""
    inside = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    children = [child for child in inside if child.isVisible() and not child.isWindow()]
    if isinstance(widget, NoticeLine):
        yield widget.words
    elif isinstance(widget, QLabel):
        if widget.text() and _is_finding(widget):
            yield widget
    elif isinstance(widget, Plot | QTableView) or _is_drawing(widget):
        yield widget
    else:
        if isinstance(widget, Card):
            children = [child for child in children if widget.header.indexOf(child) < 0]
        for child in sorted(children, key=lambda child: (child.y(), child.x())):
            yield from _pieces(child)


def _is_finding(words: QLabel) -> bool:
    """Any other label names a control, or says how to use it."""
    is_headline = isinstance(words, LineLabel) and not words.property("muted")
    return is_headline or words.wordWrap() or words.textFormat() == Qt.TextFormat.RichText


def _is_drawing(widget: QWidget) -> bool:
    """Whether a panel's own code paints it. Controls are Qt's, or shared."""
    painter = getattr(type(widget).paintEvent, "__module__", None) or ""
    return painter.startswith("mvlr_gui.panels.") and not isinstance(widget, Panel)


@contextmanager
def _in_light(lab: Lab, area: QWidget) -> Iterator[None]:
    """Paper is white. No event is handled meanwhile, so the window never shows it."""
    shown = lab.look
    # A panel may hand its colours to those inside it, so all that are on show redraw.
    panels = [panel for panel in area.window().findChildren(Panel) if panel.isVisible()] if shown.dark else []
    try:
        lab.look = replace(look_for(False, shown.projector), text_scale=shown.text_scale)
        for panel in panels:
            panel.invalidate()
        yield
    finally:
        lab.look = shown
        for panel in panels:
            panel.invalidate()


def _plots(lab: Lab, plot: QWidget, among: int) -> Illustration:
    is_half = among > 1 and plot.width() < 2.2 * plot.height()
    width = PAGE_LINES * plot.fontMetrics().height() * (0.56 if is_half else 1)
    shape = HALF_SHAPE if is_half else min(max(plot.height() / plot.width(), FLATTEST), TALLEST)
    pixels = QSize(round(width), round(width * shape)) * SHARPNESS
    picture = Picture(plot, drawn_plots(plot), lab.look, pixels=pixels, titled=among > 1)
    return illustration(picture.title, picture.image(), is_half)


def _drawing(lab: Lab, widget: QWidget) -> Illustration:
    scale = min(SHARPNESS, 3 * PAGE_WIDTH / widget.width(), LONGEST_SIDE / (widget.height() + 1))
    image = QImage(widget.size() * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    image.fill(QColor(lab.look.card))
    widget.setPalette(palette_for(lab.look))
    with QPainter(image) as painter:
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    widget.setPalette(QPalette())
    return illustration(widget.accessibleName(), image)


def _listing(view: QTableView) -> Iterator[Part]:
    model = view.model()
    height, width = model.rowCount(), model.columnCount()
    if isinstance(view, SheetView):  # It has spare cells to type into.
        height, width = view.cells.row_count, view.cells.sheet.width
    rows = _excerpt(height, view.rowAt(0), MOST_ROWS, EXCERPT_ROWS)
    columns = _excerpt(width, view.columnAt(0), MOST_COLUMNS, MOST_COLUMNS)
    if not (rows and columns):
        return
    across = [model.headerData(j, Qt.Orientation.Horizontal) for j in columns]
    lines = [across, *([model.index(i, j).data() for j in columns] for i in rows)]
    words = [place for place, j in enumerate(columns) if _holds_words(view, j)]
    if view.verticalHeader().isVisible():
        down = ["", *(model.headerData(i, Qt.Orientation.Vertical) for i in rows)]
        lines = [[title, *line] for title, line in zip(down, lines, strict=True)]
        words = [0, *(place + 1 for place in words)]
    headers, *cells = (tuple(str(cell or "").strip()[:LONGEST_CELL] for cell in line) for line in lines)
    yield Listing(headers, tuple(cells), tuple(words))
    for name, taken, total in (("rows", rows, height), ("columns", columns, width)):
        if len(taken) < total:
            yield f"{len(taken)} of {total:,} {name} are listed."


def _holds_words(view: QTableView, place: int) -> bool:
    if isinstance(view, SheetView):
        return bool((column := view.cells.sheet.stored(place)) and column.levels)
    return isinstance(view, TextGrid) and place in view.cells.words


def _excerpt(total: int, first_in_view: int, most: int, length: int) -> range:
    if total <= most:
        return range(total)
    first = min(max(first_in_view, 0), total - length)
    return range(first, first + length)
