"""Marks on disk: the teacher's own decisions, and the class's table as CSV."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.progress import Progress, no_progress
from mvlr_gui.files.csv_writing import Cells, write_csv
from mvlr_gui.files.project import from_record, to_record
from mvlr_gui.files.writing import replacing
from mvlr_gui.study.lessons.coursework.markbook import Decisions, Markbook
from mvlr_gui.study.text.numbers import format_number

SUFFIX = ".marks.json"


def decisions_path(folder: Path, stem: str, key: str) -> Path:
    """The file with this lesson's marks, even if the lesson was renamed, or else a new one."""
    for path in sorted(folder.glob(f"*{SUFFIX}")):
        with suppress(InputError):
            if read_decisions(path, key).lesson == key:
                return path
    path = folder / f"{stem}{SUFFIX}"
    # A damaged file of that name is refused here, and so is never replaced.
    return path if read_decisions(path, key).lesson == key else folder / f"{stem} {key[:8]}{SUFFIX}"


def read_decisions(path: Path, key: str) -> Decisions:
    try:
        return from_record(Decisions, json.loads(path.read_bytes()))
    except FileNotFoundError:
        return Decisions(key)
    except (OSError, ValueError, RecursionError, InputError) as error:
        raise InputError(f"Your marks in “{path}” cannot be read. Restore that file, or move it.") from error


def change_decisions(path: Path, key: str, change: Callable[[Decisions], Decisions]) -> Decisions:
    """The file is read again first, so that what a colleague has marked meanwhile stays."""
    decisions = change(read_decisions(path, key))
    with suppress(OSError):  # Writing names the fault.
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as stream:
        stream.write(json.dumps(to_record(decisions), indent=1).encode())
    return decisions


def write_marks(path: Path, book: Markbook, progress: Progress = no_progress) -> None:
    """A row for each student. A mark that is still to be given is an empty cell."""
    scripts, questions = book.scripts, book.lesson.questions
    marks = np.array([book.marks(script) for script in scripts], float).reshape(len(scripts), len(questions))
    columns: list[tuple[str, Cells]] = [
        ("ID", [script.cover.student_id for script in scripts]),
        ("Name", [script.cover.student_name for script in scripts]),
        (f"Total (of {format_number(book.out_of)})", np.array([book.total(script) for script in scripts])),
        ("Still to mark", np.isnan(marks).sum(axis=1)),
    ]
    for (number, step), given in zip(questions.items(), marks.T, strict=True):
        columns.append((f"Q{number} (of {format_number(step.ask.marks)})", given))
    for number, step in questions.items():
        responses = [script.responses[number] for script in scripts]
        columns.append((f"Q{number} answer", [response.text for response in responses]))
        if step.ask.is_judged and not step.is_goal:
            columns.append((f"Q{number} expected", [response.expected for response in responses]))
    revealed = [" ".join(f"Q{n}" for n, each in s.responses.items() if each.revealed) for s in scripts]
    columns += [
        ("Revealed first", revealed),
        ("Remarks", [" ".join(script.remarks) for script in scripts]),
        ("Student’s notes", [script.cover.notes for script in scripts]),
        ("Saved", [script.cover.saved for script in scripts]),
        ("File", [script.file for script in scripts]),
    ]
    write_csv(path, columns, progress)
