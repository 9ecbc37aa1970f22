import os

import pytest

from mvlr_gui.app import leave_cores_for_drawing

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
leave_cores_for_drawing()


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test reads or writes the user's preferences."""
    monkeypatch.setenv("MVLR_HOME", str(tmp_path / "home"))
