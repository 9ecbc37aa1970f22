"""Drafts of unsaved work, which outlive a crash."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QObject, QTimer

from engine.errors import InputError
from engine.progress import Progress
from mvlr_gui.files.opening import Source
from mvlr_gui.files.project.draft import Belonging, Draft
from mvlr_gui.state.document import History
from mvlr_gui.state.draft_folder import DELAY_MILLISECONDS, DraftFolder
from mvlr_gui.state.home import home
from mvlr_gui.state.jobs import Jobs
from mvlr_gui.state.lab import Lab
from mvlr_gui.state.workspace import Work


class Copy(DraftFolder):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.draft = Draft(folder)
        self.written: History | None = None

    def write(self, work: Work, progress: Progress) -> None:
        self.make()
        history = work.history
        path, source = (str(file) if file else None for file in (history.path, history.source))
        self.draft.write(history.project, Belonging(work.name, path, work.stamp, source), progress)
        self.written = history

    def read(self, progress: Progress) -> Work:
        try:
            project, belonging = self.draft.read(progress)
        except InputError as error:
            raise InputError(f"The work in {self.draft.folder} could not be recovered. {error}") from error
        path, source = (Path(name) if name else None for name in (belonging.path, belonging.source))
        self.written = History(project, None, path, source)
        return Work(self.written, Source(source) if source else None, belonging.stamp)


class Orphan(Copy):
    """Left by a window that did not close properly."""

    name = "Untitled"

    def claim(self) -> bool:
        if not super().claim():
            return False
        with suppress(InputError):  # It is offered all the same, and reading it names the fault.
            self.name = self.draft.note().belonging.name
        return True


class Recovery(QObject):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._lab, self._workspace = lab, lab.workspace
        self._folder = home() / "recovery"
        self._copies: dict[Work, Copy] = {}
        self._has_warned = self._is_closed = False
        # Apart from the lab's jobs, so that it shows no progress bar and Esc does not cancel it.
        self._jobs = Jobs(self)
        self._lane = self._jobs.lane()
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._catch_up)
        self._workspace.changed.connect(self._schedule)
        found = [Orphan(folder) for folder in self._folder.glob("*") if folder.is_dir()]
        self.orphans = sorted(filter(Orphan.claim, found), key=lambda orphan: orphan.moment, reverse=True)

    def adopt(self, orphan: Orphan, work: Work) -> None:
        """The orphan's draft goes on as that of the recovered work."""
        self.orphans.remove(orphan)
        self._copies[work] = orphan

    def discard(self, orphan: Orphan) -> None:
        self.orphans.remove(orphan)
        orphan.delete()

    def close(self) -> None:
        """The window's own work has been saved or discarded. Orphans wait for the next start."""
        self._is_closed = True
        self._timer.stop()
        self._jobs.shut_down()
        while self._copies:
            self._copies.popitem()[1].delete()
        for orphan in self.orphans:
            orphan.lock.unlock()

    def _unsaved(self) -> list[Work]:
        return [work for work in self._workspace.works if work.is_unsaved]

    def _schedule(self) -> None:
        if self._is_closed or self._lane.is_busy:
            return
        unsaved, kept = self._unsaved(), {work: copy.written for work, copy in self._copies.items()}
        if kept.keys() - unsaved:
            self._timer.start(0)  # A draft that is older than the saved file must not be left to a crash.
        # A running timer is left to run, or a long drag would put the draft off for ever.
        elif not self._timer.isActive() and any(kept.get(work) is not work.history for work in unsaved):
            self._timer.start(DELAY_MILLISECONDS)

    def _catch_up(self) -> None:
        unsaved = self._unsaved()
        finished = [self._copies.pop(work) for work in list(self._copies) if work not in unsaved]
        for work in unsaved:
            if work not in self._copies:
                self._copies[work] = Copy(self._folder / uuid4().hex)
        due = [
            (copy, replace(work)) for work, copy in self._copies.items() if copy.written is not work.history
        ]

        def write(progress: Progress) -> None:
            try:
                for copy, snapshot in due:
                    copy.write(snapshot, progress)
            finally:
                # Last, since a lesson carries its answers over from one work to the next.
                for copy in finished:
                    copy.delete()

        self._lane.submit("Keeping a copy", write, self._go_on, self._warn)

    def _go_on(self, _: None) -> None:
        self._has_warned = False
        self._schedule()

    def _warn(self, error: InputError) -> None:
        """The next change tries again."""
        if not self._has_warned:
            self._has_warned = True
            self._lab.notify(f"Your work is not protected against a crash, so save it. {error}", "warning")
