"""Printing from a program that, on Windows, has no console."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO

from mvlr_gui.desktop import NAME


@contextmanager
def output_shown() -> Iterator[None]:
    """Where there is nowhere to print, what is printed inside this appears in a message box."""
    if sys.stdout or sys.platform != "win32":
        yield
        return
    printed = StringIO()
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            yield
    finally:
        if text := printed.getvalue():
            import ctypes

            ctypes.windll.user32.MessageBoxW(None, text, NAME, 0)
