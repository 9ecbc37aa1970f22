"""One run on its own cost surface and axes, with how far it has come."""

from PySide6.QtWidgets import QSizePolicy

from engine import Run
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.descent.comparison import ComparedRun, progress_in_words
from mvlr_gui.widgets.panel import PlotCard
from mvlr_gui.widgets.plot import Mark
from mvlr_gui.widgets.scenes.contours import ContourScene
from mvlr_gui.widgets.scenes.parabola import ParabolaScene
from mvlr_gui.widgets.scenes.tracks import Shown
from mvlr_gui.widgets.text import LineLabel


class StepCount(LineLabel):
    """The step at the playhead, and then the outcome."""

    def __init__(self, name: str, size: float = 1.0) -> None:
        """`size` is that of its type, against the window's."""
        super().__init__()
        self._size = size
        self.setObjectName(f"{name}_steps")

    def follow(self, lab: Lab, run: Run, needed: float | None) -> None:
        text, level = progress_in_words(run, needed, lab.playhead.position)
        points = self._size * self.window().font().pointSizeF()
        style = f"color: {lab.look.level_colour(level)}; font: bold {points:.1f}pt"
        if style != self.styleSheet():
            self.setStyleSheet(style)
        self.setText(text)


class RunCard(PlotCard):
    def __init__(self, lab: Lab, name: str, title: str, count_size: float = 1.0) -> None:
        super().__init__(lab, name, title)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.steps, self.note = StepCount(name, count_size), LineLabel()
        self.note.setObjectName(f"{name}_note")
        self.entry: ComparedRun | None = None
        self.scene: ContourScene | ParabolaScene | None = None
        self._colour, self._drawn_at = "", -1.0
        lab.view_changed.disconnect(self.invalidate)  # Its page calls `show_run` then.

    def show_run(self, entry: ComparedRun | None, colour: str = "", note: str = "") -> None:
        self.entry, self._colour = entry, colour
        self.note.setText(note)
        self.invalidate()

    @property
    def subject(self) -> str:
        return self.accessibleName()

    def frame_contours(self, shown: Shown) -> ContourScene:
        """Choose the slice, and set the axes."""
        raise NotImplementedError

    def contour_marks(self, scene: ContourScene, position: float) -> dict[str, Mark]:
        return scene.draw(self.plot, position, labelled=False)

    def refresh(self) -> None:
        self.scene, self._drawn_at = None, -1
        self.plot.set_look(self.lab.look)
        if not self.entry:
            self.plot.show_message("")
            self.steps.setText("")
        elif (results := self.entry.results).problem.size == 1:
            self.scene = ParabolaScene(self.plot, [("run", results, self._colour)], self.lab.notation)
        else:
            self.scene = self.frame_contours(("run", results, self._colour))

    def advance(self) -> None:
        if not (self.scene and self.entry):
            return
        if (position := min(self.lab.playhead.position, self.entry.results.run.steps)) == self._drawn_at:
            return
        self._drawn_at, scene = position, self.scene
        self.plot.set_moving(
            self.contour_marks(scene, position) if isinstance(scene, ContourScene) else scene.moving(position)
        )

    def show_step(self) -> None:
        if self.entry:
            self.steps.follow(self.lab, self.entry.results.run, self.entry.steps_needed)
            # An exported picture has this for its title.
            self.plot.setAccessibleName(f"{self.subject}: {self.steps.text()}")
