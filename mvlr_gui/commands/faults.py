"""An unexpected error is shown and logged, and the app goes on."""

import sys
from datetime import datetime
from traceback import format_exception
from types import TracebackType

from mvlr_gui import __version__
from mvlr_gui.state.home import home
from mvlr_gui.window import MainWindow

LOG_BYTES = 1_000_000


def _log(details: str) -> str:
    """Returns a sentence on where the details went."""
    path = home() / "errors.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        is_full = path.exists() and path.stat().st_size > LOG_BYTES
        with path.open("w" if is_full else "a", encoding="utf-8", errors="replace") as log:
            log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} MVLR Lab {__version__}\n{details}\n")
    except OSError as error:
        return f"The details could not be written to {path}: {error.strerror}."
    return f"The details are in {path}."


def install(window: MainWindow) -> None:
    last_details = ""

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        nonlocal last_details
        details = "".join(format_exception(kind, error, trace))
        # An error while painting would come back at every frame.
        if details == last_details and window.banner.isVisible():
            return
        last_details = details
        sys.__excepthook__(kind, error, trace)
        window.lab.notify(
            f"Something went wrong ({kind.__name__}: {error}). Your work is still here. {_log(details)}"
        )

    sys.excepthook = report
