"""A folder of unsaved work, which outlives a crash. A lock beside it tells that its window is still open."""

import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile

from engine.errors import InputError
from mvlr_gui.files.project.draft import NOTE

DELAY_MILLISECONDS = 1_000


class DraftFolder:
    def __init__(self, folder: Path) -> None:
        self.folder, self.moment = folder, datetime.min
        self.lock = QLockFile(f"{folder}.lock")
        self.lock.setStaleLockTime(0)  # Only the end of its process frees a lock, never its age.

    @property
    def when(self) -> str:
        return f"{self.moment.day} {self.moment:%B at %H:%M}"

    def make(self) -> None:
        folder = self.folder
        try:
            folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            # Locked before it exists, or a window that is starting could take it for a crash's.
            if not (self.lock.isLocked() or self.lock.tryLock(0)):
                raise InputError(f"{folder.parent} cannot be written to.")
            folder.mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder.parent} could not be made: {error.strerror}.") from error

    def claim(self) -> bool:
        """Whether a crash left it. It is then this window's."""
        if not self.lock.tryLock(0):
            return False
        try:
            self.moment = datetime.fromtimestamp((self.folder / NOTE).stat().st_mtime)
        except FileNotFoundError:  # The crash came before the first draft was whole.
            self.delete()
            return False
        except OSError:
            pass  # It is offered all the same, and reading it names the fault.
        return True

    def delete(self) -> None:
        # The note goes first: half a draft must never be offered.
        with suppress(OSError):
            (self.folder / NOTE).unlink()
        shutil.rmtree(self.folder, ignore_errors=True)
        self.lock.unlock()
