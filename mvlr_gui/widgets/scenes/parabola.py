"""With a single parameter there are no contours: J is a parabola, and descent hops along it."""

from collections.abc import Sequence

import numpy as np

from mvlr_gui.study.descent.pacing import drawn_places
from mvlr_gui.study.descent.units import scaled_label
from mvlr_gui.study.text.notation import Notation
from mvlr_gui.widgets.plot import Line, Mark, Marker, Plot, padded
from mvlr_gui.widgets.scenes.tracks import Shown, Track


class ParabolaScene:
    def __init__(
        self, plot: Plot, shown: Sequence[Shown], notation: Notation, keep_axes: bool = False
    ) -> None:
        results = shown[-1][1]
        plot.set_key([])
        best = results.exact.theta[0]
        reach = 1.5 * (max(abs(each.run.thetas[0, 0] - best) for _, each, _ in shown) or abs(best) or 1)
        if not keep_axes:
            x = best - reach, best + reach
            y = padded(results.problem.costs(np.array([[best], [best + reach]])))
            plot.set_axes(x, y, (scaled_label(results, 0, notation), "J"))
        plot.landmark = np.array([best, results.exact.cost])
        thetas = np.linspace(*plot.frame.x, 121)
        costs = results.problem.costs(thetas[:, None])
        still: dict[str, Mark] = {
            "parabola": Line(np.column_stack([thetas, costs]), plot.look.accent),
            "optimum": Marker(plot.landmark, plot.look.text, "star", 21),
        }
        self.tracks: list[Track] = []
        for name, each, colour in shown:
            places = drawn_places(each.run)
            steps = each.run.kept_steps[places]
            points = np.column_stack([each.run.thetas[places, 0], each.run.costs[steps]])
            self.tracks.append(Track(name, points, steps.astype(float), colour, len(shown)))
            still[f"{name} start"] = Marker(points[0], colour, "ring", 11)
        plot.set_still(still)

    def moving(self, position: float) -> dict[str, Mark]:
        return {
            name: mark for track in self.tracks for name, mark in track.moving(position, dotted=True).items()
        }
