"""Phrases that the reader's messages share."""

from collections.abc import Iterable
from itertools import islice

EXAMPLES = 3
LONGEST_QUOTE = 40


def quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"“{line if len(line) <= LONGEST_QUOTE else line[:LONGEST_QUOTE] + '…'}”"


def examples(found: Iterable[tuple[str, str]]) -> str:
    """The first few of some places and their texts."""
    shown = [f"{quoted(text)} in {place}" for place, text in islice(found, EXAMPLES + 1)]
    return ", ".join(shown[:EXAMPLES]) + (" and more" if len(shown) > EXAMPLES else "")
