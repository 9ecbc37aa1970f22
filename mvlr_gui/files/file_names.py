"""Any words as the name of a file, on any system."""

import re
from unicodedata import category, normalize

MOST_BYTES = 120  # It leaves room for a folder, and for what a learning platform adds.
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def safe_stem(words: str) -> str:
    """Letters of every script stay. What Windows forbids, or nobody can see, becomes a space."""
    seen = (" " if category(each) in ("Cc", "Cf", "Cs") else each for each in normalize("NFC", words))
    stem = " ".join(re.sub(r'[\\/:*?"<>|]', " ", "".join(seen)).split())
    stem = stem.encode()[:MOST_BYTES].decode(errors="ignore").strip(". ")
    return f"_{stem}" if _DEVICE.match(stem) else stem or "Untitled"
