"""A lesson as format 1 held it, brought up to today's."""

import re
from dataclasses import replace
from hashlib import sha256

from mvlr_gui.study.lessons.lesson import Lesson, LessonStep


def from_format_1(lesson: Lesson) -> Lesson:
    """Its keys come from its words, so every copy of one file gets the same."""
    words = repr([lesson.title, *(step.words for step in lesson.steps)])
    key = sha256(words.encode()).hexdigest()[:32]

    def upgraded(number: int, step: LessonStep) -> LessonStep:
        return replace(
            step,
            key=f"{key}/{number}",
            text=_as_markdown(step.text),
            question=_as_markdown(step.question),
            answer=_as_markdown(step.answer),
            hides=step.hides if step.has_outcome else (),
        )

    return Lesson(lesson.title, tuple(upgraded(*each) for each in enumerate(lesson.steps, start=1)), key)


def _as_markdown(plain: str) -> str:
    """Markdown that reads as the plain text did."""
    text = re.sub(r"[\\`*_$|]", r"\\\g<0>", plain)
    text = re.sub(r"(?m)^[ \t]+", lambda indent: "\u00a0" * len(indent[0].expandtabs(4)), text)
    return re.sub(r"(?m)^(?:[0-9]+(?=[.)](?:\s|$))|(?=[-+#>~]))", r"\g<0>\\", text)
