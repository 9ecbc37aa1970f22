"""Refusing input that cannot be used."""

import numpy as np


class InputError(ValueError):
    """The data or a setting cannot be used. The message names the cause, in one line."""


def check_whole(name: str, value: object, low: int, high: int | None = None) -> None:
    if not isinstance(value, int | np.integer) or value < low or (high is not None and value > high):
        span = f"of {low:,} or more" if high is None else f"from {low:,} to {high:,}"
        raise InputError(f"{name} must be a whole number {span}, not {value}.")
