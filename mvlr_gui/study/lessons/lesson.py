"""A lesson: a few steps, each a state of the app with words to go with it."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from mvlr_gui.study.project.project import Project

Action: TypeAlias = Literal["show", "play", "time"]
ACTIONS: dict[Action, str] = {
    "play": "Play the run, then show the answer",
    "show": "Just show the answer",
    "time": "Time the enlarged Speed panel, then show the answer",
}


@dataclass(frozen=True)
class LessonStep:
    project: Project
    """The state that the answer speaks of, and that every figure is taken from."""
    before: Project | None = None
    """What is on show while the class predicts, where `project` would give the answer away."""
    title: str = ""
    text: str = ""
    question: str = ""
    answer: str = ""
    action: Action = "show"
    """What Next does with the question."""
    controls: tuple[str, ...] = ()
    playhead: int | None = None
    """None is the end of the run. A step that plays starts at 0."""
    with_table: bool = False
    enlarged: tuple[str, ...] = ()
    """Names of panels. The first that is on show fills the window."""
    rows: tuple[int, ...] = ()
    """The rows that are picked, counted from 1."""
    claims: tuple[str, ...] = ()
    """What the words assert about the run, in a form that the tests check."""

    @property
    def has_outcome(self) -> bool:
        """Whether there is anything for Next to reveal."""
        return bool(self.answer or self.before or self.action != "show")

    @property
    def posed(self) -> Project:
        """The state for the question. A run that is yet to be played has no steps, so no plot betrays it."""
        project = self.before or self.project
        return with_steps(project, 0) if self.action == "play" else project


@dataclass(frozen=True)
class Lesson:
    title: str = ""
    steps: tuple[LessonStep, ...] = ()

    def spliced(self, start: int, stop: int, *steps: LessonStep) -> "Lesson":
        """With these in the place of the steps from `start` up to `stop`."""
        return replace(self, steps=(*self.steps[:start], *steps, *self.steps[stop:]))


def with_steps(project: Project, steps: int | None) -> Project:
    return replace(project, settings=replace(project.settings, steps=steps))
