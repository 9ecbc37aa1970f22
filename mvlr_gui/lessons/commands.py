"""The Lessons menu. All but the list of titles is loaded when a lesson is first wanted."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QLineEdit

from engine.progress import Progress
from mvlr_gui.commands.files.opening import Opener
from mvlr_gui.dialogs.files import ask_open_path
from mvlr_gui.files.lessons.catalogue import built_in_lessons
from mvlr_gui.files.project import SUFFIX
from mvlr_gui.files.writing import is_same_file
from mvlr_gui.lessons.recovering import recover_draft
from mvlr_gui.window import MainWindow

if TYPE_CHECKING:
    from mvlr_gui.lessons.editing.editor import LessonEditor
    from mvlr_gui.lessons.player import LessonPlayer
    from mvlr_gui.lessons.stage import LessonStage
    from mvlr_gui.study.lessons.lesson import Lesson


def install(window: MainWindow, opener: Opener) -> "Course":
    course, add = Course(window, opener), partial(window.commands.add, menu=window.menus.lessons)
    for number, built_in in enumerate(course.built_ins):
        keys = [] if number else ["Ctrl+L"]
        add(f"lesson_{built_in.slug}", built_in.title, partial(course.open_built_in, number), keys=keys)
    tip = "Run the step, show its answer, or go on"
    for action in (
        add(
            "next_step",
            "&Next in the lesson",
            course.go_on,
            group=1,
            keys=["PgDown"],
            tip=tip,
            enabled=course.can_go_on,
        ),
        add(
            "previous_step",
            "&Back in the lesson",
            course.go_back,
            group=1,
            keys=["PgUp"],
            enabled=course.can_go_back,
        ),
    ):
        action.setAutoRepeat(False)
    tip = "End the lesson, and bring your own work back"
    add("close_lesson", "&Close the lesson", course.close, group=1, tip=tip, enabled=course.is_open)
    add("open_lesson", "&Open a lesson file…", course.choose_file, group=2)
    tip = "Capture what is on show as steps, add words, and save it all as one file"
    add("make_lesson", "&Make a lesson…", course.make, group=2, tip=tip)
    tip = "Change the open lesson. A built-in one is copied"
    add("edit_lesson", "&Edit this lesson…", course.edit, group=2, tip=tip, enabled=course.is_open)
    return course


class Course(QObject):
    """Leads from step to step, and from one built-in lesson to the next."""

    covered_found = Signal(object, object)
    """A student copy and its path. Whoever takes the student's name opens it."""
    lesson_saved = Signal(object)
    """The path that the editor wrote."""

    def __init__(self, window: MainWindow, opener: Opener) -> None:
        super().__init__(window)
        self._window, self._lab, self._opener = window, window.lab, opener
        self.built_ins = built_in_lessons()
        self._number: int | None = None
        """The open lesson's place among the built-in ones."""
        self.path: Path | None = None
        """The open lesson's file."""
        self.leave_guards: list[Callable[[], bool]] = []
        """Each says whether the open lesson may be closed or replaced."""
        recover_draft(window, lambda: self.editor)
        opener.lesson_found.connect(self.open_file)

    @cached_property
    def stage(self) -> "LessonStage":
        from mvlr_gui.lessons.stage import LessonStage

        return LessonStage(self._window)

    @cached_property
    def editor(self) -> "LessonEditor":
        from mvlr_gui.lessons.editing.editor import LessonEditor

        editor = LessonEditor(self._window, self._lab, self.stage.captured)
        editor.trial_asked.connect(lambda lesson, place: self.open(lesson, place))
        editor.written.connect(self._follow_writing)
        editor.written.connect(self.lesson_saved)
        # First, since to save the draft it stops the closing and starts it again.
        self._window.close_guards.insert(0, lambda: editor.may_drop(self._window.close))
        self._window.closing.connect(editor.hide)
        self._window.closing.connect(editor.keeper.close)
        return editor

    @property
    def player(self) -> "LessonPlayer":
        return self.stage.player

    def is_open(self) -> bool:
        return "stage" in vars(self) and self.player.is_open

    def has_unsaved_draft(self) -> bool:
        return "editor" in vars(self) and self.editor.is_unsaved

    def can_go_on(self) -> bool:
        has_next = self._number is not None and self._number + 1 < len(self.built_ins)
        return self.is_open() and (self.player.phase != "answered" or not self.player.is_last or has_next)

    def can_go_back(self) -> bool:
        return self.is_open() and bool(self._can_ask_again() or self.player.place or self._number)

    def _can_ask_again(self) -> bool:
        return self.player.phase != "asking" and self.player.step.has_outcome

    def go_on(self) -> None:
        self._finish_typing()
        player = self.player
        if player.phase == "asking":
            player.run()
        elif player.phase == "running":
            player.reveal()
        elif not player.is_last:
            player.open(player.lesson, player.place + 1)
        elif self._number is not None:
            self.open_built_in(self._number + 1)

    def go_back(self) -> None:
        self._finish_typing()
        player = self.player
        if self._can_ask_again():
            player.open(player.lesson, player.place)
        elif player.place:
            player.open(player.lesson, player.place - 1, answered=True)
        elif self._number:
            self.open_built_in(self._number - 1, at_end=True)

    def close(self) -> None:
        self._finish_typing()
        if self._may_leave():
            self.player.close()

    def _may_leave(self) -> bool:
        return all(guard() for guard in self.leave_guards)

    def open_built_in(self, number: int, at_end: bool = False) -> None:
        def read(progress: Progress) -> "Lesson":
            from mvlr_gui.files.lessons.storage import read_built_in

            import_module("mvlr_gui.study.lessons.markup")  # Or the first words would freeze the window.
            return read_built_in(self.built_ins[number])

        def take(lesson: "Lesson") -> None:
            place = len(lesson.steps) - 1 if at_end else 0
            self._opener.when_free(partial(self.open, lesson, place, number=number, answered=at_end))

        self._lab.opening.submit("Opening the lesson", read, take)

    def choose_file(self) -> None:
        if path := ask_open_path(self._window, "Open a lesson", "Lessons", f"*{SUFFIX}"):
            self.open_file(path)

    def open_file(self, path: Path) -> None:
        from mvlr_gui.files.lessons.storage import read_lesson

        def take(lesson: "Lesson") -> None:
            if lesson.cover:
                self.covered_found.emit(lesson, path)
            else:
                self.open(lesson, path=path)
            self._opener.opened.emit(path)

        self._lab.opening.submit(
            f"Reading {path.name}",
            partial(read_lesson, path),
            lambda lesson: self._opener.when_free(partial(take, lesson)),
        )

    def open(
        self,
        lesson: "Lesson",
        place: int = 0,
        *,
        number: int | None = None,
        path: Path | None = None,
        answered: bool = False,
    ) -> None:
        self._lab.opening.cancel()
        self._finish_typing()
        if self._may_leave():
            self._number, self.path = number, path
            self.player.open(lesson, place, answered=answered)

    def _finish_typing(self) -> None:
        """A cell or a field hands over what was typed when it loses the focus."""
        if isinstance(self._window.focusWidget(), QLineEdit):
            self._window.stack.setFocus()
        self._window.finish_typing()
        if self.is_open():
            self.player.answering.keep_attempt()

    def _follow_writing(self, path: Path) -> None:
        """What is on show is now older than its file, so an edit of it must not save there unasked."""
        if is_same_file(path, self.path):
            self.path = None

    def make(self) -> None:
        self.editor.present()

    def edit(self) -> None:
        lesson, path = self.player.lesson, self.path
        if lesson.cover or self._number is not None:
            lesson, path = replace(lesson.as_new(), cover=None), None
        self.editor.take(lesson, path, self.player.place)
