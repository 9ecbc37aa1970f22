"""The effect of one column on the prediction, with the other columns held at typical values."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine import intervals
from engine.progress import Progress, no_progress, stage
from engine.types import Array
from mvlr_gui.study.descent.curves import CURVE_POINTS
from mvlr_gui.study.fit.analysis import Solution
from mvlr_gui.study.model.inputs import Extent, extents, over_rows
from mvlr_gui.study.model.residuals import Cloud

LEVEL_WIDTH = 0.3  # The rows of a level are spread this far to each side, so that they can be told apart.


@dataclass(frozen=True, eq=False)
class Effect:
    solution: Solution
    extent: Extent
    x: Array
    """Values of the column. Levels are numbered from 1."""
    predicted: Array
    margin: Array
    """Of the 95% confidence band. NaN where there is none."""
    cloud: Cloud
    """Partial residuals: each row's residual, added to the curve."""

    @property
    def quantity(self) -> str:
        """What the dots show. They are the target's own values only where no other column is held."""
        data = self.solution.data
        return f"adjusted {data.target.name}" if len(data.encoding.inputs) > 1 else data.target.name

    @property
    def is_arbitrary(self) -> bool:
        """Whether the column is tied to others, so that no row shows what it does alone."""
        has_gaps = (np.isnan(self.margin) & ~np.isnan(self.predicted)).any()
        return bool(has_gaps and self.solution.exact.redundant.any())

    @staticmethod
    def of(solution: Solution, name: str, progress: Progress) -> "Effect":
        """For the first column, if the model has none of this name."""
        data, exact, rows = solution.data, solution.exact, solution.data.training
        known = extents(data, stage(progress, 0, 2))
        extent = next((each for each in known if each.column.name == name), known[0])
        name = extent.column.name

        def along(x: Array, compute: Callable[[Array], Array], report: Progress = no_progress) -> Array:
            held = {each.column.name: np.broadcast_to(each.typical, len(x)) for each in known}
            return over_rows(data.encoding, held | {name: x}, compute, report)

        seen = extent.column.usable[rows.positions]
        partial = (
            along(seen, exact.model.predict, stage(progress, 1, 2)) + rows.y - exact.model.predict(rows.X)
        )
        x = grid = np.linspace(extent.low, extent.high, CURVE_POINTS)
        if extent.levels:
            grid = np.array(data.encoding.levels[name], float)
            x = np.arange(1.0, len(grid) + 1)
            seen = (
                x[grid.searchsorted(seen)] + np.random.default_rng(0).uniform(-1, 1, len(seen)) * LEVEL_WIDTH
            )
        margin = along(grid, lambda X: intervals(exact, X).confidence_margin)
        cloud = Cloud.of(rows.positions, seen, partial)
        return Effect(solution, extent, x, along(grid, exact.model.predict), margin, cloud)
