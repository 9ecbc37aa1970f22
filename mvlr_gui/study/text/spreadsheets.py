"""Text on its way to a spreadsheet, which works out any cell that starts like a formula."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

# Python and Polars read these patterns alike.
_FORMULA = r"^\s*[-=+@＝＋－＠]|^[\t\r]"
_SIGNED_NUMBER = r"^ *[-+](?:[$€£¥]?[.,]?[0-9](?:[eE][-+][0-9]|[\w .,'%°$€£¥])*)?$"
"""Such as -1,5 or -5 kg or +44 20 7946, or a lone dash. With no operator or bracket, it can call nothing."""


def inert(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would otherwise work it out."""
    return "'" + text if re.search(_FORMULA, text) and not re.fullmatch(_SIGNED_NUMBER, text) else text


def like_formulas(texts: "pl.Series") -> "pl.Series":
    """Which of many texts `inert` would change."""
    return texts.str.contains(_FORMULA) & ~texts.str.contains(_SIGNED_NUMBER)
