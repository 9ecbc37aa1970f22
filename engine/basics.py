"""Types that every part of the engine shares."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

Progress: TypeAlias = Callable[[float], None]
"""Long work calls this with the share done, 0 to 1. Raise `Cancelled` from it to stop the work."""

EPSILON = float(np.finfo(np.float64).eps)


class InputError(ValueError):
    """The data or a setting cannot be used. The message names the cause, in one line."""


class Cancelled(Exception):
    """Raised from a `Progress` callback to abandon the work."""


def check_whole(name: str, value: object, low: int, high: int | None = None) -> None:
    if not isinstance(value, int | np.integer) or value < low or (high is not None and value > high):
        span = f"of {low:,} or more" if high is None else f"from {low:,} to {high:,}"
        raise InputError(f"{name} must be a whole number {span}, not {value}.")


def no_progress(share: float) -> None:
    """The default `Progress`: nobody is watching."""


def stage(progress: Progress, index: int, count: int, span: int = 1) -> Progress:
    """The `Progress` for a piece of work that fills `span` of `count` equal stages, from `index` on."""
    return lambda share: progress((index + span * share) / count)
