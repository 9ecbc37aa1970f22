"""The open lesson's step: its words, the question, the student's answer, and Next and Back."""

from PySide6.QtCore import QSize, QTimer

from mvlr_gui.actions import Actions
from mvlr_gui.lessons.player import LessonPlayer
from mvlr_gui.lessons.prose import Prose
from mvlr_gui.lessons.reply import ReplyBox
from mvlr_gui.study.lessons.placeholders import filled
from mvlr_gui.widgets.panel import Panel
from mvlr_gui.widgets.paragraph import paragraph
from mvlr_gui.widgets.text import LineLabel, Scroller, button, column, holding, label, row

WIDTH_DIGITS = 35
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
        self.title, self.text = paragraph("lesson_title"), Prose(self.lab, "lesson_text")
        self.question = Prose(self.lab, "lesson_question", "accent")
        self.answer = Prose(self.lab, "lesson_answer", "good")
        self.reply = ReplyBox(player)
        self.strayed = paragraph("lesson_strayed", muted=True)
        self.strayed.setText("The words describe this step before your changes.")
        self.reset = button(
            "Reset", "lesson_reset", "Go back to this step’s own data and settings.", self._reset
        )
        self.back = button("‹ Back", "lesson_back", "Go back (Page Up)", actions["previous_step"].trigger)
        self.next = button(
            "Next", "lesson_next", "Run it, or go on (Page Down)", actions["next_step"].trigger
        )
        self.hand_in = button(
            "Hand in…",
            "lesson_hand_in",
            "Save your answers as one file for your teacher.",
            lambda: actions["hand_in"].trigger(),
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
                self.hand_in,
                row(leave, self.back, self.next, grow=self.next),
                grow=self.scroller,
                margin=8,
            )
        )
        self._shown: tuple[object, ...] = ()
        player.changed.connect(self.invalidate)
        player.answering.changed.connect(self.invalidate)
        self.scroller.verticalScrollBar().rangeChanged.connect(self._scroll)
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
        self.title.setText(filled(step.title, player.figures, self.lab.notation))
        self.title.setVisible(bool(step.title))
        self.text.show_words(step.text, player.figures)
        self.question.show_words(step.question, player.figures)
        self.answer.show_words(step.answer if player.phase == "answered" else "", player.figures)
        self.reply.refresh()
        self.strayed.setVisible(player.has_strayed)
        self.reset.setVisible(player.has_strayed)
        self.hand_in.setVisible(bool(player.lesson.cover) and player.is_last)
        self._show_buttons()
        if (shown := (player.lesson.title, player.place, player.phase, self.lab.look)) != self._shown:
            self._shown = shown
            points = TITLE_SCALE * self.font().pointSizeF()
            self.title.setStyleSheet(f"QLabel {{ font-size: {points:.1f}pt; font-weight: 600; }}")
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

    def _scroll(self) -> None:
        """Where the words do not all fit, the verdict and the answer are the parts to see."""
        bar, verdict = self.scroller.verticalScrollBar(), self.reply.verdict
        if verdict.isVisible():
            bar.setValue(self.reply.y() + verdict.y())
        else:
            bar.setValue(self.answer.y() if self.answer.isVisible() else 0)

    def _reset(self) -> None:
        player = self.player
        player.open(player.lesson, player.place, answered=player.phase != "asking")
