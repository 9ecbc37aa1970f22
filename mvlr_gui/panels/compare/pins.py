"""Pinned runs beside the current one."""

from PySide6.QtCore import QModelIndex

from mvlr_gui.actions import Actions
from mvlr_gui.panels.compare.parts.overlay import Overlay
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.compare.sides import on_other_surfaces
from mvlr_gui.study.descent.comparison import RUN_HEADERS, run_rows
from mvlr_gui.study.project.project import MOST_PINS, Pin
from mvlr_gui.study.text.numbers import listed
from mvlr_gui.widgets.grid import TextGrid
from mvlr_gui.widgets.panel import Panel
from mvlr_gui.widgets.scenes.tracks import keys_for, runs_on_show
from mvlr_gui.widgets.text import LineLabel, action_button, button, column, row


class PinsPanel(Panel):
    def __init__(self, lab: Lab, actions: Actions) -> None:
        super().__init__(lab, "pins")
        self.overlay, self.hint = Overlay(lab, "pins"), LineLabel(muted=True)
        self.grid = TextGrid("pins_table", "Pinned runs", words=(0, 1, 2))
        self._ended: int | None = None
        """How many runs the table gives an outcome for."""
        self.grid.clicked.connect(self._restore)
        self.grid.activated.connect(self._restore)
        self.unpin = button("Unpin", "unpin", "Unpin the run that is marked in the table.", self._unpin)
        self.apart = action_button(actions["before_after"])
        tools = row(self.hint, self.apart, self.unpin, action_button(actions["unpin_all"]), grow=self.hint)
        self.setLayout(column(self.overlay, tools, self.grid, grow=self.overlay))
        self.grid.selectionModel().selectionChanged.connect(self._follow_marked)

    def refresh(self) -> None:
        shown = runs_on_show(self.lab)
        self.overlay.show_runs(shown, keys_for(shown))
        self._ended = None
        self.grid.setFixedHeight(
            self.grid.height_for(min(max(len(shown), 2), 3 if self.lab.look.projector else 6))
        )
        apart = on_other_surfaces(self.lab.results, self.lab.pinned) if self.lab.results else []
        self.apart.setVisible(bool(apart))
        if apart:
            numbers = listed([str(pin.number) for pin in apart], most=MOST_PINS)
            subject = (
                f"Pins {numbers} have other cost surfaces"
                if apart[1:]
                else f"Pin {numbers} has a cost surface of its own"
            )
            self.hint.setText(f"{subject}.")
        elif self.lab.pinned:
            self.hint.setText("Click a pinned run to get its settings back.")
        else:
            self.hint.setText("Press Pin run, then change anything: both runs play here.")

    def show_step(self) -> None:
        shown, position = runs_on_show(self.lab), self.lab.playhead.position
        if (ended := sum(position >= results.run.steps for _, results, _ in shown)) != self._ended:
            self._ended = ended
            rows = run_rows({name.capitalize(): results for name, results, _ in shown}, position)
            self.grid.show_list(RUN_HEADERS, rows, [colour for _, _, colour in shown])
            self._follow_marked()

    def _marked(self) -> Pin | None:
        pins, marked = list(self.lab.pinned), self.grid.selectionModel().selectedIndexes()
        return pins[marked[0].row()] if marked and marked[0].row() < len(pins) else None

    def _follow_marked(self) -> None:
        self.unpin.setEnabled(self._marked() is not None)

    def _restore(self, index: QModelIndex) -> None:
        if not (pin := self._marked()):
            return
        document, data = self.lab.document, self.lab.pinned[pin].data
        # Settings that name a column which is gone are of no use without their own table.
        still_there = all(
            each.name in document.table.by_name for each in (*data.outcome.sources, *data.encoding.inputs)
        )
        document.edit(f"Go back to pin {pin.number}", settings=pin.settings)
        if not still_there:
            offer = (
                "Bring its data back",
                lambda: document.edit(f"Go back to pin {pin.number}’s data", table=pin.table),
            )
            self.lab.notify(
                f"Pin {pin.number} used a column that has since been renamed or deleted.", "warning", offer
            )

    def _unpin(self) -> None:
        document, pin = self.lab.document, self._marked()
        document.edit("Unpin a run", pins=tuple(each for each in document.project.pins if each != pin))
