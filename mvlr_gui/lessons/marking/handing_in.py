"""A student's work on a lab: starting it, saving it as a hand-in, and taking it up again."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from mvlr_gui.commands.files.saving import Saver
from mvlr_gui.dialogs.files import ask_save_path
from mvlr_gui.files.lessons.storage import write_lesson
from mvlr_gui.files.project import SUFFIX
from mvlr_gui.files.writing import is_same_file, stamp_of
from mvlr_gui.lessons.commands import Course
from mvlr_gui.lessons.marking.identity import ask_identity
from mvlr_gui.state.workspace import Work
from mvlr_gui.study.lessons.coursework.cover import Cover
from mvlr_gui.study.lessons.coursework.sampling import sampled
from mvlr_gui.study.lessons.lesson import Lesson
from mvlr_gui.study.project.answers import Answer, answer_to, with_answer
from mvlr_gui.study.text.numbers import counted, listed
from mvlr_gui.window import MainWindow

HOW_TO_HAND_IN = "When you have finished, or want to go on later, choose Lessons › Hand in."


class HandingIn(QObject):
    """While a lesson with a cover is open, its answers are kept apart from the user's own work."""

    def __init__(self, window: MainWindow, course: Course, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._lab, self._course, self._saver = window, window.lab, course, saver
        self._lane = window.lab.jobs.lane(writes=True)
        self._path: Path | None = None
        """The hand-in's file. The document never knows it, or it could save a bare project over it."""
        self._stamp: int | None = None
        saver.save_otherwise = self._save_work
        course.leave_guards.append(self._may_leave)

    @property
    def _cover(self) -> Cover | None:
        return self._course.player.lesson.cover if self._course.is_open() else None

    def begin(self, lesson: Lesson, path: Path) -> None:
        """Open a student copy or a hand-in."""
        assert lesson.cover
        stamp, is_new = stamp_of(path), not lesson.cover.student_id
        if not (
            cover := ask_identity(self._window, lesson.title, lesson.cover, "Start")
            if is_new
            else lesson.cover
        ):
            return
        lesson = replace(lesson, cover=cover)
        if is_new:
            lesson = sampled(lesson, cover.student_id, cover.sample_rows)
        if self._course.is_open():
            self._course.close()
        if self._course.is_open():
            return
        if stamp_of(path) != stamp:  # Closing saved to this very file.
            self._course.open_file(path)
            return
        self._path, self._stamp = (None, None) if is_new else (path, stamp)
        place = min(max(cover.place, 0), len(lesson.steps) - 1)
        own = _answers_to(lesson, self._lab.document.project.answers)
        self._course.open(lesson, place, path=path)
        self._load(cover)
        self._course.player.open(lesson, place)  # Afresh, so that Undo cannot take the answers away.
        self._greet(lesson, cover, is_new, own)

    def _greet(self, lesson: Lesson, cover: Cover, is_new: bool, own: tuple[Answer, ...]) -> None:
        words = f"This is the hand-in of {cover.student}, {_how_far(lesson, cover.answers)}"
        words = HOW_TO_HAND_IN if is_new else words
        if any(answer.text and answer not in cover.answers for answer in own):
            # Such as after a crash. They may be somebody else's, so they are never taken unasked.
            words += " The work that you had open holds other answers to this lesson."
            self._lab.notify(words, "info", ("Use those", partial(self._take_over, lesson, own)))
        else:
            self._lab.notify(words, "info")

    def _take_over(self, lesson: Lesson, own: tuple[Answer, ...]) -> None:
        if self._cover and self._course.player.lesson.key == lesson.key:
            answers = self._lab.document.project.answers
            for answer in own:
                answers = with_answer(answers, answer)
            self._lab.document.edit("Take over answers", answers=answers)

    def _load(self, cover: Cover) -> None:
        document = self._lab.document
        document.edit("Load answers", answers=cover.answers, notes=cover.notes, report=cover.report)
        document.mark_saved(document.project, None)

    def _may_leave(self) -> bool:
        workspace = self._lab.workspace
        if not (self._cover and workspace.aside):
            return True
        if not self._saver.may_drop([workspace.current]):
            return False
        self._load(Cover(answers=workspace.aside.history.project.answers))
        return True

    def _save_work(self, work: Work, choose_name: bool) -> bool | None:
        return self.hand_in(choose_name) if self._cover and work is self._lab.workspace.current else None

    def hand_in(self, choose_name: bool = False) -> bool:
        """To the same file as before, if there is one. True once it is written."""
        self._window.finish_typing()
        player, cover = self._course.player, self._cover
        player.answering.keep_attempt()
        path = self._path if cover and not choose_name else None
        if not cover or choose_name:
            cover = ask_identity(self._window, player.lesson.title, cover or Cover(), "Save…")
        if path and stamp_of(path) not in (None, self._stamp):
            self._refuse(f"“{path.name}” was saved from elsewhere after you opened it.")
            return False
        if not (cover and (path := path or self._ask_path(cover))):
            return False
        project = self._lab.document.project
        cover = replace(
            cover,
            saved=datetime.now(UTC).isoformat(timespec="seconds"),
            place=player.place,
            answers=_answers_to(player.lesson, project.answers),
            notes=project.notes,
            report=project.report,
        )
        handed = replace(player.lesson, cover=cover)
        write = partial(write_lesson, path, handed)
        self._lane.submit(
            f"Saving {path.name}", write, lambda _: None, lambda error: self._refuse(str(error))
        )
        self._lab.jobs.wait_for(self._lane)
        if not self._lane.has_succeeded:
            return False
        if self._cover:
            player.lesson, self._path, self._stamp = handed, path, stamp_of(path)
        if len(cover.answers) == len(project.answers) and not self._lab.document.path:
            self._lab.document.mark_saved(project, None)
        self._saver.saved.emit(path)
        how_far = _how_far(handed, cover.answers)
        where = f"“{path.name}” in the folder “{path.parent.name or path.parent}”"
        self._lab.notify(f"Saved {where}, {how_far} Send that file to your teacher.", "good")
        return True

    def _ask_path(self, cover: Cover) -> Path | None:
        subject, kinds = f"{cover.student} - {self._course.player.lesson.title}", {SUFFIX: "MVLR Lab hand-in"}
        path = ask_save_path(self._window, self._lab, "Save the hand-in", "", kinds, subject=subject)
        if is_same_file(path, self._course.path) and not is_same_file(path, self._path):
            self._refuse("That file is the lesson itself.")
            return None
        return path

    def _refuse(self, cause: str) -> None:
        def save_elsewhere() -> None:
            if self._course.is_open():
                self.hand_in(choose_name=True)

        text = f"{cause} Your answers are still here, and no file was changed."
        self._lab.notify(text, "error", ("Save as…", save_elsewhere))


def _answers_to(lesson: Lesson, answers: tuple[Answer, ...]) -> tuple[Answer, ...]:
    keys = {step.key for step in lesson.steps}
    return tuple(answer for answer in answers if answer.key in keys)


def _how_far(lesson: Lesson, answers: tuple[Answer, ...]) -> str:
    given = {number: answer_to(answers, step.key) for number, step in lesson.questions.items()}
    open_steps = [str(number) for number, answer in given.items() if not (answer and answer.text.strip())]
    if not open_steps:
        return "with every question answered."
    steps = "steps" if len(open_steps) > 1 else "step"
    return f"with {counted(len(open_steps), 'question')} still open ({steps} {listed(open_steps)})."
