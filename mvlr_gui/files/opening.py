"""Any file that the user opens, as a project."""

from pathlib import Path

from engine.basics import Progress, no_progress
from mvlr_gui.files.reading import Reading, ReadOptions, read_table
from mvlr_gui.study.defaults import default_settings
from mvlr_gui.study.project import Project


def project_of(reading: Reading, title: str) -> Project:
    table = reading.table
    return Project(title, table, default_settings(table), origin=reading.summary, reading_notes=reading.notes)


def open_file(path: Path, options: ReadOptions, progress: Progress = no_progress) -> Project:
    return project_of(read_table(path, options, progress), path.name)
