"""Keeps a copy of the editor's unsaved lesson, against a crash."""

from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QObject, QTimer

from engine.errors import InputError
from engine.progress import Progress
from mvlr_gui.files.lessons.draft import LessonDraft
from mvlr_gui.state.draft_folder import DELAY_MILLISECONDS, DraftFolder
from mvlr_gui.state.jobs import Jobs
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.lessons.lesson import Lesson


class Keeper(QObject):
    def __init__(self, parent: QObject, lab: Lab, drafts: Path) -> None:
        super().__init__(parent)
        self._lab, self._has_warned = lab, False
        self._take(DraftFolder(drafts / uuid4().hex))
        self._wanted: tuple[Lesson | None, Path | None] = None, None
        self._written: tuple[Lesson | None, Path | None] = None, None
        # Apart from the lab's jobs, so that it shows no progress bar and Esc does not cancel it.
        self._jobs = Jobs(self)
        self._lane = self._jobs.lane()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)

    def _take(self, place: DraftFolder) -> None:
        self._place, self._draft = place, LessonDraft(place.folder)

    def adopt(self, orphan: DraftFolder) -> None:
        """A recovered lesson goes on in the folder that it was found in."""
        self._jobs.wait_for(self._lane)
        self._place.delete()
        self._take(orphan)

    def keep(self, lesson: Lesson | None, path: Path | None) -> None:
        """None when nothing is unsaved."""
        self._wanted = (lesson, path) if lesson else (None, None)
        self._schedule()

    def close(self) -> None:
        """The lesson has been saved or discarded."""
        self._timer.stop()
        self._jobs.shut_down()
        self._place.delete()

    def _schedule(self, _: None = None) -> None:
        if self._wanted == self._written or self._lane.is_busy:
            return
        if not self._wanted[0]:
            self._timer.start(0)  # A draft that is older than the saved file must not be left to a crash.
        elif not self._timer.isActive():
            self._timer.start(DELAY_MILLISECONDS)

    def _write(self) -> None:
        lesson, path = self._written = self._wanted

        def write(progress: Progress) -> None:
            if lesson:
                self._place.make()
                self._draft.write(lesson, path, progress)
            else:
                self._place.delete()

        self._lane.submit("Keeping a copy", write, self._schedule, self._warn)

    def _warn(self, error: InputError) -> None:
        """The next change tries again."""
        if not self._has_warned:
            self._has_warned = True
            self._lab.notify(f"Your lesson is not protected against a crash, so save it. {error}", "warning")
