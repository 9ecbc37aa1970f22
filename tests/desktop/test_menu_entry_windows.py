"""A settings file stands in for the registry, and a recorder for PowerShell."""

import pytest
from PIL import Image
from PySide6.QtCore import QSettings

from mvlr_gui.desktop import windows


@pytest.fixture
def classes(tmp_path, monkeypatch):
    classes = QSettings(str(tmp_path / "classes.ini"), QSettings.Format.IniFormat)
    monkeypatch.setattr(windows, "_classes", lambda: classes)
    monkeypatch.setenv("APPDATA", str(tmp_path / "roaming"))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "local"))
    return classes


@pytest.fixture
def shortcut(monkeypatch):
    variables = {}
    monkeypatch.setattr(windows.subprocess, "run", lambda command, env, **options: variables.update(env))
    return variables


def test_install_and_uninstall(qapp, classes, shortcut, tmp_path):
    windows.install([r"C:\Python\pythonw.exe", r"C:\Mes données\main.py"])
    kind = classes.value(".mvlr/Default")
    command = classes.value(f"{kind}/shell/open/command/Default")
    assert command == r'"C:\Python\pythonw.exe" "C:\Mes données\main.py" "%1"'
    assert shortcut["MVLR_TARGET"] == r"C:\Python\pythonw.exe"
    assert shortcut["MVLR_ARGUMENTS"] == r'"C:\Mes données\main.py"'
    with Image.open(classes.value(f"{kind}/DefaultIcon/Default")) as icon:
        assert {(16, 16), (32, 32), (256, 256)} <= icon.info["sizes"]

    windows.uninstall()
    assert classes.allKeys() == []
    assert not list(tmp_path.rglob("*.ico"))


def test_uninstall_leaves_another_programs_association(classes):
    classes.setValue(".mvlr/Default", "Other.Program")
    windows.uninstall()
    assert classes.value(".mvlr/Default") == "Other.Program"
