"""Whether an answer is right, worked out afresh from the step's own figures."""

from contextlib import suppress
from dataclasses import dataclass, replace
from math import dist, hypot

from engine.errors import InputError
from mvlr_gui.study.lessons.ask import Ask
from mvlr_gui.study.lessons.lesson import LessonStep
from mvlr_gui.study.lessons.placeholders import Figures, read_formula
from mvlr_gui.study.project.answers import Answer
from mvlr_gui.study.project.project import Project
from mvlr_gui.study.project.settings import SETTINGS, Settings
from mvlr_gui.study.text.numbers import format_number, listed, parse_number

ROUNDING = 1e-9  # So that an answer at the very edge of its tolerance is in.
DIVERGED = "{diverged}"


@dataclass(frozen=True)
class Judgement:
    is_right: bool | None
    """None is for a person to say: free text, or any question of a student copy."""
    note: str = ""
    """Why it is wrong, where that gives nothing away."""


@dataclass(frozen=True)
class Expected:
    values: tuple[float, ...]
    margins: tuple[float, ...] = ()

    def admits(self, given: tuple[float, ...]) -> bool:
        if len(given) != len(self.values):
            return False
        if len(self.margins) > 1:
            gaps = [abs(a - b) for a, b in zip(given, self.values, strict=True)]
        else:
            gaps = [dist(given, self.values)]
        slack = ROUNDING * hypot(*self.values)
        return all(gap <= margin + slack for gap, margin in zip(gaps, self.margins or (0,), strict=True))


def expected_of(ask: Ask, figures: Figures) -> Expected:
    """For a number, a choice or a point. A fault in the question raises `InputError`."""
    count = 2 if ask.kind == "point" else 1
    if len(ask.expected) != count:
        raise InputError(
            "A point needs two expected values." if count == 2 else "It needs one expected value."
        )
    values = tuple(map(figures.evaluate, ask.expected))
    if ask.kind == "choice":
        if values[0] not in range(1, len(ask.choices) + 1):
            raise InputError(f"There is no choice number {format_number(values[0])}.")
        return Expected(values)
    if len(ask.within) > count:
        raise InputError("It has more tolerances than expected values.")
    sizes = values if len(ask.within) > 1 else (hypot(*values),)
    return Expected(
        values, tuple(_margin(text, size, figures) for text, size in zip(ask.within, sizes, strict=False))
    )


def _margin(text: str, size: float, figures: Figures) -> float:
    if text.rstrip().endswith("%"):
        return abs(size * parse_number(text.rstrip()[:-1]) / 100)
    return abs(figures.evaluate(text))


def expected_text(ask: Ask, figures: Figures) -> str:
    """For an answer key. A choice is its number. Free text and a goal have none."""
    if not ask.is_judged or ask.kind == "goal":
        return ""
    expected = expected_of(ask, figures)
    within = " and ".join(format_number(margin, 2) for margin in expected.margins if margin)
    return f"{values_text(expected.values)}, within {within}" if within else values_text(expected.values)


def values_text(values: tuple[float, ...]) -> str:
    text = ", ".join(format_number(value) for value in values)
    return f"({text})" if len(values) > 1 else text


def attempt_at(step: LessonStep, settings: Settings) -> Project:
    """The goal's starting state, with what the student set. Only the step's own controls count."""
    start = step.before or step.project
    changes = {name: getattr(settings, name) for name in step.controls if name in SETTINGS}
    return replace(start, settings=start.settings.changed(**changes))


def attempt_text(step: LessonStep, settings: Settings) -> str:
    values = {name: getattr(settings, name) for name in step.controls if name in SETTINGS}
    phrases = [SETTINGS[name].phrase_for(value) for name, value in values.items() if value is not None]
    return listed([phrase for phrase in phrases if phrase], most=len(SETTINGS)) or "the step’s own settings"


def judge(step: LessonStep, answer: Answer | None, figures: Figures) -> Judgement:
    """`figures` are those of `step.project`, and serve any number of answers.

    A fault in the question raises `InputError`. Nothing in an answer does.
    """
    ask = step.ask
    if not ask.is_judged:
        return Judgement(None)
    if step.is_goal:
        return _judge_goal(step, answer.settings if answer else None, figures)
    expected = expected_of(ask, figures)
    if not answer or not answer.text:
        return Judgement(False, "No answer.")
    try:
        given = [(each,) for each in readings_of(answer.text)] if ask.kind == "number" else [answer.values]
    except InputError as error:
        return Judgement(False, str(error))
    return Judgement(any(map(expected.admits, given)))


def readings_of(text: str) -> list[float]:
    """The app prints 2,552 where some write 2.552 so. The two are too far apart to pass for each other."""
    try:
        return [parse_number(text)]
    except InputError:
        with suppress(InputError):
            return [parse_number(text.replace(",", mark)) for mark in ("", ".")]
        raise


def _judge_goal(step: LessonStep, settings: Settings | None, figures: Figures) -> Judgement:
    for condition in step.ask.expected:
        read_formula(condition)
    if not settings:
        return Judgement(False, "No answer.")
    figures.value("{m}")  # So that one pass over the rows serves every attempt.
    tried = Figures(attempt_at(step, settings), figures.known, figures.progress)
    # A run that blows up stops early, and so would meet "{steps} <= 30".
    if tried.value(DIVERGED) and not any(DIVERGED in condition for condition in step.ask.expected):
        return Judgement(False, "Descent diverged.")
    try:
        return Judgement(all(map(tried.evaluate, step.ask.expected)))
    except InputError:  # Such as the weight of a feature that was taken out.
        return Judgement(False)
