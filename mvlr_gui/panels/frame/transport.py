"""The playhead's buttons, scrubber and speed."""

from PySide6.QtCore import Qt

from mvlr_gui.actions import Actions
from mvlr_gui.state.lab import Lab
from mvlr_gui.state.playhead import SPEEDS
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.icons import IconButton
from mvlr_gui.widgets.panel import Panel
from mvlr_gui.widgets.sliders import Slider
from mvlr_gui.widgets.text import action_button, label, row


class TransportPanel(Panel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "transport")
        names = ("restart", "step_back", "play", "step_forward", "to_end")
        self.buttons = {name: IconButton(name, f"{name}_button", name, lines=1.9) for name in names}
        self.scrubber = Slider(
            lab, "scrubber", "Step", "Drag through the run. The early steps get the most room."
        )
        self.scrubber.slid.connect(lab.playhead.scrub)
        self.counter = label()
        self.counter.setObjectName("step_counter")
        self.counter.setAlignment(Qt.AlignmentFlag.AlignCenter)
        tip = "At 1×, any run takes about ten seconds. The keys [ and ] change the speed."
        self.speed = Choice("speed", "Speed", tip, [(speed, f"{speed:g}×") for speed in SPEEDS])
        self.speed.chosen.connect(lab.playhead.set_speed)
        self._row = row(*self.buttons.values(), self.scrubber, self.counter, self.speed, grow=self.scrubber)
        self.setLayout(self._row)
        lab.playhead.state_changed.connect(self.invalidate)

    def attach(self, actions: Actions) -> None:
        for name, pushed in self.buttons.items():
            pushed.setDefaultAction(actions[name])
            pushed.setAccessibleName(actions[name].iconText())
        self._row.addWidget(action_button(actions["pin_run"]))

    def refresh(self) -> None:
        playhead = self.lab.playhead
        self.buttons["play"].shape = "pause" if playhead.is_playing else "play"
        self.buttons["play"].update()
        self.scrubber.setEnabled(playhead.length > 0)
        self.speed.show_value(playhead.speed)
        # Wide enough for most runs, so that the scrubber keeps its length.
        widest = f"{max(playhead.length, 1000):,}"
        self.counter.setFixedSize(self.fontMetrics().size(0, f"step {widest} of {widest} "))

    def advance(self) -> None:
        self.scrubber.show_place(self.lab.playhead.share)

    def show_step(self) -> None:
        self.counter.setText(f"step {self.lab.playhead.step:,} of {self.lab.playhead.length:,}")
