import os
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def environment(tmp_path):
    """A user of its own, with no display."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("XDG_", "QT_", "DBUS_")) and not name.endswith("DISPLAY")
    }
    return kept | {
        "HOME": str(tmp_path),
        "XDG_DATA_HOME": str(tmp_path / "data"),
        "XDG_CONFIG_HOME": str(tmp_path / "config"),
        "PYTHONPATH": str(CHECKOUT),
    }


@pytest.fixture
def run(environment, tmp_path):
    def run(*command, **variables):
        return subprocess.run(
            command, env=environment | variables, cwd=tmp_path, capture_output=True, text=True, timeout=60
        )

    return run


@pytest.fixture
def mvlr(run):
    return lambda *arguments, **variables: run(sys.executable, CHECKOUT / "main.py", *arguments, **variables)
