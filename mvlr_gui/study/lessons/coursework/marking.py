"""One student's answers, judged against the teacher's lesson. Nothing else in a hand-in counts."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.errors import InputError
from engine.progress import Progress, no_progress
from mvlr_gui.study.data.table import Table
from mvlr_gui.study.lessons.coursework.cover import Cover
from mvlr_gui.study.lessons.coursework.handing_out import figures_of_steps
from mvlr_gui.study.lessons.coursework.sampling import sampled
from mvlr_gui.study.lessons.judging import (
    attempt_text,
    expected_of,
    expected_text,
    judge,
    readings_of,
    values_text,
)
from mvlr_gui.study.lessons.lesson import Lesson, LessonStep
from mvlr_gui.study.lessons.placeholders import Figures
from mvlr_gui.study.project.answers import Answer, answer_to
from mvlr_gui.study.text.numbers import format_roughly, listed


@dataclass(frozen=True)
class Response:
    text: str = ""
    """Empty is no answer. A choice is its number."""
    is_right: bool | None = False
    """None is for the teacher to say."""
    revealed: bool = False
    expected: str = ""
    """For this student's rows."""
    group: str = ""
    """What it is counted under, in the spread of answers."""
    note: str = ""


@dataclass(frozen=True)
class Script:
    """A marked hand-in."""

    file: str
    cover: Cover
    """Without its answers or its report."""
    responses: dict[int, Response]
    """By step number."""
    remarks: tuple[str, ...] = ()


class Examiner:
    def __init__(self, lesson: Lesson, progress: Progress = no_progress) -> None:
        self.lesson, self._progress = lesson, progress
        self._on_whole_table = figures_of_steps(lesson, progress)

    def mark(self, file: str, handed: Lesson) -> Script:
        if not (cover := handed.cover):
            raise InputError("It is a lesson, and holds no student’s answers.")
        if handed.key != self.lesson.key:
            raise InputError(f"It belongs to another lesson, “{handed.title}”.")
        if not cover.student_id.strip():
            raise InputError("It is the student copy as it was handed out, with no answers.")
        lesson, figures = self.lesson, self._on_whole_table
        if cover.sample_rows:
            lesson = sampled(lesson, cover.student_id, cover.sample_rows)
            figures = figures_of_steps(lesson, self._progress)
        responses = {
            number: _response(step, answer_to(cover.answers, step.key), figures[number], cover)
            for number, step in lesson.questions.items()
        }
        bare = Cover(cover.sample_rows, cover.student_id, cover.student_name, cover.saved, notes=cover.notes)
        return Script(file, bare, responses, _remarks(lesson, handed))


def _response(step: LessonStep, answer: Answer | None, figures: Figures, cover: Cover) -> Response:
    answer = answer if answer and answer.text.strip() else None
    text = _given(step, answer) if answer else ""
    revealed = bool(answer and answer.revealed)
    try:
        verdict, expected = judge(step, answer, figures), expected_text(step.ask, figures)
    except InputError as error:
        return Response(text, None if text else False, revealed, note=f"The app cannot mark it: {error}")
    if not text:
        return Response(expected=expected)
    is_right, group = verdict.is_right, text
    if step.ask.kind == "number" and is_right is False:
        try:
            group = _kind_of_miss(readings_of(text)[0], step, figures, cover.sample_rows > 0)
        except InputError:  # Such as "2552 dollars", which a person may well accept.
            is_right = None
    return Response(text, is_right, revealed, expected, group, verdict.note)


def _given(step: LessonStep, answer: Answer) -> str:
    """From what is judged, and not from the hand-in's words for it."""
    match step.ask.kind:
        case "choice" | "point" if answer.values:
            return values_text(answer.values)
        case "goal" if answer.settings:
            return attempt_text(step, answer.settings)
    return answer.text


def _kind_of_miss(given: float, step: LessonStep, figures: Figures, has_own_rows: bool) -> str:
    """Numbers from different rows can only be compared by how they miss."""
    if not has_own_rows:
        return format_roughly(given, 3)
    expected = expected_of(step.ask, figures).values[0]
    if given * expected < 0:
        return "Wrong sign"
    return "Too high" if given > expected else "Too low"


def _remarks(lesson: Lesson, handed: Lesson) -> tuple[str, ...]:
    theirs, is_same = {step.key: step for step in handed.steps}, cache(_is_same_data)
    absent, altered = [], []
    for number, step in lesson.questions.items():
        if step.key not in theirs:
            absent.append(f"Q{number}")
        elif not is_same(step.posed.table, theirs[step.key].posed.table):
            altered.append(f"Q{number}")
    remarks = {
        f"Their copy has no {listed(absent)}.": absent,
        f"Their data for {listed(altered)} is not what your lesson gives them.": altered,
        "Their copy holds the answers.": any(step.answer or step.ask.expected for step in handed.steps),
    }
    return tuple(words for words, holds in remarks.items() if holds)


def _is_same_data(ours: Table, theirs: Table) -> bool:
    return (
        list(ours.by_name) == list(theirs.by_name)
        and np.array_equal(ours.switched_off, theirs.switched_off)
        and all(
            np.array_equal(column.values, theirs.by_name[column.name].values, equal_nan=True)
            for column in ours.columns
        )
    )
