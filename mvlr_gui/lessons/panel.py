"""The open lesson's step: its words, the question, the student's answer, and Next and Back."""

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QLabel, QPlainTextEdit

from mvlr_gui.actions import Actions
from mvlr_gui.lessons.player import LessonPlayer
from mvlr_gui.theme import blend
from mvlr_gui.widgets.panel import Panel
from mvlr_gui.widgets.paragraph import paragraph
from mvlr_gui.widgets.text import LineLabel, Scroller, button, column, described, holding, label, row

WIDTH_DIGITS = 35
WORDS_SCALE = 1.22
TITLE_SCALE = 1.35
_RUN_TEXTS = {"show": "Show", "play": "Run it", "time": "Time it"}


class LessonPanel(Panel):
    def __init__(self, player: LessonPlayer, actions: Actions) -> None:
        super().__init__(player.lab, "lesson")
        self.setProperty("card", True)
        self.setAccessibleName("Lesson")
        self.player, self._actions = player, actions
        self.name, self.count = LineLabel(muted=True), label(muted=True)
        self.name.setObjectName("lesson_name")
        self.count.setObjectName("lesson_count")
        self.title, self.text, self.question, self.answer = (
            paragraph(f"lesson_{part}") for part in ("title", "text", "question", "answer")
        )
        for box in (self.question, self.answer):
            box.setIndent(0)
        self.reply = QPlainTextEdit(placeholderText="Your answer", tabChangesFocus=True)
        described(
            self.reply, "lesson_reply", "Your answer", "It goes into the lab report and the saved project."
        )
        self.reply.textChanged.connect(self._keep_reply)
        self.strayed = paragraph("lesson_strayed", muted=True)
        self.strayed.setText("The words describe this step before your changes.")
        self.reset = button(
            "Reset", "lesson_reset", "Go back to this step’s own data and settings.", self._reset
        )
        self.back = button("‹ Back", "lesson_back", "Go back (Page Up)", actions["previous_step"].trigger)
        self.next = button(
            "Next", "lesson_next", "Run it, or go on (Page Down)", actions["next_step"].trigger
        )
        leave = button(
            "Close",
            "lesson_close",
            "End the lesson, and bring your own work back.",
            actions["close_lesson"].trigger,
        )
        leave.setFlat(True)

        words = column(self.title, self.text, self.question, self.reply, self.answer, None)
        words.setSpacing(8)
        self.scroller = Scroller().hold(holding(words))
        self.setLayout(
            column(
                row(self.name, self.count, grow=self.name),
                self.scroller,
                row(self.strayed, self.reset, grow=self.strayed),
                row(leave, self.back, self.next, grow=self.next),
                grow=self.scroller,
                margin=8,
            )
        )
        self._shown: tuple[object, ...] = ()
        player.changed.connect(self.invalidate)
        self.lab.document.changed.connect(self.invalidate)

    def sizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance("0") * WIDTH_DIGITS, 10 * self.fontMetrics().height()
        )

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def refresh(self) -> None:
        if not (player := self.player).is_open:
            return
        step = player.step
        self.name.setText(player.lesson.title)
        self.count.setText(f"{player.place + 1} of {len(player.lesson.steps)}")
        answer = step.answer if player.phase == "answered" else ""
        parts = {
            self.title: step.title,
            self.text: step.text,
            self.question: step.question,
            self.answer: answer,
        }
        for part, text in parts.items():
            # So that "α = 0.3" is not broken over two lines.
            part.setText(player.words(text).replace(" = ", "\u00a0=\u00a0"))
            part.setVisible(bool(text))
        self.reply.setVisible(bool(step.question))
        # An answer is kept under its question, whose figures must be there first.
        self.reply.setReadOnly(player.figures is None)
        if self.reply.toPlainText() != player.reply:
            self.reply.blockSignals(True)
            self.reply.setPlainText(player.reply)
            self.reply.blockSignals(False)
        self.strayed.setVisible(player.has_strayed)
        self.reset.setVisible(player.has_strayed)
        self._show_buttons()
        if (shown := (player.lesson.title, player.place, player.phase, self.lab.look)) != self._shown:
            self._shown = shown
            self._style()
            QTimer.singleShot(0, self, self._scroll)

    def _show_buttons(self) -> None:
        player = self.player
        self._actions.refresh()
        self.back.setEnabled(self._actions["previous_step"].isEnabled())
        self.next.setEnabled(self._actions["next_step"].isEnabled())
        if player.phase == "answered":
            text = "The end" if not self.next.isEnabled() else "Next lesson ›" if player.is_last else "Next ›"
        else:
            text = f"{_RUN_TEXTS[player.step.action] if player.phase == 'asking' else 'Skip ahead'} ›"
        self.next.setText(text)
        self.next.setAccessibleName(text)

    def _style(self) -> None:
        look, points = self.lab.look, self.font().pointSizeF()

        def style(part: QLabel, scale: float, rules: str = "") -> None:
            part.setStyleSheet(f"QLabel {{ font-size: {scale * points:.1f}pt; {rules} }}")

        def boxed(colour: str) -> str:
            tint = blend(look.card, colour, 0.13)
            return f"background: {tint}; border-left: 4px solid {colour}; padding: 4px 2px 4px 6px;"

        style(self.title, TITLE_SCALE, "font-weight: 600;")
        style(self.text, WORDS_SCALE)
        style(self.question, WORDS_SCALE, boxed(look.accent))
        style(self.answer, WORDS_SCALE, boxed(look.good))
        self.reply.setFixedHeight((1 if look.projector else 3) * self.fontMetrics().lineSpacing() + 12)

    def _scroll(self) -> None:
        """Where the words do not all fit, the answer is the part to see."""
        bar = self.scroller.verticalScrollBar()
        bar.setValue(self.answer.y() if self.answer.isVisible() else 0)

    def _keep_reply(self) -> None:
        self.player.set_reply(self.reply.toPlainText())

    def _reset(self) -> None:
        player = self.player
        player.open(player.lesson, player.place, answered=player.phase != "asking")
