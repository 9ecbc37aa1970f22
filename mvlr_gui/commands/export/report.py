"""The lab report as a file, with the pictures of the fit that it ends on."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QImage
from PySide6.QtWidgets import QApplication

from engine.progress import Progress
from mvlr_gui.commands.export.collecting import drawn_plots, illustration
from mvlr_gui.commands.export.paging import write_page
from mvlr_gui.commands.export.pictures import Picture
from mvlr_gui.files.exports.report import report_html
from mvlr_gui.files.exports.report_markup import PAGE_WIDTH
from mvlr_gui.state.lab import Lab
from mvlr_gui.tabs.descent import PANELS
from mvlr_gui.theme import LIGHT

HEIGHTS = {"contours": 370, "cost": 230, "fit": 250}


def _pictures_of_fit(lab: Lab) -> dict[str, QImage]:
    printed, pictures = lab.finished_copy(LIGHT), {}
    for name, height in HEIGHTS.items():
        card = PANELS[name][1](printed)
        card.setFont(QFont(QApplication.font().family(), 9))
        card.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        card.setFixedSize(PAGE_WIDTH, height)
        card.show()
        card.invalidate()
        if plots := drawn_plots(card):
            picture = Picture(card, plots, LIGHT)
            pictures[picture.title] = picture.image()
        card.hide()
        card.deleteLater()
    printed.jobs.shut_down()
    printed.deleteLater()
    return pictures


class ReportFile:
    """Takes what it needs from the window at once. `write` is for a background job."""

    def __init__(self, lab: Lab) -> None:
        project = lab.document.project
        results = lab.results if project.report.with_fit else None
        self._contents = project, results, dict(lab.pinned)
        self._pictures = _pictures_of_fit(lab) if results else {}

    def write(self, path: Path, progress: Progress) -> None:
        illustrations = [illustration(title, image) for title, image in self._pictures.items()]
        html = partial(report_html, *self._contents, illustrations, progress)
        write_page(path, lambda for_browser: html(for_browser=for_browser), progress)
