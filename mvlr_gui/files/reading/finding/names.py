"""Column names: tidy, never empty, and distinct."""

from collections import Counter
from collections.abc import Sequence


def with_units_joined(words: Sequence[str]) -> list[str]:
    """The names in a header that was cut at its spaces, where “area (m²)” is one."""
    names: list[str] = []
    for word in words:
        if word.startswith(("(", "[")) and names and names[-1][-1:].isalnum():
            names[-1] += f" {word}"
        else:
            names.append(word)
    return names


def distinct_names(written: Sequence[str]) -> list[str]:
    """A repeated name gets a number, and never one that another column already has."""
    tidy = [" ".join(name.split()) for name in written]
    taken, given = set(tidy), set()
    repeats: Counter[str] = Counter()
    names = []
    for position, original in enumerate(tidy, 1):
        name = stem = original or f"column_{position}"
        while name in given or (name != original and name in taken):
            repeats[stem] += 1
            name = f"{stem}_{repeats[stem] + 1}"
        given.add(name)
        names.append(name)
    return names
