"""The fitted plane or surface over two features, in three dimensions."""

from dataclasses import replace
from functools import partial

import numpy as np

from engine import InputError
from engine.types import Array
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.descent.curves import Surface, numeric_inputs
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.plot import Dots, Mark, Polygons, Segments, padded
from mvlr_gui.widgets.plot.dots import row_names
from mvlr_gui.widgets.scenes.space import Space, SpaceCard
from mvlr_gui.widgets.text import holding, row

MOST_STEMS = 100


class SurfacePanel(SpaceCard):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "surface", "Fit in 3D")
        tip = "A feature to draw the fit over. The others are held at their mean or their baseline."
        self.choices = [Choice(f"surface_{axis}", f"Feature along {axis}", tip).narrow(4) for axis in "xy"]
        self._wanted = ["", ""]
        for which, choice in enumerate(self.choices):
            choice.chosen.connect(partial(self._choose, which))
        self.chooser = holding(row(*self.choices))
        self.body.insertWidget(1, self.chooser)
        self.scene: tuple[Surface, Space, Array] | None = None

    def refresh(self) -> None:
        self.scene = None
        self.chooser.setVisible(bool(self.lab.results and len(numeric_inputs(self.lab.results)) > 2))
        super().refresh()

    def draw(self, results: Results) -> None:
        inputs = {each.name: each for each in numeric_inputs(results)}
        names = list(dict.fromkeys(name for name in (*self._wanted, *inputs) if name in inputs))[:2]
        if len(names) < 2:
            self.plot.show_message("A surface needs two numeric features.")
            return
        for choice, name in zip(self.choices, names, strict=True):
            choice.offer((each, each) for each in inputs)
            choice.show_value(name)
        self._wanted = names
        try:
            surface = Surface.of(results, inputs[names[0]], inputs[names[1]])
        except InputError as error:
            self.plot.show_message(f"Between the rows, {error}")
            return
        rows = results.data.sample
        points = np.column_stack([*(each.usable[rows.positions] for each in surface.columns), rows.y])
        heights = padded(rows.y, results.predictions(surface.design, results.exact.theta))
        space = self.space_for(padded(points[:, 0], margin=0.02), padded(points[:, 1], margin=0.02), heights)
        self.scene = surface, space, points
        holds_others = len(results.data.encoding.inputs) > 2
        self.plot.set_key([("", "Others held at mean or baseline")] if holds_others else [])
        self.plot.set_still(self.axes_of(space, *names, results.data.target.name))

    def advance(self) -> None:
        if not (self.scene and (results := self.lab.results)):
            return
        (surface, space, points), look, theta = self.scene, self.lab.look, self.lab.theta_of(results)
        heights = results.predictions(surface.design, theta).reshape(*surface.grid.shape[:2], 1)
        facets, _ = space.facets(np.concatenate([surface.grid, heights], axis=-1))
        fitted = np.column_stack([points[:, :2], results.predictions(results.sample_design, theta)])
        flat, above = space.flat(points), points[:, 2] >= fitted[:, 2]
        style, positions = Dots.of_rows(flat, look.accent), results.data.sample.positions
        marks: dict[str, Mark] = {
            "rows below": replace(
                style, points=flat[~above], opacity=0.6 * style.opacity, name_of=row_names(positions[~above])
            ),
            "surface": Polygons(facets, [look.runs[0]] * len(facets), look.runs[0], 0.25, 0.7),
            "rows above": replace(style, points=flat[above], name_of=row_names(positions[above])),
        }
        if len(points) <= MOST_STEMS and len(results.data.encoding.inputs) == 2:
            marks["residuals"] = Segments(flat, space.flat(fitted), look.accent, 1, 0.5)
        self.plot.set_moving(marks)

    def _choose(self, which: int, name: str) -> None:
        if self._wanted[1 - which] == name:
            self._wanted.reverse()
        self._wanted[which] = name
        self.invalidate()
