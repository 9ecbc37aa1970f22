"""Watching and cancelling long work."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], None]
"""Long work calls this with the share done, 0 to 1. Raise `Cancelled` from it to stop the work."""


class Cancelled(Exception):
    """Raised from a `Progress` callback to abandon the work."""


def no_progress(share: float) -> None:
    """The default `Progress`: nobody is watching."""


def stage(progress: Progress, index: int, count: int, span: int = 1) -> Progress:
    """The `Progress` for a piece of work that fills `span` of `count` equal stages, from `index` on."""
    return lambda share: progress((index + span * share) / count)
