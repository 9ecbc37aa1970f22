"""The actions that build the lab report: adding to it, arranging it, and the notes."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QWidget

from engine.errors import InputError
from mvlr_gui.actions import Menu
from mvlr_gui.commands.export.figure_options import FigureOptions
from mvlr_gui.study.project.project import View
from mvlr_gui.study.project.report import ReportItem
from mvlr_gui.widgets.panel import Panel
from mvlr_gui.window import MainWindow

if TYPE_CHECKING:
    from mvlr_gui.dialogs.report import ReportEditor

MESSAGE_MS = 8_000


class Reporting(QObject):
    def __init__(self, window: MainWindow, options: FigureOptions, export: Callable[[], None]) -> None:
        super().__init__(window)
        self._window, self._lab, self._options, self._export = window, window.lab, options, export
        self._editor: ReportEditor | None = None
        self._notes: QDialog | None = None
        self._awaited: dict[QWidget, View] = {}
        self._lab.reporting_asked.connect(self.add)
        self._lab.jobs.activity.connect(self._add_awaited, Qt.ConnectionType.QueuedConnection)

    def add_to(self, exports: Menu) -> None:
        window, lab = self._window, self._lab

        def can_export() -> bool:
            report = lab.document.project.report
            has_no_fit = not report.with_fit or bool(lab.fault)
            return not lab.opening.is_busy and (lab.is_current or (bool(report.items) and has_no_fit))

        text, tip = "&Lab report (HTML or PDF)…", "What you added to it, the fit, and your answers and notes"
        window.commands.add(
            "export_report", text, self._export, menu=exports, group=3, tip=tip, enabled=can_export
        )
        add = partial(window.commands.add, menu=window.menus.edit, group=6)
        tip = "Keep the enlarged panel, or else all that this page shows, as it is now"
        add("add_to_report", "A&dd to report", self._add_page, keys=["R"], tip=tip)
        tip = "Give the report a title, and arrange and annotate what you added"
        add("edit_report", "La&b report…", self._edit, keys=["Ctrl+R"], tip=tip)
        tip = "Your own notes, which are saved with the project and printed in the lab report"
        add("edit_notes", "&Notes…", self._edit_notes, tip=tip)

    def add(self, area: QWidget) -> None:
        """It waits for work in the background, so that the picture and its caption agree."""
        self._window.finish_typing()
        self._awaited[area] = self._lab.view
        self._add_awaited()

    def _edit(self) -> None:
        from mvlr_gui.dialogs.report import ReportEditor

        if not self._editor:
            self._editor = ReportEditor(self._window, self._lab.document, self._window.commands)
        self._open(self._editor)
        self._editor.start_typing()

    def _edit_notes(self) -> None:
        from mvlr_gui.dialogs.notes import NotesEditor

        self._notes = self._notes or NotesEditor(self._window, self._lab.document)
        self._open(self._notes)

    def _open(self, dialog: QDialog) -> None:
        self._window.closing.connect(dialog.close, Qt.ConnectionType.UniqueConnection)
        dialog.show()
        dialog.activateWindow()

    def _add_page(self) -> None:
        self.add(self._window.enlarger.card or self._window.stack)

    def _add_awaited(self) -> None:
        if any(lane.is_busy and not lane.writes for lane in self._lab.jobs.lanes):
            return
        areas, self._awaited = self._awaited, {}
        for area, view in areas.items():
            try:
                if view != self._lab.view or not area.isVisible():
                    raise InputError("Nothing was added to the report: the view changed before it was ready.")
                self._keep(self._item(area))
            except InputError as error:
                self._lab.notify(str(error), "warning")

    def _item(self, area: QWidget) -> ReportItem:
        from mvlr_gui.commands.export.collecting import collect
        from mvlr_gui.study.fit.description import described_fit

        window, lab = self._window, self._lab
        title = area.accessibleName() or window.page.title
        for page in window.stack.findChildren(Panel):
            if page.reported_as and page.isVisible() and (page.isAncestorOf(area) or area is window.stack):
                area, title = page, page.reported_as
        if not (parts := collect(lab, area)):
            raise InputError(f"“{title}” shows nothing to add to the report yet.")
        sources = [described_fit(lab.results), self._options.run_on_show()] if lab.results else []
        source = "  ·  ".join(filter(None, sources)) if window.page.needs else ""
        return ReportItem(title, parts, source)

    def _keep(self, item: ReportItem) -> None:
        document = self._lab.document
        document.edit(f"Add {item.title} to the report", report=document.project.report.adding(item))
        number = len(document.project.report.items)
        keys = (
            self._window.commands["edit_report"].shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        )
        text = f"Added “{item.title}” to the report, as item {number}. {keys} opens it, to write a note."
        if self._window.statusBar().isVisible():
            self._window.statusBar().showMessage(text, MESSAGE_MS)
        else:
            self._lab.notify(text, "good")
