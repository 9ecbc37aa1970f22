"""The log of the user's own program, kept up with the file that the program writes."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from engine.errors import InputError
from engine.progress import Progress
from mvlr_gui.state.jobs import Jobs

if TYPE_CHECKING:
    from mvlr_gui.study.checking.entries import Entries


class WatchedLog(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self.source: Path | str | None = None
        """A file, or pasted text."""
        self.entries: Entries | None = None
        """The last that could be read. They stay while the file is empty, gone or locked."""
        self.trouble = ""
        self._lane = jobs.lane()
        self._stamp: object = None
        self._is_unreachable = False

    def open(self, source: Path | str) -> None:
        self.source, self.entries, self.trouble = source, None, ""
        self._read(source)
        self.changed.emit()

    def look_again(self) -> None:
        """Unlike a watcher, asking by name also sees a replaced file, and one on a network drive."""
        if not isinstance(path := self.source, Path) or self._lane.running:
            return
        # The end of a lock leaves no trace on the file.
        stamp = _stamp(path)
        if stamp != self._stamp or (stamp and self._is_unreachable):
            self._read(path)

    def _read(self, source: Path | str) -> None:
        self._stamp = _stamp(source) if isinstance(source, Path) else None
        abandon = partial(self._fail, InputError("Reading the log was cancelled."))
        self._lane.submit("Reading the log", partial(_entries, source), self._take, self._fail, abandon)

    def _take(self, entries: "Entries") -> None:
        self.entries, self.trouble, self._is_unreachable = entries, "", False
        self.changed.emit()

    def _fail(self, error: InputError) -> None:
        self._is_unreachable = isinstance(error.__cause__, OSError)
        if str(error) != self.trouble:
            self.trouble = str(error)
            self.changed.emit()


def _entries(source: Path | str, progress: Progress) -> "Entries":
    from mvlr_gui.files.logs import read_log

    return read_log(source, progress)


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        facts = path.stat()
    except OSError:
        return None
    return facts.st_mtime_ns, facts.st_size, facts.st_ino
