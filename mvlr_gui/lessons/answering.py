"""The student's answer to the open step's question, and what there is to say about it."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from engine.errors import InputError
from engine.progress import Progress
from mvlr_gui.study.lessons.judging import (
    Judgement,
    attempt_at,
    attempt_text,
    expected_text,
    judge,
    readings_of,
    values_text,
)
from mvlr_gui.study.lessons.markup import to_plain
from mvlr_gui.study.lessons.placeholders import Figures
from mvlr_gui.study.project.answers import Answer, answer_to, with_answer
from mvlr_gui.study.project.project import Project
from mvlr_gui.study.text.notation import NOTATIONS

if TYPE_CHECKING:
    from mvlr_gui.lessons.player import LessonPlayer

LEFT_OUT = "Only this step’s own controls count, so your other changes were left out."


class Answering(QObject):
    changed = Signal()

    def __init__(self, player: "LessonPlayer") -> None:
        super().__init__(player)
        self._player, self._lab = player, player.lab
        self._judging = player.lab.jobs.lane()
        self._seen: set[str] = set()
        """The questions whose outcome has been shown."""
        self._judged: tuple[Answer | None, Judgement, str] | None = None

    @property
    def answer(self) -> Answer | None:
        return answer_to(self._lab.document.project.answers, self._player.step.key, self._question)

    @property
    def verdict(self) -> Judgement | None:
        """Until the answer changes."""
        judged, answer = self._judged, self.answer
        return judged[1] if judged and answer and answer.text and judged[0] == answer else None

    @property
    def expected(self) -> str:
        """The right answer in words, once the step has shown its outcome."""
        return self._judged[2] if self._judged and self._player.phase == "answered" else ""

    @property
    def _question(self) -> str:
        """It is the same in either notation."""
        player = self._player
        return f"{player.lesson.title}, step {player.place + 1}: {self._plain(player.step.question)}"

    def _plain(self, text: str) -> str:
        return to_plain(text, self._player.figures, NOTATIONS["theta"])

    def start(self) -> None:
        """For another step."""
        self._judging.cancel()
        self._judged = None

    def end(self) -> None:
        """The next lesson may be another student's."""
        self.start()
        self._seen.clear()

    def note_outcome(self) -> None:
        """From now on an answer is no prediction. In coursework, that outlasts a restart."""
        player = self._player
        self._seen.add(player.step.key)
        if player.lesson.cover and player.step.question and not (self.answer and self.answer.seen):
            self._keep()

    def write(self, text: str) -> None:
        self._give(text=text)

    def choose(self, number: int) -> None:
        self._give(text=self._plain(self._player.step.ask.choices[number - 1]), values=(float(number),))
        self.check()

    def point(self, x: float, y: float) -> None:
        self._give(text=values_text((x, y)), values=(x, y))
        self.check()

    def submit_settings(self) -> None:
        step, settings = self._player.step, self._lab.document.settings
        self._give(text=attempt_text(step, settings), settings=settings)
        self.check()

    def keep_attempt(self) -> None:
        """Settings that were tried for a goal are not lost for want of a click."""
        player, step = self._player, self._player.step
        is_settled = step.ask.is_judged and (
            not player.is_asking or bool(self.verdict and self.verdict.is_right)
        )
        if step.is_goal and not is_settled:
            tried = attempt_at(step, self._lab.document.settings)
            if tried.settings != self.resumed(step.posed).settings:
                self.submit_settings()

    def resumed(self, project: Project) -> Project:
        """A goal goes on from what the student last set, until it shows a solution of its own."""
        step, answer = self._player.step, self.answer
        is_start = step.is_goal and project is step.posed
        return attempt_at(step, answer.settings) if is_start and answer and answer.settings else project

    def check(self) -> None:
        """Tell the student. What is not even a number costs no try, and is pointed out in any copy."""
        ask, answer = self._player.step.ask, self.answer
        if not answer or not answer.text or self.verdict:
            return
        if ask.kind == "number":
            try:
                readings_of(answer.text)
            except InputError as error:
                self._take((answer, Judgement(None, str(error)), self.expected))
                return
        if ask.is_judged:
            self._keep(tries=answer.tries + 1)
            self.judge()

    def judge(self) -> None:
        step, answer, results = self._player.step, self.answer, self._lab.results

        def work(progress: Progress) -> tuple[Answer | None, Judgement, str]:
            figures = Figures(step.project, [results] if results else [], progress)
            try:
                verdict, expected = judge(step, answer, figures), expected_text(step.ask, figures)
            except InputError as error:
                return answer, Judgement(None, f"This question cannot be checked. {error}"), ""
            if answer and answer.settings and attempt_at(step, answer.settings).settings != answer.settings:
                verdict = replace(verdict, note=LEFT_OUT)
            return answer, verdict, expected

        if step.ask.is_judged:
            self._judging.submit("Checking the answer", work, self._take)

    def _take(self, judged: tuple[Answer | None, Judgement, str]) -> None:
        self._judged = judged
        self.changed.emit()

    def _give(self, **given: Any) -> None:
        if not (old := self.answer) or replace(old, **given) != old:
            self._keep(**given, revealed=self._has_seen)

    @property
    def _has_seen(self) -> bool:
        return self._player.step.key in self._seen or bool(self.answer and self.answer.seen)

    def _keep(self, **changes: Any) -> None:
        document, old = self._lab.document, self.answer or Answer("", "")
        new = replace(old, question=self._question, key=self._player.step.key, seen=self._has_seen, **changes)
        document.edit("Give an answer", merge=True, answers=with_answer(document.project.answers, new))
