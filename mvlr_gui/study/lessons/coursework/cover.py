"""The cover sheet that makes a lesson a student's copy, or a hand-in."""

from dataclasses import dataclass, field

from mvlr_gui.study.project.answers import Answer
from mvlr_gui.study.project.report import Report


@dataclass(frozen=True)
class Cover:
    sample_rows: int = 0
    """How many rows each student's ID picks. 0 gives everybody the whole table."""
    student_id: str = ""
    """Empty until a student has begun. From then on the lesson holds only their rows."""
    student_name: str = ""
    saved: str = ""
    """When it was handed in, in UTC and ISO form, by the student's own clock."""
    place: int = 0
    """The step that was on show."""
    answers: tuple[Answer, ...] = ()
    notes: str = ""
    report: Report = field(default_factory=Report)

    @property
    def student(self) -> str:
        return f"{self.student_id} {self.student_name}".strip()
