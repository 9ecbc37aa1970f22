"""What one cell looks like, before its column and its file have had their say."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.types import Mask

Forms: TypeAlias = NDArray[np.uint8]

EMPTY = 0
MISSING = 1
"""NA, #DIV/0! and the like."""
NOTHING = 2
"""None, a dash and the like: missing among numbers, but a level in a category."""
WORD = 3

DATE = 4
DAY_FIRST = 5
MONTH_FIRST = 6
EITHER_ORDER = 7
"""01/02/2024. Its value is the day-first one."""
NO_YEAR = 8
"""1-Mar. Its value lies in a leap year."""

NUMBER = 9
DECIMAL_POINT = 10
DECIMAL_COMMA = 11
EITHER_POINT = 12
"""1.234. Its value takes the mark as a decimal one, and so does that of 1,234."""
EITHER_COMMA = 13


def is_number(forms: Forms) -> Mask:
    return forms >= NUMBER


def is_date(forms: Forms) -> Mask:
    return (forms >= DATE) & (forms < NUMBER)


def is_value(forms: Forms) -> Mask:
    """A number or a date."""
    return forms >= DATE
