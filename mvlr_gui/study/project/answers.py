"""What a student gave for a lesson's question. It holds no mark: that is worked out from the lesson."""

from dataclasses import dataclass

from mvlr_gui.study.project.settings import Settings


@dataclass(frozen=True)
class Answer:
    question: str
    """As it was put, after its lesson and step, for a reader of the report."""
    text: str
    """As typed. For a choice, a point or a goal, what was given in words."""
    key: str = ""
    """The question's identity. An answer saved in format 1 has none, and is known by `question`."""
    values: tuple[float, ...] = ()
    """A choice's number, counted from 1, or a point's two coordinates."""
    settings: Settings | None = None
    """What the student set to reach a goal."""
    revealed: bool = False
    """Whether it was given or changed after the step's outcome had been shown."""
    tries: int = 0
    """How often the student was told whether it was right."""
