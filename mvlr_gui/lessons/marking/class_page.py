"""The table of students by questions, and that of the files which were not marked."""

from collections.abc import Callable, Mapping

from mvlr_gui.lessons.marking.tables import Cell, MarkTable, mark_cell
from mvlr_gui.study.lessons.coursework.markbook import Markbook
from mvlr_gui.study.lessons.coursework.wording import Wording
from mvlr_gui.study.text.numbers import format_number

FIRST_QUESTION = 3
WIDEST_NAME = 28


def show_class(table: MarkTable, current: Callable[[], Markbook], wordings: Mapping[int, Wording]) -> None:
    """`current` gives the book as the teacher's marks change it."""

    def cells(place: int) -> list[Cell]:
        book = current()
        script = book.scripts[place]
        cover, unfinished = script.cover, " + ?" if None in book.marks(script) else ""
        remarks = " ".join(
            [*script.remarks, *([f"Their notes: {cover.notes}"] if cover.notes.strip() else [])]
        )
        return [
            Cell(cover.student_id, tip=script.file),
            Cell(cover.student_name, tip=cover.student_name),
            Cell(format_number(book.total(script)) + unfinished),
            *(mark_cell(book, script, number) for number in wordings),
            Cell(remarks, "warning" if script.remarks else None, remarks),
        ]

    book = current()
    ids = max((len(script.cover.student_id) for script in book.scripts), default=0)
    names = max((len(script.cover.student_name) for script in book.scripts), default=0)
    columns = [
        (Cell("ID"), min(ids + 4, WIDEST_NAME)),
        (Cell("Name"), min(names + 6, WIDEST_NAME)),
        (Cell(f"Total of {format_number(book.out_of)}"), 12),
        *((Cell(f"Q{number}", tip=wording.question), 6) for number, wording in wordings.items()),
        (Cell("Remarks"), 20),
    ]
    last = len(columns) - 1
    table.show_rows(columns, len(book.scripts), cells, grows=last, centred=range(FIRST_QUESTION - 1, last))


def show_left_out(table: MarkTable, book: Markbook) -> None:
    def cells(place: int) -> list[Cell]:
        left_out = book.left_out[place]
        return [Cell(left_out.file, tip=left_out.file), Cell(left_out.cause)]

    table.show_rows([(Cell("File"), 60), (Cell("Cause"), 30)], len(book.left_out), cells, grows=1)
