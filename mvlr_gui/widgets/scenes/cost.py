"""J against the step for one run or several, as marks."""

from collections.abc import Sequence
from math import log10

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtWidgets import QCheckBox

from engine.types import Array, Indices
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.descent.curves import above_minimum
from mvlr_gui.study.descent.pacing import drawn_places
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.text.notation import Notation
from mvlr_gui.study.text.numbers import format_number
from mvlr_gui.widgets.fields import switch
from mvlr_gui.widgets.plot import Labels, Mark, Plot, Rule, padded
from mvlr_gui.widgets.scenes.tracks import Shown, Track, step_and_cost

HEADROOM = 30  # Beside sound runs, a diverging one is followed to this many times the highest start.
CLIFF = 0.04  # A curve that does half its falling in this share of the steps needs them spread out.


def log_switch(lab: Lab) -> QCheckBox:
    tip = "Show how far J is above its minimum, on a logarithmic axis. Untick it for plain J."
    made = switch("Log", "log_cost", tip)
    made.clicked.connect(lambda on: lab.document.show(log_cost=on))
    return made


def minimum_text(results: Results, digits: int = 4) -> str:
    """What an exact fit leaves is only rounding."""
    least = results.exact.cost
    is_rounding = least < 1e-24 * results.problem.reduction.target_sigma**2
    return f"minimum {format_number(0 if is_rounding else least, digits)}"


class CostScene:
    """Plain J, or with `log` its distance above the minimum, where a steady rate is a straight line."""

    def __init__(
        self,
        plot: Plot,
        shown: Sequence[Shown],
        log: bool,
        notation: Notation,
        keys: Sequence[tuple[str, str]] = (),
        spread: bool = False,
    ) -> None:
        """The minimum that is written is that of the last run. `keys` are the key's colours and texts.

        `spread` allows plain J a log step axis too.
        """
        self.log, self._results = log, [each for _, each, _ in shown]
        steps, heights = zip(*(_curve(each, log) for each in self._results), strict=True)
        longest = max(1, *(each.run.steps for each in self._results))
        self._spreads = (log or spread) and any(
            _is_cliff(*pair, longest) for pair in zip(steps, heights, strict=True)
        )
        self.tracks = [
            Track(
                name,
                np.column_stack([self._across(taken), height]),
                taken.astype(float),
                colour,
                len(shown),
                step_and_cost(each.run),
            )
            for (name, each, colour), taken, height in zip(shown, steps, heights, strict=True)
        ]

        least, width, muted = self._results[-1].exact.cost, float(self._across(longest)), plot.look.muted
        cost, minimum = f"J({notation.vector})", minimum_text(self._results[-1])
        bottom, top = min(height.min() for height in heights), self._top(heights)
        still: dict[str, Mark] = {}
        across = "step (log scale)" if self._spreads else "step"
        if log:
            y = padded(bottom, max(top, bottom + 1), margin=0.08)
            titles = across, f"{cost} − minimum"
        else:
            y, line = padded(min(bottom, least), top, margin=0.08), plot.type_metrics.height()
            # Room for the label under the minimum, in what the axis leaves of the height.
            y = y[0] - (y[1] - y[0]) * line / max(plot.height() - 4.5 * line, 3 * line), y[1]
            titles = across, cost
            still["minimum"] = Rule(least, muted)
            still["minimum label"] = Labels(
                np.array([[width / 2, least]]), [minimum], muted, (0, -0.8), plate=0
            )
        plot.set_key(keys)
        plot.set_axes((-0.04 * width, 1.05 * width), y, titles, log=(self._spreads, log), whole_x=True)
        plot.set_still(still)

    def step_at(self, across: float) -> int:
        return round(10 ** min(across, 18) - 1 if self._spreads else across)

    def moving(self, position: float) -> dict[str, Mark]:
        marks: dict[str, Mark] = {}
        for track in self.tracks:
            marks |= track.moving(position)
        return marks

    def _across(self, steps: ArrayLike) -> Array:
        return np.asarray(np.log10(np.add(steps, 1)) if self._spreads else steps, float)

    def _top(self, heights: Sequence[Array]) -> float:
        tops = [float(height.max()) for height in heights]
        sound = [top for top, each in zip(tops, self._results, strict=True) if each.run.status != "diverged"]
        if not sound:
            return max(tops)
        return min(max(tops), max(sound) + log10(HEADROOM) if self.log else 1.3 * max(sound))


def _curve(results: Results, log: bool) -> tuple[Indices, Array]:
    """The steps worth drawing, and the height of each."""
    places = drawn_places(results.run)
    steps = results.run.kept_steps[places]
    return steps, np.log10(above_minimum(results, places)) if log else results.run.costs[steps]


def _is_cliff(steps: Indices, heights: Array, longest: int) -> bool:
    early = heights[steps <= CLIFF * longest]
    return bool(heights[0] - early.min() > np.ptp(heights) / 2)
