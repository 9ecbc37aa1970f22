"""The three actions of a lab. What they need is loaded when one is first wanted."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from mvlr_gui.commands.files.saving import Saver
from mvlr_gui.files.lessons.catalogue import BuiltIn
from mvlr_gui.lessons.commands import Course
from mvlr_gui.state.home import preferences
from mvlr_gui.window import MainWindow

if TYPE_CHECKING:
    from mvlr_gui.lessons.marking.handing_in import HandingIn
    from mvlr_gui.lessons.marking.window import MarkingWindow

TEACHERS_LESSON = "teachers_lesson"


def install(window: MainWindow, course: Course, saver: Saver) -> None:
    coursework = Coursework(window, course, saver)
    add = partial(window.commands.add, menu=window.menus.lessons, group=3)
    tip = "A copy of your lesson without its answers, a handout and an answer key"
    add("export_student_copy", "Export a &student copy…", coursework.hand_out, tip=tip)
    add(
        "hand_in",
        "&Hand in…",
        lambda: coursework.handing_in.hand_in(),
        tip="Save this lesson and your answers as one file, for your teacher or to go on later",
        enabled=lambda: course.is_open() and course.player.lesson.questions,
    )
    tip = "Mark a folder or a zip of hand-ins against your own copy of the lesson"
    add("mark_hand_ins", "Mar&k hand-ins…", coursework.mark, tip=tip)


class Coursework(QObject):
    def __init__(self, window: MainWindow, course: Course, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._course, self._saver = window, course, saver
        course.covered_found.connect(lambda lesson, path: self.handing_in.begin(lesson, path))
        course.lesson_saved.connect(self._remember)

    @cached_property
    def handing_in(self) -> "HandingIn":
        from mvlr_gui.lessons.marking.handing_in import HandingIn

        return HandingIn(self._window, self._course, self._saver)

    @cached_property
    def marking(self) -> "MarkingWindow":
        from mvlr_gui.lessons.marking.window import MarkingWindow

        marking = MarkingWindow(self._window, self._window.lab)
        marking.chooser.file_read.connect(self._remember)
        self._course.lesson_saved.connect(marking.chooser.follow_saving)
        self._window.close_guards.insert(0, marking.may_close)
        self._window.closing.connect(marking.hide)
        return marking

    def hand_out(self) -> None:
        from mvlr_gui.lessons.marking.handing_out import HandingOut

        dialog = HandingOut(self._window, self._window.lab, self._course.has_unsaved_draft())
        dialog.chooser.file_read.connect(self._remember)
        dialog.chooser.read(self._likely_lesson())
        dialog.exec()
        dialog.deleteLater()

    def mark(self) -> None:
        if not self.marking.book:
            self.marking.chooser.read(self._likely_lesson())
        self.marking.show()
        self.marking.raise_()
        self.marking.activateWindow()

    def _remember(self, path: Path) -> None:
        preferences().setValue(TEACHERS_LESSON, str(path))

    def _likely_lesson(self) -> Path | BuiltIn | None:
        """The one that is open, or else the last one that was written, handed out or marked."""
        course = self._course
        if course.is_open() and not course.player.lesson.cover:
            built_ins = {each.slug: each for each in course.built_ins}
            if source := course.path or built_ins.get(course.player.lesson.key):
                return source
        last = Path(str(preferences().value(TEACHERS_LESSON, "")))
        return last if last.is_file() else None
