"""One question at a time: the spread of its answers, and every answer beside its mark."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QWidget

from mvlr_gui.lessons.marking.tables import Cell, MarkTable, mark_cell, notes_on
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.lessons.coursework.markbook import Markbook
from mvlr_gui.study.lessons.coursework.spread import Bar, spread
from mvlr_gui.study.lessons.coursework.wording import Wording
from mvlr_gui.study.text.numbers import format_number
from mvlr_gui.widgets.guard import guarded
from mvlr_gui.widgets.text import Scroller, column, described, holding, label, row

MARK_COLUMN = 2
HEAD_LINES = 9


class SpreadChart(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        described(self, "spread", "The spread of answers", "")
        self._lab = lab
        self.bars: Sequence[Bar] = ()

    def show_bars(self, bars: Sequence[Bar]) -> None:
        self.bars = bars
        self.setAccessibleDescription(", ".join(f"{bar.label}: {bar.count}" for bar in bars))
        self.setMinimumHeight(len(bars) * (self.fontMetrics().height() + 6))
        self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        look, metrics, total = self._lab.look, self.fontMetrics(), sum(bar.count for bar in self.bars)
        if not total:
            return
        line, middle = metrics.height() + 6, Qt.AlignmentFlag.AlignVCenter
        words = min(max(metrics.horizontalAdvance(bar.label) for bar in self.bars) + 2, self.width() // 2)
        room = self.width() - words - metrics.horizontalAdvance(f"  {total}  ✓ ✗  ") - 8
        with QPainter(self) as painter:
            painter.setPen(QColor(look.text))
            for place, bar in enumerate(self.bars):
                top, left = place * line, words + 8.0
                text = metrics.elidedText(bar.label, Qt.TextElideMode.ElideRight, words)
                painter.drawText(QRectF(0, top, words, line), middle | Qt.AlignmentFlag.AlignRight, text)
                for count, colour in (
                    (bar.right, look.good),
                    (bar.wrong, look.error),
                    (bar.other, look.muted),
                ):
                    painter.fillRect(QRectF(left, top + 4, room * count / total, line - 8), QColor(colour))
                    left += room * count / total
                signs = (" ✓" if bar.right else "") + (" ✗" if bar.wrong else "")
                painter.drawText(QRectF(left + 5, top, self.width(), line), middle, f"{bar.count}{signs}")


class QuestionPage(QWidget):
    def __init__(self, lab: Lab, give_mark: Callable[[int, int, str], bool]) -> None:
        """`give_mark` gets the student's place, the step's number and the text, and says if it took them."""
        super().__init__()
        self._book: Markbook | None = None
        self._number = 0
        self._wordings: dict[int, Wording] = {}
        self._list = described(QListWidget(), "marked_questions", "Questions", "")
        self._list.setSpacing(4)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._question, self._key = label(wrap=True, heading=True), label(wrap=True, muted=True)
        self._question.setObjectName("marked_question")
        self.chart = SpreadChart(lab)
        self.answers = MarkTable(lab, "marked_answers", "Answers", wraps=True)
        halves = row()
        halves.setSpacing(18)
        halves.addLayout(column(self._question, self._key, None), 1)
        halves.addWidget(self.chart, 1)
        self._head = Scroller().hold(holding(halves))
        right = column(self._head, self.answers, grow=self.answers)
        self.setLayout(row(self._list, right, grow=right))
        self._list.currentRowChanged.connect(self._show_question)
        self.answers.rows.take = lambda place, text: give_mark(place, self._number, text)

    def show_book(self, book: Markbook, wordings: dict[int, Wording]) -> None:
        place, line = max(self._list.currentRow(), 0), self.fontMetrics().height()
        self._list.clear()
        self._book, self._wordings = book, wordings
        self._list.addItems([""] * len(wordings))
        self._list.setFixedWidth(13 * line)
        self._head.setFixedHeight(HEAD_LINES * line)
        self._list.setCurrentRow(min(place, len(wordings) - 1))

    def follow_marks(self, book: Markbook) -> None:
        self._book = book
        for place, (number, wording) in enumerate(self._wordings.items()):
            marks = [mark for script in book.scripts if (mark := book.mark(script, number)) is not None]
            out_of = format_number(book.lesson.steps[number - 1].ask.marks)
            mean = f"mean {format_number(sum(marks) / len(marks), 2)} of {out_of}" if marks else ""
            state = f"{waiting} to mark" if (waiting := book.waiting(number)) else mean
            self._list.item(place).setText(f"Q{number}  {wording.title}\n{state}")
        self.chart.show_bars(spread(book, self._number, self._wordings[self._number].numbered_choices))
        self.answers.refresh()

    def go_to(self, number: int, place: int) -> None:
        self._list.setCurrentRow(list(self._wordings).index(number))
        self.answers.setCurrentIndex(self.answers.rows.index(place, MARK_COLUMN))
        self.answers.setFocus()

    def _show_question(self, place: int) -> None:
        if place < 0 or not (book := self._book):
            return
        self.answers.finish_typing()
        number = self._number = list(self._wordings)[place]
        wording, ask = self._wordings[number], book.lesson.steps[number - 1].ask
        self._question.setText(wording.question)
        self._key.setText("\n".join(filter(None, [wording.expected, wording.explanation])))
        has_own = len({script.responses[number].expected for script in book.scripts}) > 1
        columns = [
            (Cell("Student"), 20),
            (Cell("Answer"), 24),
            (Cell(f"Mark of {format_number(ask.marks)}"), 10),
        ]
        columns += [(Cell("Expected"), 26)] if has_own else []
        self.answers.show_rows(
            [*columns, (Cell("Notes"), 22)],
            len(book.scripts),
            lambda row: self._cells(row, has_own),
            grows=1,
            centred=[MARK_COLUMN],
            editable=MARK_COLUMN,
        )
        marks = [book.mark(script, number) for script in book.scripts]
        first = marks.index(None) if None in marks else 0
        self.answers.setCurrentIndex(self.answers.rows.index(first, MARK_COLUMN))
        self.follow_marks(self._book or book)

    def _cells(self, place: int, with_expected: bool) -> list[Cell]:
        assert self._book
        book, number = self._book, self._number
        script = book.scripts[place]
        response, notes = script.responses[number], " ".join(notes_on(book, script, number))
        return [
            Cell(script.cover.student),
            Cell(self._wordings[number].said(response.text)),
            mark_cell(book, script, number),
            *([Cell(response.expected)] if with_expected else []),
            Cell(notes, tip=notes),
        ]
