"""An unsaved lesson, kept in a folder of its own. Its data is written again only when a step is captured."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from engine.progress import Progress
from mvlr_gui.files.lessons.storage import joined, parted
from mvlr_gui.files.project import SUFFIX, read_archive, write_archive
from mvlr_gui.files.project.draft import read_note, write_note
from mvlr_gui.study.lessons.lesson import Lesson
from mvlr_gui.study.project.project import Project


@dataclass(frozen=True)
class _Note:
    archive: str
    lesson: Any
    path: str | None
    """The file that it was opened from, or last saved to."""


class LessonDraft:
    def __init__(self, folder: Path) -> None:
        self._folder, self._archive = folder, ""
        self._projects: list[Project] = []

    def write(self, lesson: Lesson, path: Path | None, progress: Progress) -> None:
        projects, record = parted(lesson)
        if projects != self._projects or not (self._folder / self._archive).is_file():
            archive = uuid4().hex + SUFFIX
            write_archive(self._folder / archive, projects, progress=progress)
            self._archive, self._projects = archive, projects
        write_note(self._folder, _Note(self._archive, record, str(path) if path else None), self._archive)

    def read(self, progress: Progress) -> tuple[Lesson, Path | None]:
        note = read_note(self._folder, _Note)
        self._archive = Path(note.archive).name
        self._projects, _ = read_archive(self._folder / self._archive, progress)
        return joined(self._projects, note.lesson), Path(note.path) if note.path else None
