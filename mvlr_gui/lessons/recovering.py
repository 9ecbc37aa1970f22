"""Bringing back the lesson that was being written when the app crashed."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from mvlr_gui.state.draft_folder import DraftFolder
from mvlr_gui.state.home import home
from mvlr_gui.window import MainWindow

if TYPE_CHECKING:
    from mvlr_gui.lessons.editing.editor import LessonEditor
    from mvlr_gui.study.lessons.lesson import Lesson


def drafts_folder() -> Path:
    return home() / "lesson-drafts"


def recover_draft(window: MainWindow, editor: Callable[[], "LessonEditor"]) -> None:
    """It opens in the editor, whose Close asks whether to keep it. Any other waits for the next start."""
    folders = (DraftFolder(folder) for folder in drafts_folder().glob("*") if folder.is_dir())
    if not (orphan := next(filter(DraftFolder.claim, folders), None)):
        return
    from mvlr_gui.files.lessons.draft import LessonDraft

    def take(found: tuple["Lesson", Path | None]) -> None:
        if not editor().is_unsaved:
            editor().recover(*found, orphan)

    def refuse(error: InputError) -> None:
        text = f"The lesson in {orphan.folder} could not be recovered. {error}"
        window.lab.notify(text, "error", ("Discard", orphan.delete))

    window.closing.connect(orphan.lock.unlock)
    window.lab.jobs.lane().submit("Recovering a lesson", LessonDraft(orphan.folder).read, take, refuse)
