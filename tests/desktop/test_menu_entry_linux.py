import shutil
import sys

import pytest

TOOLS = ("gio", "update-mime-database", "update-desktop-database", "desktop-file-validate")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="freedesktop.org menus")
with_desktop_tools = pytest.mark.skipif(not all(map(shutil.which, TOOLS)), reason=f"needs {TOOLS}")

MAIN = "import sys; from mvlr_gui.app import main; del sys.argv[0]; sys.exit(main())"
# Stands in for pip's `mvlr`. Given a file, it records that, in place of opening a window.
LAUNCHER = f"""#!/bin/sh
case "$1" in
  --*) exec "{sys.executable}" -c '{MAIN}' "$0" "$@";;
  *) printf %s "$1" > "$HOME/opened";;
esac
"""


@with_desktop_tools
@pytest.mark.parametrize("folder", ["plain", "Mes données (é)", '50% "off" $HOME `id` \\ it\'s'])
def test_a_double_click_opens_the_project(run, tmp_path, qtbot, folder):
    launcher = tmp_path / folder / "mvlr"
    launcher.parent.mkdir()
    launcher.write_text(LAUNCHER)
    launcher.chmod(0o755)
    project = tmp_path / "première leçon.mvlr"
    project.write_bytes(b"PK\x03\x04")

    assert run(launcher, "--install").returncode == 0
    validation = run("desktop-file-validate", tmp_path / "data/applications/mvlr-lab.desktop")
    assert (validation.returncode, validation.stdout) == (0, "")
    run("gio", "open", project)
    opened = tmp_path / "opened"
    qtbot.waitUntil(lambda: opened.exists() and opened.read_text() == str(project))


@with_desktop_tools
def test_uninstall_removes_only_its_own(mvlr, tmp_path):
    other = tmp_path / "data/applications/other.desktop"
    other.parent.mkdir(parents=True)
    other.write_text("[Desktop Entry]\nType=Application\nName=Other\nExec=true\n")

    def traces():
        files = [path for path in (tmp_path / "data").rglob("*") if path.is_file()]
        return [path.name for path in files if b"mvlr" in path.read_bytes().lower()]

    assert mvlr("--install").returncode == mvlr("--install").returncode == 0
    assert {"mvlr-lab.desktop", "mvlr-lab.svg", "mimeinfo.cache", "globs2"} <= set(traces())
    assert mvlr("--uninstall").returncode == mvlr("--uninstall").returncode == 0
    assert traces() == []
    assert other.exists()


def test_a_checkout_is_started_by_its_python_and_missing_tools_are_named(mvlr, tmp_path):
    result = mvlr("--install", PATH="")
    assert result.returncode == 1
    assert "shared-mime-info and desktop-file-utils" in result.stderr
    entry = (tmp_path / "data/applications/mvlr-lab.desktop").read_text()
    assert entry.index(sys.executable) < entry.index("main.py")


def test_an_unwritable_folder_gets_one_line(mvlr, tmp_path):
    (tmp_path / "data").write_text("a file, where the folder should be")
    result = mvlr("--install")
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert str(tmp_path / "data") in line
