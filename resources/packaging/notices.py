"""The licence notices of what the bundle really holds."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from mvlr_gui.desktop import NAME

LICENCES = Path(__file__).parent / "licences"
_LICENCE_FILE = re.compile(r"\.dist-info/(licenses/|.*(licen[cs]e|copying|notice))", re.IGNORECASE)
_QT = f"""{NAME} uses Qt and Qt for Python (PySide6, Shiboken6), © The Qt Company Ltd and others, unchanged,
under the GNU Lesser General Public License, version 3, which follows with the GNU General Public License
that it extends. They are separate shared libraries in this bundle, and you may replace them.
Their source code: https://download.qt.io/official_releases/
Notices of the code that Qt itself includes, such as ICU: https://doc.qt.io/qt-6/licenses-used-in-qt.html"""


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python() -> tuple[str, str]:
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    licence = next(path for folder in folders if (path := Path(folder, "LICENSE.txt")).exists())
    return f"Python {sys.version.split()[0]}", _text(licence)


def _python_packages(sources: set[str]) -> Iterator[tuple[str, str]]:
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        files = [Path(os.path.normpath(str(file.locate()))) for file in package.files or ()]
        # The program file itself is PyInstaller's loader.
        if package.name.lower() == "pyinstaller" or any(str(file) in sources for file in files):
            terms = package.metadata.get_all("License-Expression") or []
            texts = [_text(file) for file in files if _LICENCE_FILE.search(file.as_posix())]
            yield f"{package.name} {package.version}", "\n\n".join([*terms, *texts])


def _system_libraries(sources: set[str]) -> Iterator[tuple[str, str]]:
    """Debian and its relatives keep a notice for each package. Elsewhere the library is only named."""
    for source in sorted(sources):
        if re.match(r"(/usr)?/lib.*/lib[^/]+\.so", source) and "python" not in source:
            name, text = Path(source).name, "A library of the system that this bundle was built on."
            if shutil.which("dpkg-query"):
                owner = subprocess.run(["dpkg-query", "-S", f"*/{name}"], capture_output=True, text=True)
                notice = Path("/usr/share/doc", owner.stdout.partition(":")[0], "copyright")
                text = _text(notice) if notice.exists() else text
            yield name, text


def write_notices(path: Path, sources: Iterable[str]) -> None:
    """`sources` are the files that went into the bundle."""
    bundled = {os.path.normpath(source) for source in sources}
    sections = [
        ("Qt", "\n\n".join([_QT, _text(LICENCES / "LGPL-3.0.txt"), _text(LICENCES / "GPL-3.0.txt")])),
        _python(),
        *_python_packages(bundled),
        *_system_libraries(bundled),
    ]
    contents = "".join(f"  {title}\n" for title, _ in sections)
    body = "".join(f"\n{'=' * 79}\n{title}\n{'=' * 79}\n\n{text.strip()}\n" for title, text in sections)
    path.write_text(f"{NAME} includes this software:\n\n{contents}{body}", encoding="utf-8")
