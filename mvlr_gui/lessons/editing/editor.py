"""Making a lesson. The editor docks beside the plots, which stay in use for setting up each step."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QDockWidget, QLineEdit, QListWidget, QMainWindow, QSizePolicy

from engine import InputError
from mvlr_gui.dialogs.files import ask_save_path, ask_to_save
from mvlr_gui.files.lessons.storage import write_lesson
from mvlr_gui.files.project import SUFFIX
from mvlr_gui.lessons.editing.keeper import Keeper
from mvlr_gui.lessons.editing.preview import Preview
from mvlr_gui.lessons.editing.step_form import StepForm
from mvlr_gui.lessons.recovering import drafts_folder
from mvlr_gui.state.draft_folder import DraftFolder
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.lessons.lesson import Lesson, LessonStep, new_key
from mvlr_gui.widgets.paragraph import paragraph
from mvlr_gui.widgets.text import button, column, described, holding, row, splitter

HINT = "Set the main window up as the class should see it, then capture it as a step."
UNTITLED = "Untitled lesson"
CAPTURED = ("project", "before", "playhead", "with_table", "enlarged", "rows", "claims")


class LessonEditor(QDockWidget):
    trial_asked = Signal(object, int)
    """The draft, and the step to start at."""
    written = Signal(object)
    """The path."""

    def __init__(self, window: QMainWindow, lab: Lab, capture: Callable[[], LessonStep]) -> None:
        super().__init__("Make a lesson", window)
        self.setObjectName("lesson_editor")
        self.setFeatures(
            self.DockWidgetFeature.DockWidgetMovable | self.DockWidgetFeature.DockWidgetFloatable
        )
        self.setAllowedAreas(Qt.DockWidgetArea.LeftDockWidgetArea | Qt.DockWidgetArea.RightDockWidgetArea)
        self.hide()
        window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self)
        self.keeper = Keeper(self, lab, drafts_folder())
        self._lab, self._capture, self._lane = lab, capture, lab.jobs.lane(writes=True)
        self.lesson = self._saved = Lesson(key=new_key())
        self._path: Path | None = None
        self._drafts = 0
        self._removed: list[tuple[int, LessonStep]] = []
        """Steps that were deleted or captured over, each with the place that it had."""
        self.title = described(
            QLineEdit(placeholderText=UNTITLED), "draft_title", "Lesson title", "The lesson’s name."
        )
        self.title.textEdited.connect(lambda text: self._become(replace(self.lesson, title=text)))
        self.steps = described(QListWidget(), "draft_steps", "Steps", "The lesson’s steps, in order.")
        self.steps.currentRowChanged.connect(self._show)
        self.form = StepForm()
        self.form.edited.connect(self._put)
        self.preview = Preview(lab)
        self.preview.reviewed.connect(
            lambda review: self.form.words.underline(review.unknown, lab.look.warning)
        )
        self.form.words.writing.connect(self.preview.follow)
        self.status = paragraph("draft_status")
        self.buttons = {
            name: button(text, f"draft_{name}", tip, run)
            for name, text, tip, run in (
                (
                    "capture",
                    "Capture a new step",
                    "Add what the main window shows, after the marked step.",
                    self._add,
                ),
                (
                    "update",
                    "Capture again",
                    "Give the marked step what the main window shows. Its words stay.",
                    self._update,
                ),
                ("up", "Move up", "Put the marked step earlier.", partial(self._move, -1)),
                ("down", "Move down", "Put the marked step later.", partial(self._move, 1)),
                ("delete", "Delete", "Take the marked step out.", self._delete),
                (
                    "restore",
                    "Bring back",
                    "Put back the last step that was deleted or captured over.",
                    self._restore,
                ),
                ("try", "Try it", "Open the lesson in the main window, at the marked step.", self._try),
                ("save", "Save", "Write the lesson and its data as one file.", self._save),
                (
                    "save_as",
                    "Save as…",
                    "Write it under another name.",
                    partial(self._save, choose_name=True),
                ),
                ("close", "Close", "Close the editor.", self.dismiss),
            )
        }
        self._lay_out()
        self._start(self.lesson, None, 0)

    def _lay_out(self) -> None:
        made = self.buttons
        self.steps.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        order = row(made["up"], made["down"], made["delete"])
        beside = column(made["capture"], made["update"], order)
        beside.setSpacing(2)
        for name, arrow in (("up", "↑"), ("down", "↓")):
            made[name].setText(arrow)
            made[name].setFixedWidth(2 * self.fontMetrics().height())
        parts = splitter(Qt.Orientation.Vertical, self.form, self.preview)
        parts.setSizes([6000, 4000])
        foot = row(made["try"], made["save"], made["save_as"], made["close"])
        head = row(self.title, made["restore"], grow=self.title)
        whole = column(
            head, row(self.steps, beside, grow=self.steps), parts, self.status, foot, grow=parts, margin=4
        )
        for each in (made["try"], made["save"], made["save_as"], made["close"]):
            each.setMinimumWidth(1)
        self.setWidget(holding(whole))
        self._lab.look_changed.connect(self._keep_type_small)
        self._keep_type_small()

    def _keep_type_small(self) -> None:
        """The class does not read the editor, and a projector's type would leave the plots no room."""
        points = QApplication.font().pointSizeF() / self._lab.look.text_scale
        self.setStyleSheet(f"QWidget {{ font-size: {points:.1f}pt; }}")

    @property
    def _place(self) -> int:
        return self.steps.currentRow()

    @property
    def is_unsaved(self) -> bool:
        return bool(self.lesson.steps) and self.lesson != self._saved

    def present(self) -> None:
        self.show()
        self.raise_()
        self.title.setFocus()

    def take(self, lesson: Lesson, path: Path | None, place: int) -> None:
        """Edit this lesson in the place of the draft, unless it is the draft on trial."""
        if lesson.steps != self.lesson.steps and self.may_drop(partial(self.take, lesson, path, place)):
            self._start(lesson, path, place)
        self.present()

    def may_drop(self, again: Callable[[], object]) -> bool:
        """Whether the draft can go now. If the user saves it first, `again` is called once that is done."""
        if not self.is_unsaved:
            return True
        question = f"Save the lesson “{self.lesson.title or UNTITLED}”?\n\nWhat you do not save will be lost."
        if answer := ask_to_save(self, question):
            self._save(then=again)
        return answer is False

    def dismiss(self) -> None:
        if self.may_drop(self.dismiss):
            self._start(Lesson(key=new_key()), None, 0)
            self.hide()

    def recover(self, lesson: Lesson, path: Path | None, orphan: DraftFolder) -> None:
        self.keeper.adopt(orphan)
        self._start(lesson, path, 0, saved=Lesson())
        self._say(f"MVLR Lab did not close properly. This is your lesson as it stood on {orphan.when}.")
        self.present()

    def _start(self, lesson: Lesson, path: Path | None, place: int, saved: Lesson | None = None) -> None:
        self._saved, self._path, self._removed = saved or lesson, path, []
        self._drafts += 1
        self.title.setText(lesson.title)
        self._become(lesson, place)

    def _become(self, lesson: Lesson, place: int | None = None) -> None:
        self.lesson, place = lesson, self._place if place is None else place
        self.steps.blockSignals(True)
        self.steps.clear()
        self.steps.addItems(
            [f"{n}. {step.title or 'Untitled'}" for n, step in enumerate(lesson.steps, start=1)]
        )
        self.steps.setCurrentRow(min(place, len(lesson.steps) - 1))
        self.steps.blockSignals(False)
        self._say("" if lesson.steps else HINT)
        self._show()

    def _say(self, text: str) -> None:
        self.status.setText(text)
        self.status.setVisible(bool(text))

    def _show(self) -> None:
        steps, place = self.lesson.steps, self._place
        self.form.show_step(steps[place] if place >= 0 else None)
        self.preview.show_draft(steps[place] if place >= 0 else None)
        usable = {"up": place > 0, "down": 0 <= place < len(steps) - 1, "restore": bool(self._removed)}
        usable |= dict.fromkeys(("update", "delete", "try"), place >= 0)
        usable |= dict.fromkeys(("save", "save_as"), bool(steps))
        for name, is_usable in usable.items():
            self.buttons[name].setEnabled(is_usable)
        self.setWindowTitle("Make a lesson (not saved)" if self.is_unsaved else "Make a lesson")
        self.keeper.keep(self.lesson if self.is_unsaved else None, self._path)

    def _put(self, step: LessonStep) -> None:
        self._become(self.lesson.spliced(self._place, self._place + 1, step))

    def _insert(self, place: int, step: LessonStep) -> None:
        self._become(self.lesson.spliced(place, place, step), place)

    def _add(self) -> None:
        self._insert(self._place + 1, self._capture())
        self.form.begin()

    def _update(self) -> None:
        old = self.lesson.steps[self._place]
        self._removed.append((self._place, old))
        new = self._capture()
        self._put(replace(old, **{name: getattr(new, name) for name in CAPTURED}))
        self._say(f"Step {self._place + 1} now holds what the main window shows.")

    def _move(self, by: int) -> None:
        first = min(self._place, self._place + by)
        swapped = reversed(self.lesson.steps[first : first + 2])
        self._become(self.lesson.spliced(first, first + 2, *swapped), self._place + by)

    def _delete(self) -> None:
        self._removed.append((self._place, self.lesson.steps[self._place]))
        self._become(self.lesson.spliced(self._place, self._place + 1))

    def _restore(self) -> None:
        place, step = self._removed.pop()
        is_copy = any(each.key == step.key for each in self.lesson.steps)
        self._insert(place, replace(step, key=new_key()) if is_copy else step)

    def _try(self) -> None:
        self.trial_asked.emit(replace(self.lesson, title=self.lesson.title or UNTITLED), self._place)

    def _save(self, choose_name: bool = False, then: Callable[[], object] | None = None) -> None:
        self.steps.setFocus()  # A number is handed over when its field loses the focus.
        lesson, path = self.lesson, None if choose_name else self._path
        if not (
            path := path
            or ask_save_path(self, self._lab, "Save the lesson", "lesson", {SUFFIX: "MVLR Lab lesson"})
        ):
            return

        def done(_: None) -> None:
            # Unless the editor has gone on to another lesson in the meantime.
            if self._drafts == draft:
                self._saved, self._path = lesson, path
            self._show()
            self._say(f"Saved “{path.name}”, with its data. It holds the answers.")
            self.written.emit(path)
            if then:
                then()

        def failed(error: InputError) -> None:
            self._say(f"{error} The lesson is still here.")

        draft = self._drafts
        cancelled = partial(failed, InputError("Saving was cancelled."))
        self._lane.submit(f"Saving {path.name}", partial(write_lesson, path, lesson), done, failed, cancelled)
