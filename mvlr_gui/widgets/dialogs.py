"""Asking which file to open or to write."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from mvlr_gui.state.home import preferences
from mvlr_gui.state.lab import Lab

DATA_FILES = "*.csv *.tsv *.txt *.dat *.data *.xlsx *.xls *.ods *.parquet"


def _ask(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        preferences().setValue("folder", str(path.parent))
    return path


def _dialog(parent: QWidget, title: str, filters: list[str]) -> QFileDialog:
    dialog = QFileDialog(parent.window(), title, str(preferences().value("folder", "")))
    dialog.setNameFilters(filters)
    return dialog


def ask_open_path(parent: QWidget, title: str, kind: str, patterns: str) -> Path | None:
    dialog = _dialog(parent, title, [f"{kind} ({patterns})", "All files (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _ask(dialog)


def ask_save_path(parent: QWidget, lab: Lab, title: str, what: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` maps suffixes such as ".png" to their names. The answer ends in one, and is never the data file."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog, document = _dialog(parent, title, list(filters)), lab.document
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    stem = (document.path or Path(re.sub(r'[\\/:*?"<>|]', " ", document.project.title))).stem
    dialog.selectFile(f"{stem} {what}".strip() + next(iter(kinds)))
    if not (path := _ask(dialog)):
        return None
    if path.suffix.lower() not in kinds:
        path = path.with_name(path.name + filters[dialog.selectedNameFilter()])
        if path.exists():  # The dialog asked about another name, not about this one.
            lab.notify(f"“{path.name}” already exists. To replace it, choose it by that full name.")
            return None
    source = document.history.source
    if source and source.exists() and path.exists() and path.samefile(source):
        lab.notify(f"“{path.name}” is your data file, which is never overwritten. Choose another name.")
        return None
    return path
