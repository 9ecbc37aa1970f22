"""Tell a file's format by its first bytes, and say in one line what is wrong with it."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import IO

from engine.errors import InputError
from engine.progress import Progress, no_progress
from mvlr_gui.files.reading.formats import delimited, parquet, workbook
from mvlr_gui.files.reading.formats.source import ZIP, as_text, signature, unpacked
from mvlr_gui.files.reading.limits import check_bytes
from mvlr_gui.files.reading.options import Reading, ReadOptions

PREVIEW_LINES = 50
BINARY_FORMATS = {ZIP: workbook, b"\xd0\xcf\x11\xe0": workbook, b"PAR1\x15": parquet}
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)


def read(path: Path, options: ReadOptions, progress: Progress) -> Reading:
    with opened(path) as file:
        if reader := binary_reader(file):
            reading: Reading = reader.read(whole(file), options, progress)
            return reading
        text = as_text(file, options.encoding, progress)
        return delimited.read(
            text.stream, replace(options, encoding=text.stream.encoding), progress, text.line_count
        )


def preview(path: Path, options: ReadOptions) -> list[str]:
    with opened(path) as file:
        if reader := binary_reader(file):
            return ["\t".join(row) for row in reader.first_rows(whole(file), options, PREVIEW_LINES)]
        text = as_text(file, options.encoding, no_progress, errors="replace")
        return delimited.preview(text.stream, options, PREVIEW_LINES)


def binary_reader(file: IO[bytes]) -> ModuleType | None:
    start = signature(file)
    return next((reader for mark, reader in BINARY_FORMATS.items() if start.startswith(mark)), None)


def whole(file: IO[bytes]) -> bytes:
    check_bytes(file.seek(0, 2))
    file.seek(0)
    return file.read()


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with unpacked(path) as file:
            if not signature(file):
                raise InputError(f"“{path.name}” is empty.")
            yield file
    except UnicodeError as error:
        encoding = getattr(error, "encoding", "charmap").replace("charmap", "this encoding")
        raise InputError(
            f"“{path.name}” cannot be read as text in {encoding}. Choose its encoding."
        ) from error
    except (OSError, *DAMAGE) as error:
        if cause := getattr(error, "strerror", None):
            raise InputError(f"Cannot open “{path.name}”: {cause.lower()}.") from error
        raise InputError(f"“{path.name}” is damaged or cut short, and cannot be unpacked.") from error
