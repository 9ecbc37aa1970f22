"""The menu entry and the file type on Linux, in the user's own data folder."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from engine import InputError
from mvlr_gui.desktop import APP_ID, NAME, PROJECT_KIND, PROJECT_MIME_TYPE, SUMMARY
from mvlr_gui.desktop.icon import ICON
from mvlr_gui.files.project import SUFFIX

_ENTRY = f"applications/{APP_ID}.desktop"
_FILE_TYPE = f"mime/packages/{APP_ID}.xml"
_ICON_THEME = "icons/hicolor"
_ICON = f"{_ICON_THEME}/scalable/apps/{APP_ID}.svg"
_INDEXERS = (
    ("update-mime-database", "mime", "shared-mime-info"),
    ("update-desktop-database", "applications", "desktop-file-utils"),
)
_FILE_TYPE_TEXT = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{PROJECT_MIME_TYPE}">
    <comment>{PROJECT_KIND}</comment>
    <icon name="{APP_ID}"/>
    <glob pattern="*{SUFFIX}"/>
  </mime-type>
</mime-info>
"""


def _data_home() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")


def _quoted(argument: str) -> str:
    """The Exec key is unescaped twice: as a string, and then as a command line."""
    if not re.fullmatch(r"[\w/.-]+", argument):
        argument = '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument) + '"'
    return argument.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")


def _entry_text(command: Sequence[str]) -> str:
    if "%" in command[0]:
        # GNOME looks for the program before it turns %% back into %.
        command = ["sh", "-c", 'exec "$0" "$@"', *command]
    return f"""[Desktop Entry]
Type=Application
Name={NAME}
Comment={SUMMARY}
Exec={" ".join(map(_quoted, command))} %f
Icon={APP_ID}
Terminal=false
Categories=Education;Math;
Keywords=regression;gradient descent;statistics;
MimeType={PROJECT_MIME_TYPE};
StartupWMClass={NAME}
"""


def _reindex(home: Path) -> list[str]:
    """Returns the packages whose indexer is missing."""
    if (home / _ICON_THEME).is_dir():
        os.utime(home / _ICON_THEME)  # Marks any icon cache as out of date.
    lacking = []
    for program, folder, package in _INDEXERS:
        if not shutil.which(program):
            lacking.append(package)
        elif (home / folder).is_dir():
            subprocess.run([program, home / folder], check=True, capture_output=True)
    return lacking


def write_entry(home: Path, command: Sequence[str]) -> None:
    """The menu entry, the file type and the icon, in a user's data folder or a package's."""
    contents = {
        _ENTRY: os.fsencode(_entry_text(command)),
        _FILE_TYPE: _FILE_TYPE_TEXT.encode(),
        _ICON: ICON.read_bytes(),
    }
    for name, content in contents.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(content)


def install(command: Sequence[str]) -> None:
    home = _data_home()
    write_entry(home, command)
    if lacking := _reindex(home):
        raise InputError(
            f"The menu entry is added. For {SUFFIX} files to open on a double-click, "
            f"install {' and '.join(lacking)}, and run this again."
        )


def uninstall() -> None:
    home = _data_home()
    if present := [home / name for name in (_ENTRY, _FILE_TYPE, _ICON) if (home / name).exists()]:
        for path in present:
            path.unlink()
        _reindex(home)
