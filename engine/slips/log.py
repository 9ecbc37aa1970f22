"""What another program wrote down, and to how many digits."""

from dataclasses import dataclass

import numpy as np

from engine.types import Array, Indices, Mask

MOST_DIGITS = 15
OWN_DIGITS = 5  # A number this long shows its own precision. A shorter one may only have lost its zeros.


@dataclass(frozen=True, eq=False)
class Log:
    values: Array
    """A row for each entry: θ, then J."""
    slack: Array
    """Half a unit of each value's last digit. Infinite where nothing was written."""
    numbers: Indices | None = None
    """The step that each row names, rising."""

    @staticmethod
    def of(values: Array, written: Mask, scientific: Mask, numbers: Indices | None = None) -> "Log":
        """`scientific` marks the values that were written with an exponent."""
        slack = np.where(written, _last_places(np.where(written, values, np.nan), scientific) / 2, np.inf)
        return Log(np.where(written, values, np.nan), slack, numbers)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def written(self) -> Mask:
        return np.isfinite(self.slack)

    @property
    def has_thetas(self) -> bool:
        return bool(self.written[:, :-1].any())

    @property
    def has_costs(self) -> bool:
        return bool(self.written[:, -1].any())

    def rows(self, chosen: slice | Indices) -> "Log":
        numbers = None if self.numbers is None else self.numbers[chosen]
        return Log(self.values[chosen], self.slack[chosen], numbers)


@np.errstate(all="ignore")
def _last_places(values: Array, scientific: Mask) -> Array:
    """The unit of each value's last digit. A column keeps either its decimals or its significant digits."""
    shows = np.isfinite(values) & (np.abs(values) > 1e-300)
    leading = np.where(shows, 10.0 ** np.floor(np.log10(np.abs(values)) + 1e-14), 0)
    digits = np.full(values.shape, MOST_DIGITS)
    for count in range(MOST_DIGITS - 1, 0, -1):
        shifted = values / leading * 10.0 ** (count - 1)
        digits[np.abs(shifted - np.round(shifted)) <= 1e-15 * np.abs(shifted)] = count
    own = leading / 10.0 ** (digits - 1)

    def shared(group: Mask, axis: int | None) -> Array:
        finest = np.min(own, axis, where=group, initial=np.inf)
        longest = np.max(digits, axis, where=group, initial=1)
        return np.asarray(np.maximum(np.where(finest < np.inf, finest, 0), leading / 10.0 ** (longest - 1)))

    # NumPy changes between the two forms from one row to the next.
    places = np.where(scientific, shared(shows & scientific, 0), shared(shows & ~scientific, 0))
    # A parameter that stays at its start shows no digits, so those of the others speak for it.
    in_theta = np.arange(values.shape[1]) < values.shape[1] - 1
    is_idle = (values == np.round(values[0])).all(axis=0) & ((len(values) > 1) | ~shows[0]) & in_theta
    places = np.where(is_idle, shared(shows & in_theta, None), places)
    return np.where(shows & (digits >= OWN_DIGITS), own, places)
