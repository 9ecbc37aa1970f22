"""Each parameter against the step. A zigzag shows here even while J falls."""

from functools import partial

import numpy as np

from mvlr_gui.state.lab import Lab
from mvlr_gui.study.descent.pacing import drawn_places, steps_of_like_size
from mvlr_gui.study.descent.units import is_scaled
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.widgets.fields import switch
from mvlr_gui.widgets.panel import PlotCard
from mvlr_gui.widgets.plot import Mark, Rule, padded
from mvlr_gui.widgets.scenes.tracks import Track

PLOTTED = 6
FIRST_STEPS = 30
LONG_RUN = 300  # Steps. On an even axis, the quick early moves of a longer one would be a cliff.


class ParametersPanel(PlotCard):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "parameters", "Parameters by step")
        self.whole = switch("All", "all_steps", f"Show every step, and not only the first {FIRST_STEPS}.")
        self.whole.clicked.connect(self._choose)
        self._chosen: bool | None = None
        self.add_tools(self.whole)
        self.tracks: list[Track] = []

    def refresh(self) -> None:
        self.tracks = []
        super().refresh()

    def draw(self, results: Results) -> None:
        run, look = results.run, self.lab.look
        # A zigzag needs its first steps spread out, and a slow run needs all of them.
        swings = run.optimiser.is_textbook(run.problem) and run.alpha > run.problem.spectrum.smooth_limit
        self.whole.setChecked(not swings if self._chosen is None else self._chosen)
        places = drawn_places(run)
        steps, thetas = run.kept_steps[places].astype(float), run.thetas[:, :PLOTTED][places]
        last = len(steps) if self.whole.isChecked() else FIRST_STEPS + 1
        if run.status == "diverged" and not self.whole.isChecked():
            last = steps_of_like_size(np.abs(np.diff(thetas[:last], axis=0)).max(axis=1))
        spreads = self.whole.isChecked() and run.steps > LONG_RUN
        across = np.log10(steps + 1) if spreads else steps
        x, y = padded(across[:last], 1, margin=0.03), padded(thetas[:last])
        title = "value, scaled" if is_scaled(results.problem) else "value"
        still: dict[str, Mark] = {}
        keys = [("", f"First {PLOTTED} of {run.problem.size:,}:")] if run.problem.size > PLOTTED else []
        for j, values in enumerate(thetas.T):
            colour, points = look.run_colour(j + 1), np.column_stack([across, values])
            label = results.label(j, self.lab.notation)
            tell = partial("{}, step {:,}".format, label)
            self.tracks.append(Track(f"parameter {j}", points, steps, colour, thetas.shape[1], tell))
            still[f"optimum {j}"] = Rule(float(results.exact.theta[j]), colour)
            keys.append((colour, label))
        self.plot.set_key(keys)
        titles = "step (log scale)" if spreads else "step", title
        self.plot.set_axes(x, y, titles, log=(spreads, False), whole_x=True)
        self.plot.set_still(still)

    def advance(self) -> None:
        if self.tracks:
            position = self.lab.playhead.position
            self.plot.set_moving(
                {name: mark for each in self.tracks for name, mark in each.moving(position).items()}
            )

    def reframe(self) -> None:
        self.advance()

    def _choose(self, whole: bool) -> None:
        self._chosen = whole
        self.invalidate()
