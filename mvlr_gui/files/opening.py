"""Any file that the user opens, as a project."""

from dataclasses import dataclass, replace
from pathlib import Path

from engine.basics import InputError, Progress, no_progress
from mvlr_gui.files.project import is_archive, read_project
from mvlr_gui.files.reading import Reading, ReadOptions, preview_lines, read_table, read_text
from mvlr_gui.files.reading.options import AUTOMATIC
from mvlr_gui.study.defaults import default_settings
from mvlr_gui.study.project import Project

PREVIEW_CHARACTERS = 100_000


def project_of(reading: Reading, title: str) -> Project:
    table = reading.table
    return Project(title, table, default_settings(table), origin=reading.summary, reading_notes=reading.notes)


@dataclass(frozen=True)
class Source:
    """Where a table comes from, and how to read it."""

    content: Path | str
    """A file, or the text that was on the clipboard."""
    options: ReadOptions = AUTOMATIC

    @property
    def path(self) -> Path | None:
        return self.content if isinstance(self.content, Path) else None

    @property
    def name(self) -> str:
        return self.path.name if self.path else "Pasted data"

    def choosing(self, **options: object) -> "Source":
        return replace(self, options=replace(self.options, **options))  # type: ignore[arg-type]

    def open(self, progress: Progress) -> "Opened":
        if isinstance(self.content, str):
            reading = read_text(self.content, self.options)
        elif is_archive(self.content):
            return Opened(self, read_project(self.content, progress), None)
        else:
            reading = read_table(self.content, self.options, progress)
        return Opened(self, project_of(reading, self.name), reading)

    def first_lines(self) -> list[str]:
        """As they stand in the source. There are none where no choice of options could read it."""
        if isinstance(self.content, str):
            return self.content[:PREVIEW_CHARACTERS].splitlines()
        try:
            return [] if is_archive(self.content) else preview_lines(self.content, self.options)
        except InputError:
            return []


@dataclass(frozen=True)
class Opened:
    source: Source
    project: Project
    reading: Reading | None
    """None for a project file."""


def open_file(path: Path, options: ReadOptions, progress: Progress = no_progress) -> Project:
    return Source(path, options).open(progress).project
