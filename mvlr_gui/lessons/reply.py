"""Where the student answers, in the way that the question's kind calls for, and is told how it went."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QPlainTextEdit, QRadioButton, QWidget

from mvlr_gui.lessons.player import LessonPlayer
from mvlr_gui.lessons.prose import WORDS_SCALE, Prose
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.project.answers import Answer
from mvlr_gui.study.text.numbers import rounded
from mvlr_gui.theme import blend
from mvlr_gui.widgets.fields import NumberField
from mvlr_gui.widgets.paragraph import paragraph
from mvlr_gui.widgets.text import button, column, described, holding, keyboard_focus_only, label, row

KEPT = "It goes into the lab report and the saved project."


class _Option(QFrame):
    """A radio button whose words wrap, and may hold mathematics."""

    chosen = Signal()

    def __init__(self, lab: Lab, number: int) -> None:
        super().__init__()
        self.setObjectName(f"lesson_option_{number}")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.dot = keyboard_focus_only(QRadioButton())
        self.dot.setAutoExclusive(False)
        self.dot.setObjectName(f"lesson_choice_{number}")
        self.dot.clicked.connect(self.chosen)
        self.words = Prose(lab, f"lesson_choice_words_{number}", scale=1.1)
        self.setLayout(row(self.dot, self.words, grow=self.words, margin=2))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit()


class ReplyBox(QWidget):
    def __init__(self, player: LessonPlayer) -> None:
        super().__init__()
        self._player, self._answering, self._lab = player, player.answering, player.lab
        self.text = QPlainTextEdit(placeholderText="Your answer", tabChangesFocus=True)
        described(self.text, "lesson_reply", "Your answer", KEPT)
        self.text.textChanged.connect(lambda: self._answering.write(self.text.toPlainText()))
        self.number = described(QLineEdit(placeholderText="A number"), "lesson_number", "Your answer", KEPT)
        self.number.textEdited.connect(self._answering.write)
        self.number.returnPressed.connect(self._answering.check)
        self.check = button(
            "Check", "lesson_check", "See whether your answer is right (Enter).", self._answering.check
        )
        self.coordinates = [
            NumberField(
                f"lesson_point_{name}", f"Your point, {name}", "Click on the plot, or type here.", empty=name
            )
            for name in ("across", "up")
        ]
        for field in self.coordinates:
            field.entered.connect(self._take_coordinates)
        self.submit = button(
            "", "lesson_submit", "Give the controls’ values as your answer.", self._answering.submit_settings
        )
        self._shown: object = None
        self._shown_point: object = None
        self.options: list[_Option] = []
        self._choices = column()
        self._choices.setSpacing(2)
        self.parts = {
            "text": self.text,
            "number": holding(row(self.number, self.check, grow=self.number)),
            "choice": holding(self._choices),
            "point": holding(
                column(label("Click on the plot, or type:", muted=True), row(*self.coordinates))
            ),
            "goal": self.submit,
        }
        self.verdict = paragraph("lesson_verdict")
        self.setLayout(column(*self.parts.values(), self.verdict))

    def refresh(self) -> None:
        player = self._player
        answer = self._answering.answer or Answer("", "")
        said = self._answering.verdict, self._answering.expected, player.phase
        shown = player.step, player.figures, answer, said, self._lab.look, self._lab.notation
        if shown != self._shown:  # A drag of α comes here at every frame.
            self._shown = shown
            self._show(answer)

    def _show(self, answer: Answer) -> None:
        player, ask = self._player, self._player.step.ask
        self.setVisible(bool(player.step.question))
        for kind, part in self.parts.items():
            part.setVisible(kind == ask.kind)
            # An answer is kept with its question, whose figures must be there first.
            part.setEnabled(player.figures is not None)
        self.text.setFixedHeight(
            (1 if self._lab.look.projector else 3) * self.fontMetrics().lineSpacing() + 12
        )
        if self.text.toPlainText() != answer.text:
            self.text.blockSignals(True)
            self.text.setPlainText(answer.text)
            self.text.blockSignals(False)
        if self.number.text() != answer.text:
            self.number.setText(answer.text)
        self.check.setVisible(ask.is_judged)
        self.submit.setText("Check these settings" if ask.is_judged else "Keep these settings")
        self.submit.setAccessibleName(self.submit.text())
        if (shown := (player.step.key, answer.values)) != self._shown_point:
            self._shown_point = shown
            for place, field in enumerate(self.coordinates):
                field.show_value(rounded(answer.values[place], 4) if len(answer.values) == 2 else None)
        self._show_choices(answer)
        self._show_verdict(answer)

    def _show_choices(self, answer: Answer) -> None:
        player, look, verdict = self._player, self._lab.look, self._answering.verdict
        choices = player.step.ask.choices if player.step.ask.kind == "choice" else ()
        for number in range(len(self.options) + 1, len(choices) + 1):
            self.options.append(option := _Option(self._lab, number))
            option.chosen.connect(partial(self._choose, number))
            self._choices.addWidget(option)
        for number, option in enumerate(self.options, start=1):
            is_chosen, is_right = answer.values == (number,), self._answering.expected == str(number)
            is_wrong = is_chosen and verdict is not None and verdict.is_right is False
            # Once the right one is known, the others only take room from the explanation.
            option.setVisible(
                number <= len(choices) and (is_chosen or is_right or not self._answering.expected)
            )
            if number <= len(choices):
                option.words.show_words(("✓ " if is_right else "") + choices[number - 1], player.figures)
                option.dot.setAccessibleName(option.words.accessibleName())
                option.dot.setChecked(is_chosen)
                colour = (
                    look.good
                    if is_right
                    else look.error
                    if is_wrong
                    else look.accent
                    if is_chosen
                    else look.card
                )
                tint = blend(look.card, colour, 0.15)
                option.setStyleSheet(f"#{option.objectName()} {{ background: {tint}; border-radius: 4px; }}")

    def _show_verdict(self, answer: Answer) -> None:
        look, verdict, kind = self._lab.look, self._answering.verdict, self._player.step.ask.kind
        is_over = self._player.phase == "answered"
        is_right = verdict.is_right if verdict else None
        lines = {
            True: ["✓ Right."],
            False: ["✗ Not right." if is_over else "✗ Not yet. Try again."],
            None: [],
        }[is_right]
        if verdict and verdict.note:
            lines.append(verdict.note)
        if kind == "goal" and answer.text:
            lines.append(f"Your answer: {answer.text}.")
        if self._answering.expected and kind != "choice" and not is_right:
            lines.append(f"Expected: {self._answering.expected}.")
        colour = {True: look.good, False: look.error, None: look.text}[is_right]
        points = (WORDS_SCALE if is_right else 1) * self.font().pointSizeF()
        self.verdict.setStyleSheet(
            f"QLabel {{ color: {colour}; font-size: {points:.1f}pt; font-weight: 600; }}"
        )
        self.verdict.setText(" ".join(lines))
        self.verdict.setVisible(bool(lines))

    def _choose(self, number: int) -> None:
        self._answering.choose(number)
        self.options[number - 1].dot.setChecked(
            True
        )  # A second click on the chosen one must not clear its dot.

    def _take_coordinates(self) -> None:
        x, y = (field.value for field in self.coordinates)
        if x is not None and y is not None:
            self._answering.point(x, y)
