"""The data table: the raw data to edit, or the design matrix to look at, beside ŷ and the residuals."""

from PySide6.QtCore import QModelIndex, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent

from engine.progress import Progress
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.sheet.facts import Source, measure
from mvlr_gui.study.sheet.sheet import MODES, Sheet
from mvlr_gui.study.text.numbers import counted
from mvlr_gui.theme import Look
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.panel import Card
from mvlr_gui.widgets.sheet.editing import Editing
from mvlr_gui.widgets.sheet.picking import Picking
from mvlr_gui.widgets.sheet.sorting import Sorting
from mvlr_gui.widgets.sheet.view import SheetView
from mvlr_gui.widgets.text import LineLabel


class TablePanel(Card):
    takes_turns = True
    changed = Signal()
    """What is on show or selected, and so what the commands can do."""

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "table", "Data")
        tip = "The data as it was read, or the matrix X that the model is fitted to, before or after scaling."
        self.mode = Choice("table_mode", "What the table shows", tip, MODES.items())
        self.mode.setProperty("heading", True)
        self.mode.chosen.connect(lambda mode: lab.document.show(table_mode=mode))
        self.summary = LineLabel(muted=True)
        self.summary.setObjectName("table_summary")
        self.header.replaceWidget(self.heading, self.summary)
        self.heading.deleteLater()
        self.heading = self.mode
        self.header.insertWidget(0, self.mode)

        self.view = SheetView(lab)
        self.body.addWidget(self.view, 1)
        self.cells, self.sorting = self.view.cells, Sorting(self, lab)
        self.picking = Picking(self.view, lab)
        self.editing = Editing(self.picking, lab)
        self._measuring = lab.jobs.lane()
        self._being_measured: list[Source] = []
        self._look: Look | None = None
        self._hovered_place = -1
        self.about_descent = True
        """Otherwise ŷ is that of the exact solution."""

        lab.document.changed.connect(self._follow_document)
        self.sorting.changed.connect(self._show_order)
        self.view.sort_asked.connect(
            lambda place: self.sorting.cycle(self.cells.sheet, place, self.cells.step)
        )
        self.view.hovered.connect(self._hover)
        self.picking.changed.connect(self._summarise)
        self.picking.changed.connect(self.changed)

    def refresh(self) -> None:
        lab, old = self.lab, self.cells.sheet
        document, view = lab.document, lab.view
        is_diagnosing = (view.tab, view.model_page) == ("model", "residuals")
        sheet = Sheet(
            document.table,
            document.settings.target,
            lab.results,
            view.table_mode,
            is_diagnosing,
            "tables" not in lab.hidden,
        )
        is_restyled, self._look = lab.look != self._look, lab.look
        if is_restyled:
            self.view.restyle()
        self.mode.offer(each for each in MODES.items() if each[0] != "scaled" or "scaling" not in lab.hidden)
        self.mode.show_value(sheet.wanted_mode if sheet.wanted_mode in MODES else "raw")
        self.sorting.follow(sheet)
        self.cells.step = self._step()
        refit = is_restyled or _layout_of(sheet) != _layout_of(old)
        if not refit and self.sorting.order is self.cells.order and _is_another_run(sheet, old):
            self.cells.show(sheet, self.cells.order)
            self._redraw_fitted()
        else:
            self._show(sheet, refit)
        self.sorting.resume(sheet, self.cells.step)
        self.picking.catch_up()
        if sheet.shows_influence != old.shows_influence:  # They stand last, often out of sight.
            bar = self.view.horizontalScrollBar()
            bar.setValue(bar.maximum() if sheet.shows_influence else 0)
        self._measure(sheet.unmeasured())

    def show_step(self) -> None:
        if (step := self._step()) != self.cells.step:
            self.cells.show_step(step)
            self._redraw_fitted()

    def _redraw_fitted(self) -> None:
        left = max(self.view.columnViewportPosition(len(self.cells.sheet.names)), 0)
        for part in (self.view.viewport(), self.view.columns.viewport()):
            part.update(left, 0, part.width(), part.height())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.picking.catch_up()
        self.changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        # Later, since the panel is also hidden as the window is destroyed.
        QTimer.singleShot(0, self, self.changed.emit)

    def _step(self) -> int | None:
        results = self.lab.results
        return self.lab.step_of(results) if results and self.about_descent else None

    def _follow_document(self) -> None:
        if self.lab.document.table is not self.cells.sheet.table:
            self.invalidate()

    def _show(self, sheet: Sheet, refit: bool = True) -> None:
        key = self.sorting.key
        place = key.place_in(sheet) if key and self.sorting.order else None
        self.view.columns.sorted_by = None if key is None or place is None else (place, key.falling)
        self.picking.is_following = True
        self.cells.show(sheet, self.sorting.order)
        self.picking.is_following = False
        if refit:
            self.view.fit()
        self.view.redraw()
        self._summarise()
        self.changed.emit()

    def _show_order(self) -> None:
        if self.lab.document.table is self.cells.sheet.table:
            self.view.finish_typing()
            self._show(self.cells.sheet)
            self.picking.show_selection(scroll=False)

    def _measure(self, sources: list[Source]) -> None:
        def work(progress: Progress) -> None:
            for done, source in enumerate(sources):
                progress(done / len(sources))
                measure(source)

        if sources and not (self._measuring.is_busy and set(sources) <= set(self._being_measured)):
            self._being_measured = sources
            self._measuring.submit("Measuring the columns", work, self._show_measures)

    def _show_measures(self, _: None) -> None:
        self._being_measured = []
        if self.lab.document.table is self.cells.sheet.table:
            self._show(self.cells.sheet)

    def _hover(self, index: QModelIndex) -> None:
        if index.column() != self._hovered_place:
            self._hovered_place = index.column()
            self._summarise()

    def _summarise(self) -> None:
        sheet, count, key = self.cells.sheet, self.cells.row_count, self.sorting.key
        fitted = sheet.aligned.problem.m if sheet.aligned else count
        lacks_fit = sheet.wanted_mode in MODES and sheet.mode != sheet.wanted_mode
        parts = [
            "Raw data, until there is a fit" if lacks_fit else "",
            self._mean_and_sigma(),
            counted(count, "row") + (f", {fitted:,} fitted" if fitted != count else ""),
            f"sorted by {key.name}" if key and self.sorting.order else "",
        ]
        empty = "No columns yet. Paste some cells, or right-click to insert a column."
        self.summary.setText("  ·  ".join(filter(None, parts)) if sheet.width else empty)

    def _mean_and_sigma(self) -> str:
        """Of the column under the pointer or the cursor, or else of the first."""
        place = self._hovered_place if self._hovered_place >= 0 else max(self.view.currentIndex().column(), 0)
        if place >= len(self.cells.sheet.names) or not (heading := self.cells.heading(place)).facts.mean:
            return ""
        return f"{heading.title or heading.symbol}: {heading.facts.mean}, {heading.facts.sigma}"


def _layout_of(sheet: Sheet) -> tuple[object, ...]:
    """Sheets that agree on this need the same column widths."""
    settings = sheet.results.settings if sheet.results else None
    return (
        sheet.table,
        sheet.mode,
        sheet.fit_names,
        settings and (settings.surface_key if sheet.mode == "scaled" else settings.rows_key),
    )


def _is_another_run(sheet: Sheet, old: Sheet) -> bool:
    """Given the same layout, whether only ŷ and the residuals need painting again."""
    new, last = sheet.results, old.results
    return bool(new and last and new is not last and new.data is last.data)
