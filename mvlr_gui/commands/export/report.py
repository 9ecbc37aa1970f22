"""The lab report's pictures, which are light whatever the theme, and its PDF."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QBuffer, QEventLoop, QMarginsF, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtWidgets import QApplication, QWidget

from engine.progress import Progress
from mvlr_gui.commands.export.pictures import SHARPNESS, Picture, place_in, png_bytes
from mvlr_gui.files.exports.report import PAGE_WIDTH, Illustration, report_html
from mvlr_gui.files.writing import replacing
from mvlr_gui.state.lab import Lab
from mvlr_gui.tabs.descent import PANELS
from mvlr_gui.theme import LIGHT
from mvlr_gui.widgets.panel import Card, Panel
from mvlr_gui.widgets.plot import Plot

HEIGHTS = {"contours": 370, "cost": 230, "fit": 250}
"""The panels that every report has."""


def _pictures(card: Card) -> list[tuple[str, QImage]]:
    picture = Picture(card, [plot for plot in card.findChildren(Plot) if plot.isVisible()], LIGHT)
    is_empty = all("message" in plot.marks for plot in picture.plots)
    return [] if is_empty else [(picture.title, picture.image())]


def _pictures_of_page(lab: Lab, page: QWidget) -> list[tuple[str, QImage]]:
    """Its panels hold what the user chose or timed there, so they themselves draw for `lab`, for a moment."""
    panels = {panel: panel.lab for panel in page.findChildren(Panel) if panel.isVisible()}
    cards = [card for card in panels if isinstance(card, Card) and card.objectName() not in HEIGHTS]
    cards.sort(key=lambda card: place_in(page, card))
    try:
        _draw_from(dict.fromkeys(panels, lab))
        return [each for card in cards for each in _pictures(card)]
    finally:
        _draw_from(panels)


def _draw_from(labs: Mapping[Panel, Lab]) -> None:
    for panel, lab in labs.items():
        panel.lab = lab
    for panel in labs:
        panel.invalidate()


def _standard_picture(lab: Lab, name: str) -> list[tuple[str, QImage]]:
    card = PANELS[name][1](lab)
    card.setFont(QFont(QApplication.font().family(), 9))
    card.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    card.setFixedSize(PAGE_WIDTH, HEIGHTS[name])
    card.show()
    card.invalidate()
    pictures = _pictures(card)
    card.hide()
    card.deleteLater()
    return pictures


class Report:
    """Takes what it needs from the window at once. `write` is for a background job."""

    def __init__(self, lab: Lab, page: QWidget) -> None:
        assert lab.results
        self._contents = lab.document.project, lab.results, dict(lab.pinned)
        printed = lab.finished_copy(LIGHT)
        self._pictures = [each for name in HEIGHTS for each in _standard_picture(printed, name)]
        self._pictures += _pictures_of_page(printed, page)
        printed.jobs.shut_down()
        printed.deleteLater()

    def write(self, path: Path, progress: Progress) -> None:
        illustrations = [
            Illustration(title, png_bytes(image), image.width() / SHARPNESS)
            for title, image in self._pictures
        ]
        is_pdf = path.suffix.lower() == ".pdf"
        html = report_html(*self._contents, illustrations, progress, for_browser=not is_pdf)
        content = _pdf(html) if is_pdf else html.encode()
        progress(1)
        with replacing(path) as stream:
            stream.write(content)


def keep_headings_with_text(document: QTextDocument) -> None:
    """Qt has no rule of its own against a heading that is the last thing on its page."""

    def page_of(block: QTextBlock) -> float:
        top, lines = document.documentLayout().blockBoundingRect(block).top(), block.layout()
        # A block may have no lines, and Qt crashes when asked for one that is not there.
        first = lines.lineAt(0).rect().center().y() if lines.lineCount() else 0
        return (top + first) // document.pageSize().height()

    for block in map(document.findBlockByNumber, range(document.blockCount())):
        if not block.blockFormat().headingLevel():
            continue
        document.pageCount()  # Finishes the layout, which Qt otherwise does bit by bit.
        text = block
        while (text.blockFormat().headingLevel() or not text.text()) and text.next().isValid():
            text = text.next()
        if page_of(text) > page_of(block):
            style = block.blockFormat()
            style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(block).setBlockFormat(style)


def _pdf(html: str) -> bytes:
    _ = QEventLoop()  # Laying text out starts timers, which a thread can only have with one of these.
    buffer, document = QBuffer(), QTextDocument(useDesignMetrics=True, documentMargin=0)
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(20, 18, 20, 18), QPageLayout.Unit.Millimeter)
    writer.setCreator("MVLR Lab")
    scale = writer.width() / PAGE_WIDTH
    page = QRectF(0, 0, PAGE_WIDTH, writer.height() // scale)
    document.setHtml(html)
    document.setPageSize(page.size())
    keep_headings_with_text(document)
    writer.setTitle(document.metaInformation(QTextDocument.MetaInformation.DocumentTitle))
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number in range(document.pageCount()):
            if number:
                writer.newPage()
            painter.resetTransform()
            painter.scale(scale, scale)
            painter.translate(0, -number * page.height())
            document.drawContents(painter, page.translated(0, number * page.height()))
    return bytes(buffer.data().data())
