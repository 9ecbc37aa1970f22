"""Column names: tidy, never empty, and distinct."""

from collections import Counter
from collections.abc import Sequence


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
