"""What the user can do to the selected cells, rows and columns. Each is one undo step."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from engine.progress import Progress, no_progress
from mvlr_gui.files.reading import ReadOptions
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.data import edits
from mvlr_gui.study.data.table import Column, Kind, Table
from mvlr_gui.study.project.follow_table import with_name, with_table
from mvlr_gui.study.project.project import Project
from mvlr_gui.study.sheet.cells import copied_text
from mvlr_gui.study.text.numbers import counted, quoted, typed_number
from mvlr_gui.widgets.sheet import entry
from mvlr_gui.widgets.sheet.edit_queue import Edit, EditQueue, Outcome
from mvlr_gui.widgets.sheet.picking import Picking

QUICK_COPIED_CELLS = 5_000


class Editing(QObject):
    def __init__(self, picking: Picking, lab: Lab) -> None:
        super().__init__(picking)
        self.picking, self.lab, self.view, self.cells = picking, lab, picking.view, picking.cells
        self.queue = EditQueue(self, lab)
        self._copying = lab.jobs.lane()
        self.view.delegate.typed.connect(self._type)
        self.view.edit_refused.connect(self.explain_refusal)
        self.queue.emptied.connect(partial(self._promise_rows, 0))

    def columns(self) -> list[Column]:
        """The table's own, among the selected ones. To select some whole rows is not to mean every column."""
        sheet, places = self.cells.sheet, self.picking.places()
        if len(places) == sheet.width and len(self.lab.selection.rows) < self.cells.row_count:
            places = [self.view.currentIndex().column()]
        return list(filter(None, map(sheet.editable, places)))

    def column(self) -> Column | None:
        return self.cells.sheet.editable(self.view.currentIndex().column())

    def number(self) -> float | None:
        """Under the cursor, if it could be a code for "missing"."""
        column, line = self.column(), self.view.currentIndex().row()
        if not column or column.kind != "number" or not 0 <= line < self.cells.row_count:
            return None
        value = float(column.values[self.cells.line(line).row])
        return None if np.isnan(value) or value in column.missing_codes else value

    def explain_refusal(self) -> None:
        if self.cells.sheet.design:
            back = "Show the raw data", partial(self.lab.document.show, table_mode="raw")
            self.lab.notify("The design matrix is worked out from the raw data. Edit it there.", "info", back)
        else:
            self.lab.notify("ŷ and the residuals are worked out from the fit, and cannot be edited.", "info")

    def _change(
        self,
        label: str,
        change: Callable[[Table], Table],
        moves: bool = False,
        go_to: tuple[int, int] | None = None,
    ) -> None:
        def changed(project: Project, options: ReadOptions, progress: Progress) -> Outcome:
            return with_table(project, change(project.table)), ""

        then = partial(self.view.go_to, *go_to) if go_to else None
        self.queue.add(Edit(label, changed, moves_cells=moves, then=then))

    def _read_in(self, label: str, change: Callable[[Project, ReadOptions, Progress], Project]) -> None:
        def changed(project: Project, options: ReadOptions, progress: Progress) -> Outcome:
            edited = change(project, options, progress)
            return edited, _about_new_strays(project.table, edited.table)

        self.queue.add(Edit(label, changed, is_slow=True))

    def _promise_rows(self, count: int) -> None:
        if count != self.cells.promised_rows:
            self.cells.promised_rows = count
            self.cells.show(self.cells.sheet, self.cells.order)

    def _type(self, name: str, row: int, text: str) -> None:
        column = self.lab.document.table.by_name.get(name)
        is_quick = column and column.kind == "number" and entry.plain_number(text.strip() or "0") is not None
        if row >= self.cells.row_count:
            self._promise_rows(row + 1)
        label = f"Edit {name} in row {row + 1}"
        self.queue.add(Edit(label, lambda project, *_: entry.typed(project, name, row, text), not is_quick))

    def clear(self, verb: str = "Clear") -> None:
        sheet, blocks = self.cells.sheet, self.picking.blocks()
        cleared = [
            (each.name, rows) for rows, places in blocks for each in map(sheet.editable, places) if each
        ]

        def change(table: Table) -> Table:
            columns = dict(table.by_name)
            for name, rows in cleared:
                columns[name] = edits.without_cells(columns[name], rows)
            return edits.with_columns(table, columns.values())

        self._change(f"{verb} {counted(sum(len(rows) for _, rows in cleared), 'cell')}", change)

    def copy(self, named: bool = False, then: Callable[[], None] | None = None) -> None:
        rows, places = self.picking.rows(), self.picking.places()
        work = partial(copied_text, self.cells.sheet, rows, places, self.cells.step, named)

        def done(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            if then:
                then()

        if len(rows) * len(places) <= QUICK_COPIED_CELLS:
            self._copying.cancel()
            done(work(no_progress))
        else:
            self._copying.submit("Copying", work, done)

    def cut(self) -> None:
        """The cells are cleared only once they are safe on the clipboard."""
        table, rows, places = self.lab.document.table, self.picking.rows(), self.picking.places()

        def clear() -> None:
            is_same = np.array_equal(rows, self.picking.rows()) and places == self.picking.places()
            if is_same and table is self.lab.document.table:
                self.clear("Cut")

        self.copy(then=clear)

    def paste(self) -> None:
        sheet, text = self.cells.sheet, QGuiApplication.clipboard().text()
        # Pasted over ŷ, cells become new columns.
        places = [place for place in self.picking.places() if place < len(sheet.names)]
        line = self.picking.first_line() if self.picking.places() else None
        selected = self.picking.rows()
        if not text:
            self.lab.notify("There is no text on the clipboard to paste.", "info")
        elif len(selected) * len(places) > 1 and re.fullmatch(r"[^\t\r\n]*+\r?\n?", text):
            self._read_in("Paste", lambda project, *how: entry.filled(project, text, selected, places, *how))
        else:
            first = places[0] if places else 0 if line is None else len(sheet.names)
            is_blank = line is None and all(map(edits.is_blank, sheet.table.columns))
            rows = self.cells.rows_at(0 if is_blank else self.picking.first_line(), self.cells.row_count)
            self._read_in("Paste", lambda project, *how: entry.pasted(project, text, rows, first, *how))

    def insert_rows(self, below: bool) -> None:
        """As many as are selected."""
        rows, count = self.picking.rows(), self.cells.row_count
        before = int(rows.max() + 1 if below else rows.min()) if len(rows) else count
        added, place = max(len(rows), 1), max(self.view.currentIndex().column(), 0)
        change = partial(edits.with_blank_rows, before=before, added=added)
        self._change(f"Insert {counted(added, 'row')}", change, moves=True, go_to=(before, place))

    def delete_rows(self) -> None:
        rows = self.picking.rows()
        self._change(
            f"Delete {counted(len(rows), 'row')}", partial(edits.without_rows, rows=rows), moves=True
        )

    def switch_rows(self) -> None:
        """Off, unless all of them are off already."""
        rows, off = self.picking.rows(), self.lab.document.table.switched_off
        on = len(rows) <= len(off) and bool(edits.among(np.sort(rows), off).all())
        label = f"Switch {counted(len(rows), 'row')} {'on' if on else 'off'}"
        self._change(label, partial(edits.with_rows_switched, rows=rows, on=on))

    def switch_all_on(self) -> None:
        self._change("Switch every row on", lambda table: Table(table.columns))

    def insert_column(self, after: bool) -> None:
        cursor = self.view.currentIndex()
        before = cursor.column() + after if self.column() else len(self.cells.sheet.names)
        change = partial(edits.with_blank_columns, before=before)
        self._change("Insert a column", change, moves=True, go_to=(max(cursor.row(), 0), before))

    def delete_columns(self) -> None:
        names = [column.name for column in self.columns()]
        label = f"Delete {counted(len(names), 'column') if len(names) > 1 else names[0]}"
        self._change(label, partial(edits.without_columns, names=set(names)), moves=True)

    def rename(self, old: str, new: str) -> None:
        self.queue.add(Edit(f"Rename {old}", lambda project, *_: (with_name(project, old, new), "")))

    def set_kind(self, kind: Kind) -> None:
        if names := [column.name for column in self.columns() if column.kind != kind]:
            label = f"Read {counted(len(names), 'column') if len(names) > 1 else names[0]} as {kind}"
            self._read_in(label, lambda project, *how: entry.of_kind(project, names, kind, *how))

    def mark_missing(self, everywhere: bool) -> None:
        if (code := self.number()) is not None and (column := self.column()):
            names = set(self.lab.document.table.by_name) if everywhere else {column.name}
            change = partial(edits.with_missing_code, names=names, code=code)
            self._change(f"Mark {typed_number(code)} as missing", change)

    def unmark_missing(self) -> None:
        names = {column.name for column in self.columns() if column.missing_codes}
        self._change("Unmark missing codes", partial(edits.without_missing_codes, names=names))


def _about_new_strays(old: Table, new: Table) -> str:
    def known(name: str) -> int:
        return len(old.column(name).strays) if name in old.by_name else 0

    added = {each.name: len(each.strays) - known(each.name) for each in new.columns}
    if not (names := [name for name, count in added.items() if count > 0]):
        return ""
    cells = counted(sum(added[name] for name in names), "cell")
    return (
        f"{cells} in {quoted(names)} did not fit the column’s kind or unit: marked, and counted as missing."
    )
