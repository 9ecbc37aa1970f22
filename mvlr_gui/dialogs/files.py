"""Asking which file to open or to write, and whether to save."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from mvlr_gui.files.writing import is_same_file
from mvlr_gui.state.home import preferences
from mvlr_gui.state.lab import Lab
from mvlr_gui.state.workspace import Work

DATA_FILES = "*.csv *.tsv *.txt *.dat *.data *.xlsx *.xls *.ods *.parquet *.gz *.zip"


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


def ask_save_path(
    parent: QWidget, lab: Lab, title: str, what: str, kinds: Mapping[str, str], work: Work | None = None
) -> Path | None:
    """`kinds` maps suffixes such as ".png" to their names. The answer ends in one, and is no data file."""
    workspace = lab.workspace
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog, history = _dialog(parent, title, list(filters)), (work or workspace.current).history
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    if beside := history.path or history.source:
        dialog.setDirectory(str(beside.parent))
    name = history.path.name if history.path else history.project.title
    # A title such as "6. The learning rate" has a dot, but no suffix.
    stem = re.sub(r"\.\w+$", "", re.sub(r'[\\/:*?"<>|\x00-\x1f]', " ", name))
    dialog.selectFile(f"{stem} {what}".strip() + next(iter(kinds)))
    if not (path := _ask(dialog)):
        return None
    if path.suffix.lower() not in kinds:
        path = path.with_name(path.name + filters[dialog.selectedNameFilter()])
        if os.path.lexists(path):  # The dialog asked about another name, not about this one.
            lab.notify(f"“{path.name}” already exists. To replace it, choose it by that full name.")
            return None
    if any(is_same_file(path, held.history.source) for held in workspace.works):
        lab.notify(f"“{path.name}” is your data file, which is never overwritten. Choose another name.")
        return None
    return path


def _box(parent: QWidget, name: str, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent.window())
    box.setObjectName(name)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def _answer(box: QMessageBox) -> int:
    answer = box.exec()
    box.deleteLater()
    return answer


def tell(parent: QWidget, title: str, text: str) -> None:
    _answer(_box(parent, "information", title, text))


def ask_to_save(parent: QWidget, question: str) -> bool | None:
    """True to save, False to go on without, and None to cancel."""
    answers, box = QMessageBox.StandardButton, _box(parent, "save_question", "Unsaved work", question)
    box.setIcon(QMessageBox.Icon.Warning)
    box.setStandardButtons(answers.Save | answers.Discard | answers.Cancel)
    box.button(answers.Discard).setText("&Discard")
    for pushed in box.buttons():
        pushed.setIcon(QIcon())
    box.setDefaultButton(answers.Save)
    return {answers.Save.value: True, answers.Discard.value: False}.get(_answer(box))
