"""Whether a dropped file is the log of a descent, and not a data set."""

from pathlib import Path

from engine.errors import InputError
from engine.progress import Progress
from mvlr_gui.files.logs import read_log, text_of
from mvlr_gui.study.checking.checkup import Checkup
from mvlr_gui.study.fit.analysis import Results

HEAD_CHARACTERS = 8_000
LARGEST_BOOK = 1_000_000  # Bytes. A workbook has to be read whole.


def is_log(path: Path, results: Results | None, is_expected: bool, progress: Progress) -> bool:
    """Bare numbers are a log where one is expected, or where a descent on the open data gives them."""
    try:
        head = text_of(path, most=HEAD_CHARACTERS)
        if head is None and path.stat().st_size > LARGEST_BOOK:
            return False
        if head and len(head) == HEAD_CHARACTERS:
            head = head.rpartition("\n")[0] or head
        entries = read_log(path if head is None else head, progress)
        if entries.has_log_names or not entries.is_bare:
            return entries.has_log_names
        if is_expected or not results:
            return is_expected
        verdict = Checkup.of(results, entries, knows_steps=False, progress=progress).verdict
        return verdict.matches or bool(verdict.causes)
    except (InputError, OSError):
        return False
