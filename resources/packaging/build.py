"""Builds MVLR Lab as an app that needs no Python, for the system that this runs on."""

import argparse
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import PyInstaller.__main__

CHECKOUT = Path(__file__).resolve().parents[2]
# The bundle is made of this checkout, and not of an older copy that pip installed.
sys.path.insert(0, str(CHECKOUT))

from mvlr_gui import __version__  # noqa: E402
from mvlr_gui.desktop import APP_ID, NAME  # noqa: E402


def _freeze(output: Path) -> None:
    with TemporaryDirectory() as work:
        # PyInstaller's parts work only while it runs a spec file.
        spec = Path(work, "mvlr.spec")
        spec.write_text("from recipe import assemble\nassemble(workpath)\n", encoding="utf-8")
        options = ["--noconfirm", "--log-level=WARN", f"--distpath={output}", f"--workpath={work}"]
        PyInstaller.__main__.run([*options, str(spec)])


def _archive(output: Path) -> Path:
    system = "macos" if sys.platform == "darwin" else platform.system()
    stem = output / f"{APP_ID}-{__version__}-{system}-{platform.machine()}".lower()
    if sys.platform == "darwin":
        # Python's zip would lose the app's links, and with them its signature.
        subprocess.run(["ditto", "-ck", "--keepParent", output / f"{NAME}.app", f"{stem}.zip"], check=True)
        return Path(f"{stem}.zip")
    return Path(shutil.make_archive(str(stem), "zip" if sys.platform == "win32" else "gztar", output, "mvlr"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=CHECKOUT / "dist", help="the folder (default: dist)")
    output = parser.parse_args().output.resolve()
    _freeze(output)
    archive = _archive(output)
    print(f"{archive} ({archive.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    main()
