"""J against the step for one run or several, as marks."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtWidgets import QCheckBox

from engine.types import Array
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.descent.pacing import drawn_places
from mvlr_gui.study.text.notation import Notation
from mvlr_gui.study.text.numbers import format_number
from mvlr_gui.widgets.fields import switch
from mvlr_gui.widgets.plot import Labels, Legend, Mark, Plot, Rule, padded
from mvlr_gui.widgets.scenes.tracks import Shown, Track

BLOWN_UP = 1e3  # On a linear axis, growth by more than this hides all but the last step.
HEADROOM = 30  # Beside sound runs, a diverging one is followed to this many times the highest start.


def log_switch(lab: Lab) -> QCheckBox:
    made = switch("Log", "log_cost", "Show J on a logarithmic axis, where small differences stay visible.")
    made.clicked.connect(lambda on: lab.document.show(log_cost=on))
    return made


def wants_log(shown: Sequence[Shown], chosen: bool | None) -> bool:
    blown_up = any(each.run.costs[-1] > BLOWN_UP * each.run.costs[0] for _, each, _ in shown)
    return blown_up if chosen is None else chosen


class CostScene:
    def __init__(
        self,
        plot: Plot,
        shown: Sequence[Shown],
        log: bool,
        notation: Notation,
        keys: Sequence[tuple[str, str]] = (),
    ) -> None:
        """The minimum that is drawn is that of the last run. `keys` are the legend's colours and texts."""
        self.plot, self.log, self.runs = plot, log, [each.run for _, each, _ in shown]
        self._least_drawn = 1e-32 * max(run.costs[0] for run in self.runs) or 1e-300
        self.tracks: list[Track] = []
        for name, each, colour in shown:
            steps = each.run.kept_steps[drawn_places(each.run)]
            points = np.column_stack([steps, self._heights(each.run.costs[steps])])
            self.tracks.append(Track(name, points, points[:, 0], colour, len(shown)))

        sound = [run for run in self.runs if run.status != "diverged"]
        top = max(run.costs.max() for run in self.runs)
        if sound:
            top = min(top, (HEADROOM if log else 1.3) * max(run.costs.max() for run in sound))
        least, lowest = shown[-1][1].exact.cost, min(run.costs.min() for run in self.runs)
        # A perfect fit's minimum is rounding noise, far below anything that descent reaches.
        bottom = lowest if log and least <= 1e-12 * lowest else min(lowest, least)
        longest = max(1, *(run.steps for run in self.runs))
        x, y = (-0.04 * longest, 1.05 * longest), padded(self._heights([bottom, top]), margin=0.08)
        line = plot.fontMetrics().height()
        # Room for the label under the minimum, in what the axis leaves of the height.
        y = y[0] - (y[1] - y[0]) * line / max(plot.height() - 4.5 * line, 3 * line), y[1]
        plot.set_axes(x, y, ("step", f"J({notation.vector})"), log=(False, log), whole_x=True)
        level, muted = float(self._heights(least)), plot.look.muted
        still: dict[str, Mark] = {
            "minimum": Rule(level, muted),
            "minimum label": Labels(
                np.array([[longest / 2, level]]),
                [f"minimum {format_number(least)}"],
                muted,
                (0, -0.8),
                plate=0,
            ),
        }
        for track in self.tracks:
            still |= track.still()
        plot.set_still(still | {"legend": Legend(keys)})

    def _heights(self, costs: ArrayLike) -> Array:
        return np.asarray(np.log10(np.maximum(costs, self._least_drawn)) if self.log else costs, float)

    def moving(self, position: float) -> dict[str, Mark]:
        marks: dict[str, Mark] = {}
        for run, track in zip(self.runs, self.tracks, strict=True):
            reached = min(position, run.steps)
            around = self._heights(run.costs[int(reached) : int(reached) + 2])
            head = np.array([reached, around[0] + (around[-1] - around[0]) * (reached % 1)])
            marks |= track.moving(position, head)
        return marks
