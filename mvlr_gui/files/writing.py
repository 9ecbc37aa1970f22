"""Writing a file so that a failure, a cancel or a crash leaves the old one whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from engine import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write to a draft beside `path`, which takes its place only once it is complete and on the disk."""
    target = path.resolve()
    draft = target.with_name(f".mvlr-{uuid4().hex[:12]}.part")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"“{path.name}” could not be written: it is read-only.")
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"“{path.name}” could not be written: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
