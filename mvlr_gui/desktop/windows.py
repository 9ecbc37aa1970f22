"""The Start menu entry and the file type on Windows, for the current user."""

import ctypes
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSettings

from engine import InputError
from mvlr_gui.desktop import APP_ID, NAME, PROJECT_KIND
from mvlr_gui.desktop.icon import save_icon
from mvlr_gui.files.project import SUFFIX

_FILE_TYPE = "MVLRLab.Project"
_ASSOCIATIONS_CHANGED = 0x08000000
# Paths arrive in variables, so that none is read as code.
_MAKE_SHORTCUT = (
    "$ErrorActionPreference = 'Stop';"
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:MVLR_LINK);"
    "$link.TargetPath = $env:MVLR_TARGET; $link.Arguments = [string]$env:MVLR_ARGUMENTS;"
    "$link.IconLocation = $env:MVLR_ICON; $link.Save()"
)


def _shortcut() -> Path:
    return Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs", f"{NAME}.lnk")


def _icon() -> Path:
    return Path(os.environ["LOCALAPPDATA"], APP_ID, "mvlr.ico")


def _classes() -> QSettings:
    return QSettings(r"HKEY_CURRENT_USER\Software\Classes", QSettings.Format.NativeFormat)


def _publish(classes: QSettings) -> None:
    classes.sync()
    if classes.status() != QSettings.Status.NoError:
        raise InputError(f"Windows did not allow the change to what opens {SUFFIX} files.")
    if sys.platform == "win32":
        ctypes.windll.shell32.SHChangeNotify(_ASSOCIATIONS_CHANGED, 0, None, None)


def install(command: Sequence[str]) -> None:
    for path in (_icon(), _shortcut()):
        path.parent.mkdir(parents=True, exist_ok=True)
    save_icon(_icon())
    shortcut = {
        "MVLR_LINK": str(_shortcut()),
        "MVLR_TARGET": command[0],
        "MVLR_ARGUMENTS": subprocess.list2cmdline(command[1:]),
        "MVLR_ICON": f"{_icon()},0",
    }
    subprocess.run(
        ["powershell", "-NoProfile", "-NonInteractive", "-Command", _MAKE_SHORTCUT],
        env=os.environ | shortcut,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    classes = _classes()
    for key, value in {
        SUFFIX: _FILE_TYPE,
        _FILE_TYPE: PROJECT_KIND,
        f"{_FILE_TYPE}/DefaultIcon": str(_icon()),
        f"{_FILE_TYPE}/shell/open/command": " ".join(f'"{part}"' for part in (*command, "%1")),
    }.items():
        classes.setValue(f"{key}/Default", value)
    _publish(classes)


def uninstall() -> None:
    _shortcut().unlink(missing_ok=True)
    _icon().unlink(missing_ok=True)
    classes = _classes()
    if classes.value(f"{SUFFIX}/Default") == _FILE_TYPE:
        classes.remove(SUFFIX)
    classes.remove(_FILE_TYPE)
    _publish(classes)
