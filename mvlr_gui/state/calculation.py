"""A result that a panel works out, in the background and only while it is on show."""

from collections.abc import Callable
from typing import Generic, Protocol, TypeVar, cast

from PySide6.QtCore import QEvent, QObject, QTimer, Signal

from engine.errors import InputError
from engine.progress import Progress
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.fit.analysis import Results

Value = TypeVar("Value")

STALE_MILLISECONDS = 200


class Owner(Protocol):
    """The widget that shows a calculation."""

    lab: Lab

    def invalidate(self) -> None: ...


class Background(QObject, Generic[Value]):
    changed = Signal()

    def __init__(self, owner: Owner, title: str) -> None:
        super().__init__(widget := cast(QObject, owner))
        self._lab, self._title = owner.lab, title
        self._lane = owner.lab.jobs.lane()
        self._key: object = None
        self._value: Value | None = None
        self._is_awaited = False
        self.excuse = ""
        """Why there is no value."""
        # The old value stays for a moment, so that quick work does not flicker.
        self._expiry = QTimer(self, singleShot=True, interval=STALE_MILLISECONDS)
        self._expiry.timeout.connect(self._expire)
        widget.installEventFilter(self)
        owner.lab.document.replaced.connect(self._forget)
        self._owner = owner

    def value_for(self, key: object, work: Callable[[Progress], Value]) -> Value | None:
        """None while it is on its way. The work is done again only when the key changes."""
        if key != self._key:
            self._key, self._is_awaited, self.excuse = key, True, ""
            self._lane.submit(self._title, work, self._take, self._fail, self._abandon)
            if not self._expiry.isActive():
                self._expiry.start()
        return self._value

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and self._is_awaited:
            self._forget()
        elif event.type() == QEvent.Type.Show and self._key is None:
            self._owner.invalidate()
            self.changed.emit()
        return False

    def _forget(self) -> None:
        self._lane.cancel()
        self._expiry.stop()
        self._key, self._value, self._is_awaited = None, None, False

    def _expire(self) -> None:
        self._value, self.excuse = None, f"{self._title}…"
        self.changed.emit()

    def _take(self, value: Value | None, excuse: str = "") -> None:
        self._expiry.stop()
        self._value, self.excuse, self._is_awaited = value, excuse, False
        self.changed.emit()

    def _fail(self, error: InputError) -> None:
        self._take(None, str(error))

    def _abandon(self) -> None:
        self._take(None, "Cancelled. Open this page again to start over.")
        self._is_awaited = True  # So that hiding the page forgets it.


class Calculation(Background[Value]):
    """One that follows from the fit."""

    def __init__(
        self,
        owner: Owner,
        title: str,
        plan: Callable[[Results], tuple[object, Callable[[Progress], Value]]],
    ) -> None:
        """`plan` gives a key and the work."""
        super().__init__(owner, title)
        self._plan = plan

    def get(self) -> Value | None:
        if not (results := self._lab.results):
            self._forget()
            self.excuse = "There is no model yet." if self._lab.fault else ""
            return None
        return self.value_for(*self._plan(results))
