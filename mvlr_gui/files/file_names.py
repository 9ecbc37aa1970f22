"""Any words as the name of a file, on any system."""

import os
import re
from itertools import count
from pathlib import Path
from unicodedata import category, normalize

MOST_BYTES = 120  # It leaves room for a folder, and for what a learning platform adds.
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def safe_stem(words: str) -> str:
    """Letters of every script stay. What Windows forbids, or nobody can see, becomes a space."""
    seen = (" " if category(each) in ("Cc", "Cf", "Cs") else each for each in normalize("NFC", words))
    stem = " ".join(re.sub(r'[\\/:*?"<>|]', " ", "".join(seen)).split())
    stem = stem.encode()[:MOST_BYTES].decode(errors="ignore").strip(". ")
    return f"_{stem}" if _DEVICE.match(stem) else stem or "Untitled"


def unused_path(folder: Path, stem: str, suffix: str, gap: str = " ") -> Path:
    """The name is numbered if need be, so that writing there replaces nothing."""
    names = (f"{stem}{gap}{number}{suffix}" if number > 1 else stem + suffix for number in count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))
