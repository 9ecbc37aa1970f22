"""The .mvlr file: a ZIP archive of JSON and plain arrays. docs/project-files.md describes it."""

from mvlr_gui.files.project.archive import (
    SUFFIX,
    HoldsLesson,
    is_archive,
    read_archive,
    read_project,
    write_archive,
    write_project,
)
from mvlr_gui.files.project.records import from_record, to_record

__all__ = [
    "SUFFIX",
    "HoldsLesson",
    "from_record",
    "is_archive",
    "read_archive",
    "read_project",
    "to_record",
    "write_archive",
    "write_project",
]
