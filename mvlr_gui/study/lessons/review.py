"""What an author should know about a step: its figures, its expected answer, and its faults."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.errors import InputError
from engine.progress import Progress, no_progress
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.lessons.judging import expected_text, judge
from mvlr_gui.study.lessons.lesson import LessonStep
from mvlr_gui.study.lessons.markup import braces_in, not_a_figure
from mvlr_gui.study.lessons.placeholders import Figures, is_figure, placeholders_in
from mvlr_gui.study.project.answers import Answer


@dataclass(frozen=True)
class Review:
    figures: dict[str, str]
    unknown: list[str]
    """Braces that will not be filled."""
    faults: list[str]
    expected: str
    known: list[Results]
    """For the next review to reuse."""

    @staticmethod
    def of(step: LessonStep, reuse: Sequence[Results] = (), progress: Progress = no_progress) -> "Review":
        figures, braces, expected = Figures(step.project, reuse, progress), braces_in(step.words), ""
        unknown = [text for text in braces if not is_figure(text)]
        empty = [text for text in braces if is_figure(text) and figures.value(text) is None]
        faults = [*map(not_a_figure, unknown), *(f"{text} has no value in this step." for text in empty)]
        try:
            faults.extend(_question_faults(step, figures))
            expected = expected_text(step.ask, figures)
        except InputError as error:
            faults.append(f"The answer cannot be checked. {error}")
        texts = {text: figures.text(text) for text in placeholders_in(*step.words)}
        return Review(texts, unknown + empty, faults, expected, figures.known[len(reuse) :] or list(reuse))


def _question_faults(step: LessonStep, figures: Figures) -> Iterator[str]:
    ask = step.ask
    if ask.kind == "text":
        return
    if not step.question:
        yield "Without the words of a question, students get nowhere to answer."
    if not ask.expected:
        yield "Nothing is expected yet, so this question would be marked by hand."
    if step.is_goal and not step.controls:
        yield "Leave a control on show: only those count towards a goal."
    if step.is_goal and judge(step, Answer("", "", settings=step.posed.settings), figures).is_right:
        yield "The goal is met before the student changes anything."
