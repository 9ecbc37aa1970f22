import os

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test reads or writes the user's preferences."""
    monkeypatch.setenv("MVLR_HOME", str(tmp_path / "home"))
