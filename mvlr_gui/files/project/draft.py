"""Unsaved work, kept in a folder of its own. The tables are written again only when they change."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from engine.errors import InputError
from engine.progress import Progress
from mvlr_gui.files.project.archive import SUFFIX, VERSION, checked_project, read_archive, write_archive
from mvlr_gui.files.project.records import Value, from_record, to_record
from mvlr_gui.files.writing import replacing
from mvlr_gui.study.data.table import Table
from mvlr_gui.study.project.project import Project

NOTE = "work.json"


@dataclass(frozen=True)
class Belonging:
    """What a draft is called, and the files that it came from."""

    name: str
    path: str | None = None
    stamp: int | None = None
    source: str | None = None


@dataclass(frozen=True)
class DraftNote:
    belonging: Belonging
    archive: str
    project: Any
    """Its tables are places among those of the archive."""
    version: int = 1
    """The format of `project`. The first did not say."""


def _tables_of(project: Project) -> list[Table]:
    tables: list[Table] = []
    to_record(project, tables)
    return tables


def write_note(folder: Path, note: object, archive: str) -> None:
    """The note changes last, in one step, so a crash at any moment leaves a whole draft."""
    with replacing(folder / NOTE) as stream:
        stream.write(json.dumps(to_record(note)).encode())
    with suppress(OSError):
        for old in folder.iterdir():
            if old.name not in (NOTE, archive):
                old.unlink()


def read_note(folder: Path, kind: type[Value]) -> Value:
    try:
        return from_record(kind, json.loads((folder / NOTE).read_bytes()))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"Its file “{NOTE}” is damaged.") from error


class Draft:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._archive = ""
        self._tables: list[Table] = []

    def write(self, project: Project, belonging: Belonging, progress: Progress) -> None:
        if not set(_tables_of(project)) <= set(self._tables) or not (self.folder / self._archive).is_file():
            archive = uuid4().hex + SUFFIX
            write_archive(self.folder / archive, [project], progress=progress)
            self._archive, self._tables = archive, _tables_of(project)
        record = to_record(project, self._tables)
        checked_project(record, self._tables)
        write_note(self.folder, DraftNote(belonging, self._archive, record, VERSION), self._archive)

    def note(self) -> DraftNote:
        return read_note(self.folder, DraftNote)

    def read(self, progress: Progress) -> tuple[Project, Belonging]:
        note = self.note()
        self._archive = Path(note.archive).name
        projects, _ = read_archive(self.folder / self._archive, progress)
        self._tables = [table for project in projects for table in _tables_of(project)]
        return checked_project(note.project, self._tables, note.version), note.belonging
