"""Before and after: any two runs side by side, each on its own contours and axes, under one playhead."""

from collections.abc import Callable
from functools import partial

from engine.progress import Progress
from mvlr_gui.panels.compare.parts.comparison_panel import OwnRunsPanel
from mvlr_gui.panels.compare.parts.run_card import RunCard
from mvlr_gui.state.calculation import Calculation
from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.compare.sides import (
    CURRENT,
    chosen_sides,
    contrast,
    on_offer,
    pin_key,
    run_sides,
    side_titles,
)
from mvlr_gui.study.descent.comparison import ComparedRun
from mvlr_gui.study.descent.cost_slice import CostSlice
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.plot import Mark
from mvlr_gui.widgets.scenes.contours import ContourScene
from mvlr_gui.widgets.scenes.plane_chooser import PlaneChooser
from mvlr_gui.widgets.scenes.tracks import Shown
from mvlr_gui.widgets.text import column, row


class _Side(RunCard):
    def __init__(self, lab: Lab, name: str, title: str) -> None:
        super().__init__(lab, name, title, count_size=1.4)
        tip = (
            "The current run, a pinned one, or the current settings under another scaling at its automatic α."
        )
        self.choice = Choice(f"{name}_run", title, tip)
        self.head_with(self.choice)
        self.body.insertWidget(1, self.note)
        self.body.insertWidget(2, self.steps)

    @property
    def subject(self) -> str:
        return self.note.text()

    def frame_contours(self, shown: Shown) -> ContourScene:
        view, cost_slice = self.lab.view, CostSlice.of(shown[1], self.lab.view)
        scene = ContourScene(cost_slice, [shown])
        self.plot.set_key([("", cost_slice.caption(self.lab.notation))])
        self.plot.set_axes(
            *scene.spans(view.equal_axes), cost_slice.titles(self.lab.notation), equal=view.equal_axes
        )
        return scene

    def contour_marks(self, scene: ContourScene, position: float) -> dict[str, Mark]:
        return scene.draw(self.plot, position)


class BeforeAfterPanel(OwnRunsPanel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "before_after")
        self.sides = _Side(lab, "before", "Before"), _Side(lab, "after", "After")
        self.chooser = PlaneChooser(lab)
        self.sides[1].add_tools(self.chooser)
        for which, side in enumerate(self.sides):
            side.choice.chosen.connect(partial(self._choose, which))
        cards = row(*self.sides)
        self.setLayout(column(cards, self.outcome, grow=cards))
        self._calculation = Calculation(self, "Running both", self._plan)
        self._calculation.changed.connect(self.invalidate)

    def _keys(self, results: Results) -> tuple[str, str]:
        return chosen_sides(self.lab.view.sides, results, self.lab.pinned)

    def _plan(self, results: Results) -> tuple[object, Callable[[Progress], list[tuple[str, ComparedRun]]]]:
        keys, pinned = self._keys(results), self.lab.pinned
        return (keys, results, tuple(pinned)), partial(run_sides, keys, results, pinned)

    def refresh(self) -> None:
        lab, runs = self.lab, self._calculation.get()
        self.chooser.follow_lab()
        if not (runs and lab.results):
            for side in self.sides:
                side.show_run(None)
            self.apologise(self._calculation.excuse)
            return
        lab.compare_over(max(each.results.run.steps for _, each in runs))
        numbers = {CURRENT: 0} | {pin_key(pin): pin.number for pin in lab.pinned}
        entries = [entry for _, entry in runs]
        for side, (key, entry), title in zip(
            self.sides, runs, side_titles(entries, lab.results), strict=True
        ):
            side.choice.offer(on_offer(lab.pinned).items())
            side.choice.show_value(key)
            side.show_run(entry, lab.look.run_colour(numbers.get(key, 0)), title)
        text, is_equal = lab.notation.reword(contrast(*entries)), lab.view.equal_axes
        switch = "Stretch" if is_equal else "Equal axes", partial(lab.document.show, equal_axes=not is_equal)
        is_dot = any(isinstance(each.scene, ContourScene) and each.scene.falls_short for each in self.sides)
        self.outcome.show_notice(Notice(text, "info", (switch,) if is_dot else ()))

    def _choose(self, which: int, key: str) -> None:
        if self.lab.results:
            keys = list(self._keys(self.lab.results))
            keys[which] = key
            self.lab.document.show(sides=tuple(keys))
