"""The window in which the lab report is arranged. It can stay open, and keeps each key as typed."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFont, QTextCursor
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QPlainTextEdit, QTextEdit, QWidget

from mvlr_gui.actions import Actions
from mvlr_gui.files.exports.report_markup import PAGE_WIDTH, contents_html, fragment, paragraph
from mvlr_gui.state.document import Document
from mvlr_gui.study.project.report import Report, ReportItem
from mvlr_gui.theme import LIGHT, palette_for
from mvlr_gui.widgets.fields import switch
from mvlr_gui.widgets.text import button, column, described, label, row

EMPTY = "Nothing is added yet. Press R on any page, or the button with a plus at the top of any panel."


class ReportEditor(QDialog):
    def __init__(self, parent: QWidget, document: Document, actions: Actions) -> None:
        super().__init__(parent)
        self.setObjectName("report_editor")
        self.setWindowTitle("Lab report")
        self._document, self._export_action = document, actions["export_report"]
        self._previewed = ""
        self._listed: tuple[ReportItem, ...] = ()
        self.title = described(QLineEdit(), "report_title", "Title", "")
        self.author = described(QLineEdit(), "report_author", "Author", "")
        self.items = described(QListWidget(), "report_items", "Items", "")
        self.heading = described(QLineEdit(), "item_title", "The item’s heading", "")
        self.preview = described(QTextEdit(readOnly=True), "item_preview", "The item", "")
        self.note = QPlainTextEdit(tabChangesFocus=True, placeholderText="Your note: what does this show?")
        described(self.note, "item_note", "Note", "")
        self.up = button("Up", "item_up", "Move the item up (Alt+Up).", partial(self._move, -1))
        self.down = button("Down", "item_down", "Move the item down (Alt+Down).", partial(self._move, 1))
        self.remove = button("Remove", "item_remove", "Take the item out (Delete).", self._remove)
        for pushed, keys in ((self.up, "Alt+Up"), (self.down, "Alt+Down"), (self.remove, "Del")):
            pushed.setShortcut(keys)
        tip = (
            "After the items: the data, the settings, the method, both solvers’ results and descent’s plots."
        )
        self.with_fit = switch("End with the current fit", "report_with_fit", tip)
        self.export = button("Export…", "report_export", "As HTML or PDF.", self._export_action.trigger)
        self.addActions([actions["undo"], actions["redo"]])
        self._lay_out()

        self.title.textEdited.connect(lambda text: self._change("Edit the report’s title", title=text))
        self.author.textEdited.connect(lambda text: self._change("Edit the report’s author", author=text))
        self.with_fit.clicked.connect(lambda on: self._step("Choose the report’s ending", with_fit=on))
        self.heading.textEdited.connect(lambda text: self._change_item("Edit a heading", title=text))
        self.note.textChanged.connect(lambda: self._change_item("Edit a note", note=self.note.toPlainText()))
        self.items.currentRowChanged.connect(self._pick)
        self.finished.connect(document.end_gesture)
        self._export_action.enabledChanged.connect(self.export.setEnabled)
        self.export.setEnabled(self._export_action.isEnabled())
        document.changed.connect(self._follow)
        self._follow()

    def _lay_out(self) -> None:
        line = self.fontMetrics().height()
        self.preview.setPalette(palette_for(LIGHT))
        self.preview.document().setDefaultFont(QFont(self.font().family(), 10))
        self.preview.setLineWrapMode(QTextEdit.LineWrapMode.FixedPixelWidth)
        self.preview.setLineWrapColumnOrWidth(PAGE_WIDTH + 10)
        self.items.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.note.setFixedHeight(5 * line)
        close = button(
            "Close", "close_report", "The report is kept, and saved with the project.", self.accept
        )
        for pushed in (self.up, self.down, self.remove, self.export, close):
            pushed.setAutoDefault(False)
        names = row(label("Title"), self.title, label("Author"), self.author, grow=self.title)
        order = column(self.items, row(self.up, self.down, self.remove))
        item = column(self.heading, self.preview, self.note, grow=self.preview)
        middle = row(order, item, grow=item)
        self.setLayout(
            column(names, middle, row(self.with_fit, None, self.export, close), grow=middle, margin=10)
        )
        wanted = QSize(order.sizeHint().width() + PAGE_WIDTH + 60, 40 * line)
        self.resize(wanted.boundedTo(self.screen().availableSize() * 0.9))

    def start_typing(self) -> None:
        (self.note if self._item else self.title).setFocus()

    @property
    def _report(self) -> Report:
        return self._document.project.report

    @property
    def _item(self) -> ReportItem | None:
        return self._report.items[place] if (place := self.items.currentRow()) >= 0 else None

    def _change(self, what: str, **changes: Any) -> None:
        self._document.edit(what, merge=True, report=replace(self._report, **changes))

    def _step(self, what: str, **changes: Any) -> None:
        self._document.edit(what, report=replace(self._report, **changes))

    def _change_item(self, what: str, **changes: Any) -> None:
        items, place = list(self._report.items), self.items.currentRow()
        items[place] = replace(items[place], **changes)
        self._change(what, items=tuple(items))

    def _move(self, by: int) -> None:
        items, place = list(self._report.items), self.items.currentRow()
        items.insert(place + by, items.pop(place))
        self._step("Move an item of the report", items=tuple(items))
        self.items.setCurrentRow(place + by)

    def _remove(self) -> None:
        items = list(self._report.items)
        gone = items.pop(self.items.currentRow())
        self._step(f"Remove {gone.title} from the report", items=tuple(items))

    def _pick(self) -> None:
        self._document.end_gesture()
        self._show_item()

    def _follow(self) -> None:
        report = self._report
        self.title.setPlaceholderText(self._document.project.title)
        _show(self.title, report.title)
        _show(self.author, report.author)
        self.with_fit.setChecked(report.with_fit)
        titles = [f"{number}. {item.title}" for number, item in enumerate(report.items, start=1)]
        if titles != [self.items.item(each).text() for each in range(self.items.count())]:
            # The item that has come, or come back, is the one to look at.
            old = {id(item) for item in self._listed}
            new = [place for place, item in enumerate(report.items) if id(item) not in old]
            place = new[-1] if new else self.items.currentRow()
            with QSignalBlocker(self.items):
                self.items.clear()
                self.items.addItems(titles)
                self.items.setCurrentRow(min(max(place, 0), len(titles) - 1))
        self._listed = report.items
        self._show_item()

    def _show_item(self) -> None:
        item, place = self._item, self.items.currentRow()
        for control in (self.heading, self.note, self.remove):
            control.setEnabled(item is not None)
        self.up.setEnabled(place > 0)
        self.down.setEnabled(place < self.items.count() - 1)
        _show(self.heading, item.title if item else "")
        if (note := item.note if item else "") != self.note.toPlainText():
            with QSignalBlocker(self.note):
                self.note.setPlainText(note)
                self.note.moveCursor(QTextCursor.MoveOperation.End)
        if (shown := contents_html(item) if item else paragraph(EMPTY, "muted")) != self._previewed:
            self._previewed = shown
            self.preview.setHtml(fragment(shown))


def _show(field: QLineEdit, text: str) -> None:
    """To set the same text again would move the cursor."""
    if field.text() != text:
        field.setText(text)
