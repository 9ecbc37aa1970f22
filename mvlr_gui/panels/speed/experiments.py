"""Speed experiments, timed on this computer and plotted as they go."""

from collections.abc import Callable
from functools import partial
from math import inf

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.errors import InputError
from mvlr_gui.panels.speed.parts.listing import CodeListing
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.solvers import speed
from mvlr_gui.study.solvers.speed import Crossover, Curves, Experiment, Timing
from mvlr_gui.widgets.fields import Choice, NumberField
from mvlr_gui.widgets.panel import Card
from mvlr_gui.widgets.plot import Caption, Dots, Labels, Line, Mark, Marker, Plot, padded
from mvlr_gui.widgets.text import LineLabel, button, label, row

LARGEST_OFFERED = speed.FEATURE_COUNTS[-4:]


class _ExperimentPanel(Card):
    _timed = Signal(object, object)
    """The list that a run fills, and a timing for it."""

    methods: tuple[str, ...]
    question: str

    def __init__(self, lab: Lab, name: str, title: str, *tools: QWidget) -> None:
        super().__init__(lab, name, title)
        self.timings: list[Timing] = []
        self.is_running = self.is_complete = self._was_asked = False
        """The small sizes, which are timed unasked, do not count as a run."""
        self.sizes: tuple[int, ...] = ()
        self.start = button("Run", f"run_{name}", "Time this now, on this computer, or stop", self._toggle)
        self.plot, self.setting = Plot(name, title, lab.look), LineLabel(muted=True)
        self.verdict = label(wrap=True)
        self.verdict.setObjectName(f"{name}_verdict")
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.verdict.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        self.body.addLayout(row(self.start, *tools, None))
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.verdict)
        self.body.addWidget(self.setting)
        self.plot.resized.connect(self.invalidate)
        self._lane = lab.jobs.lane()
        self._timed.connect(self._add, Qt.ConnectionType.QueuedConnection)

    def prepare(self) -> Experiment:
        """Set `sizes` and `setting` for a new run."""
        raise NotImplementedError

    def conclude(self, curves: Curves) -> tuple[str, dict[str, Mark]]:
        """The verdict on a complete run, and any marks that go with it."""
        raise NotImplementedError

    def colour(self, method: str) -> str:
        return self.lab.look.run_colour(self.methods.index(method))

    def refresh(self) -> None:
        self.plot.set_look(self.lab.look)
        self.start.setText("Stop" if self.is_running else "Run again" if self._was_asked else "Run")
        curves = speed.curves_of(self.timings)
        verdict = "Stopped before the end." if self._was_asked else f"{self.question} Press Run to go on."
        if self.is_running:
            verdict = "Timing…"
        verdict, marks = self.conclude(curves) if self.is_complete else (verdict, {})
        self.verdict.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.verdict.setText(verdict)
        if not curves:
            self.plot.show_message("")
            return
        lines: dict[str, Mark] = {}
        for method, curve in curves.items():
            lines[method] = Line(curve, self.colour(method))
            lines[f"{method} points"] = Dots(curve, self.colour(method))
        points = np.vstack([mark.points for mark in (lines | marks).values() if isinstance(mark, Line)])
        x, y = (
            padded(points[:, 0], np.log10(self.sizes)),
            padded(points[:, 1], points[:, 1].min() + np.array([-0.7, 1])),
        )
        self.plot.set_key([(self.colour(method), method) for method in curves])
        self.plot.set_axes(x, y, ("n (features)", "seconds"), log=(True, True))
        if self.is_complete:
            marks["slopes"] = Caption(speed.slopes_text(curves), self.lab.look.text, "bottom right", plate=0)
        self.plot.set_still(lines | marks)

    def showEvent(self, event: QShowEvent) -> None:
        if not self.sizes:
            self._time(speed.AT_ONCE, lambda: None)
        super().showEvent(event)

    def _toggle(self) -> None:
        if self.is_running:
            self._lane.abandon()
            return
        self.is_running, self.is_complete, self._was_asked = True, False, True
        self._time(inf, partial(self._end, True))
        self.invalidate()

    def _time(self, largest: float, done: Callable[[], None]) -> None:
        self.timings = []
        work = partial(speed.on_one_core, self.prepare(), largest, partial(self._timed.emit, self.timings))
        self._lane.submit("Timing", work, lambda _: done(), self._fail, partial(self._end, False))

    def _add(self, timings: list[Timing], timing: Timing) -> None:
        if timings is self.timings and (self.is_running or not self._was_asked):
            timings.append(timing)
            self.invalidate()

    def _fail(self, error: InputError) -> None:
        self.lab.notify(str(error))
        self._end(False)

    def _end(self, is_complete: bool) -> None:
        self.is_running, self.is_complete = False, is_complete
        self.invalidate()


class VectorisationPanel(_ExperimentPanel):
    methods = (speed.LOOP, speed.DOT, speed.WRITTEN_OUT)
    question = "How much quicker is np.dot at n = 100,000?"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "vectorisation", "Written out, looped or vectorised")
        self.setting.setText(f"This very code, on {speed.cores_text()}.")
        self.listing = CodeListing()
        self.body.insertWidget(1, self.listing)

    def refresh(self) -> None:
        pieces = [(method, self.colour(method), code) for method, code in speed.prediction_code().items()]
        self.listing.show_code(pieces, self.size())
        super().refresh()

    def prepare(self) -> Experiment:
        self.sizes = speed.VECTOR_SIZES
        return speed.time_predictions

    def conclude(self, curves: Curves) -> tuple[str, dict[str, Mark]]:
        return speed.predictions_verdict(curves), {}


class SolverSpeedPanel(_ExperimentPanel):
    methods = (speed.DESCENT, speed.NORMAL)
    question = "A step costs O(mn), and the normal equation O(mn² + n³). Where do they cross?"

    def __init__(self, lab: Lab) -> None:
        tip = "The steps that descent takes at each size. More steps move the crossover to the right."
        steps = NumberField("speed_steps", "Steps", tip, low=1, high=10_000, whole=True)
        options = [(n, f"n up to {n:,}") for n in LARGEST_OFFERED]
        largest = Choice(
            "speed_largest", "Largest n", "Each doubling takes about six times as long.", options
        )
        title = "Descent against the normal equation"
        super().__init__(lab, "solver_speed", title, largest, label("Steps"), steps)
        self.steps, self.largest = steps, largest
        steps.show_value(100)
        largest.show_value(1_600)

    def prepare(self) -> Experiment:
        self.steps.editingFinished.emit()  # A click on Run leaves the focus in the field.
        largest, steps = LARGEST_OFFERED[self.largest.currentIndex()], int(self.steps.value or 1)
        self.sizes, self._timed_steps = (speed.FEATURE_COUNTS[0], largest), steps
        rows = speed.rows_for(largest)
        self.setting.setText(f"Textbook code, {speed.cores_text()}, m = {rows:,}, {steps:,} steps.")
        return partial(speed.time_solvers, largest, steps)

    def conclude(self, curves: Curves) -> tuple[str, dict[str, Mark]]:
        marks: dict[str, Mark] = {}
        if crossover := Crossover.of(curves):
            point, ink = crossover.point, self.lab.look.text
            if crossover.is_extrapolated:
                for method, curve in curves.items():
                    ends = np.array([curve[-1], point])
                    marks[f"{method} extrapolated"] = Line(ends, self.colour(method), dashed=True)
            marks["crossover"] = Marker(point, ink, "ring")
            marks["crossover label"] = Labels(point[None], [crossover.label], ink, (-1, 0.6))
        return speed.solvers_verdict(curves, self._timed_steps), marks
