"""The user's own folder for preferences, the log and recovery files."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def home() -> Path:
    """MVLR_HOME moves it, for a shared lab machine or a memory stick."""
    standard = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("MVLR_HOME") or Path(standard) / "mvlr-lab")


def preferences() -> QSettings:
    return QSettings(str(home() / "preferences.ini"), QSettings.Format.IniFormat)
