"""The dialog that writes a student copy, a handout and an answer key from one lesson."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from engine.progress import Progress
from mvlr_gui.commands.export.paging import write_page
from mvlr_gui.dialogs.files import ask_save_path
from mvlr_gui.files.lessons.coursework.papers import answer_key_html, handout_html
from mvlr_gui.files.lessons.storage import write_lesson
from mvlr_gui.files.project import SUFFIX
from mvlr_gui.files.writing import is_same_file
from mvlr_gui.lessons.marking.chooser import LessonChooser
from mvlr_gui.lessons.marking.outcome import OutcomeLine
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.lessons.coursework.handing_out import student_copy
from mvlr_gui.study.lessons.coursework.sampling import most_rows
from mvlr_gui.study.lessons.lesson import Lesson
from mvlr_gui.study.text.notation import Notation
from mvlr_gui.widgets.fields import NumberField, switch
from mvlr_gui.widgets.text import button, column, label, row

Writer = Callable[[Path, Lesson, int, Notation, Progress], None]

USUAL_SAMPLE = 200
PAPERS = {".pdf": "PDF document", ".html": "Web page"}


def _write_copy(path: Path, lesson: Lesson, sample_rows: int, notation: Notation, progress: Progress) -> None:
    write_lesson(path, student_copy(lesson, sample_rows, progress), progress)


def _write_handout(
    path: Path, lesson: Lesson, sample_rows: int, notation: Notation, progress: Progress
) -> None:
    write_page(path, partial(handout_html, lesson, sample_rows, notation, progress), progress)


def _write_key(path: Path, lesson: Lesson, sample_rows: int, notation: Notation, progress: Progress) -> None:
    write_page(path, partial(answer_key_html, lesson, sample_rows, notation, progress), progress)


EXPORTS: dict[str, tuple[str, str, dict[str, str], Writer]] = {
    "student_copy": (
        "student copy",
        "The lesson and its data, with no answers and no expected values. Send this to the class.",
        {SUFFIX: "MVLR Lab lesson"},
        _write_copy,
    ),
    "handout": ("handout", "The words and questions on paper, with room to write.", PAPERS, _write_handout),
    "answer_key": ("answer key", "The same with the answers, for you alone.", PAPERS, _write_key),
}


class HandingOut(QDialog):
    def __init__(self, parent: QWidget, lab: Lab, has_unsaved_draft: bool) -> None:
        super().__init__(parent)
        self.setObjectName("handing_out")
        self.setWindowTitle("Hand out a lesson")
        self._lab, self._lane = lab, lab.jobs.lane(writes=True)
        self.chooser, self._outcome = LessonChooser(lab), OutcomeLine(lab, "handing_out_outcome")
        tip = "The student’s ID picks the rows, so neighbours have different numbers."
        self._samples = switch("Give each student their own sample of", "own_samples", tip)
        self._size = NumberField("sample_rows", "The sample’s size", tip, low=2, whole=True)
        self._total, self._buttons = label(), []
        exports = QGridLayout()
        exports.setColumnStretch(1, 1)
        exports.setSpacing(10)
        for place, (name, (what, meaning, _, _)) in enumerate(EXPORTS.items()):
            pushed = button(f"{what.capitalize()}…", f"save_{name}", meaning, partial(self._export, name))
            self._buttons.append(pushed)
            exports.addWidget(pushed, place, 0)
            exports.addWidget(label(meaning, wrap=True), place, 1)
        close = button("Close", "close_handing_out", "", self.reject)
        for pushed in (*self._buttons, close):
            pushed.setAutoDefault(False)
        draft = label("The editor has unsaved changes. Save them first, or they are left out.", heading=True)
        self._outcome.setMinimumHeight(3 * self.fontMetrics().height())
        parts = column(
            row(label("Your lesson", heading=True), self.chooser, grow=self.chooser),
            draft,
            row(self._samples, self._size, self._total, None),
            exports,
            row(self._outcome, close, grow=self._outcome),
            margin=14,
        )
        parts.setSpacing(14)
        self.setLayout(parts)
        draft.setVisible(has_unsaved_draft)
        self.setMinimumWidth(42 * self.fontMetrics().height())
        self.chooser.changed.connect(self._follow_lesson)
        self.chooser.refused.connect(self._outcome.complain)
        self._samples.toggled.connect(self._enable)
        lab.jobs.activity.connect(self._enable)
        self._enable()

    def done(self, result: int) -> None:
        """A file that is being written is finished first. If that fails, the dialog stays to say so."""
        was_writing = self._lane.is_busy
        self._lab.jobs.wait_for(self._lane)
        if not was_writing or self._lane.has_succeeded:
            self.chooser.stop()
            super().done(result)

    def _follow_lesson(self) -> None:
        assert self.chooser.lesson
        rows = most_rows(self.chooser.lesson)
        self._size.show_value(max(min(USUAL_SAMPLE, rows // 2), 2))
        self._total.setText(f"of the {rows:,} rows")
        self._outcome.say("Keep your own lesson: the marks are worked out from it.")
        self._enable()

    def _enable(self) -> None:
        has_lesson = self.chooser.lesson is not None
        self._samples.setEnabled(has_lesson)
        self._size.setEnabled(has_lesson and self._samples.isChecked())
        for pushed in self._buttons:
            pushed.setEnabled(has_lesson and not self._lane.is_busy)

    def _export(self, name: str) -> None:
        (what, _, kinds, write), lesson = EXPORTS[name], self.chooser.lesson
        assert lesson
        self._size.editingFinished.emit()
        if self._samples.isChecked() and self._size.fault:
            self._outcome.complain(self._size.fault)
            return
        sample_rows = int(self._size.value or 0) if self._samples.isChecked() else 0
        path = ask_save_path(self, self._lab, f"Export the {what}", what, kinds, subject=lesson.title)
        if is_same_file(path, self.chooser.path):
            self._outcome.complain("That is your own lesson, with the answers. Choose another name.")
        elif path:
            self._outcome.say(f"Writing “{path.name}”…")
            self._lane.submit(
                f"Writing {path.name}",
                partial(write, path, lesson, sample_rows, self._lab.notation),
                lambda _: self._outcome.say(f"Saved “{path.name}”.", "good"),
                self._outcome.complain,
            )
