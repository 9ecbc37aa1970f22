"""Offering the lesson that was being written when the app crashed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from mvlr_gui.state.draft_folder import DraftFolder
from mvlr_gui.state.home import home
from mvlr_gui.state.lab import Lab

if TYPE_CHECKING:
    from mvlr_gui.lessons.editing.editor import LessonEditor
    from mvlr_gui.study.lessons.lesson import Lesson


def drafts_folder() -> Path:
    return home() / "lesson-drafts"


class LessonRecovery:
    def __init__(self, lab: Lab, editor: Callable[[], "LessonEditor"]) -> None:
        self._lab, self._editor = lab, editor
        found = [DraftFolder(folder) for folder in drafts_folder().glob("*") if folder.is_dir()]
        self._orphans = sorted(filter(DraftFolder.claim, found), key=lambda orphan: orphan.moment)

    def offer(self) -> None:
        if not self._orphans:
            return
        orphan = self._orphans[-1]
        self._lab.notify(
            "MVLR Lab did not close properly. The lesson that you were writing was kept, "
            f"as it stood on {orphan.moment.day} {orphan.moment:%B at %H:%M}.",
            "warning",
            ("Recover", partial(self._read, orphan)),
            ("Discard", partial(self._discard, orphan)),
        )

    def close(self) -> None:
        """What was not recovered waits for the next start."""
        for orphan in self._orphans:
            orphan.lock.unlock()

    def _read(self, orphan: DraftFolder) -> None:
        from mvlr_gui.files.lessons.draft import LessonDraft

        def refuse(error: InputError) -> None:
            text = f"The lesson in {orphan.folder} could not be recovered. {error}"
            self._lab.notify(text, "error", ("Discard", partial(self._discard, orphan)))

        read = LessonDraft(orphan.folder).read
        self._lab.opening.submit(
            "Recovering the lesson", read, partial(self._take, orphan), refuse, self.offer
        )

    def _take(self, orphan: DraftFolder, found: tuple["Lesson", Path | None]) -> None:
        if orphan in self._orphans and self._editor().may_drop(partial(self._take, orphan, found)):
            self._orphans.remove(orphan)
            self._editor().recover(*found, orphan)
        self.offer()

    def _discard(self, orphan: DraftFolder) -> None:
        self._orphans.remove(orphan)
        orphan.delete()
        self.offer()
