"""What a step does on Next, what it leaves on show, and what it hides."""

from PySide6.QtWidgets import QFormLayout, QGridLayout

from mvlr_gui.lessons.editing.form import Form
from mvlr_gui.study.lessons.hidden import HIDDEN
from mvlr_gui.study.lessons.lesson import ACTIONS, LessonStep
from mvlr_gui.study.project.settings import SETTINGS
from mvlr_gui.widgets.fields import Choice, NumberField, switch
from mvlr_gui.widgets.text import label, row

WHEN = {"always": "Shown", "later": "After Next", "never": "Hidden"}
MOST_COLUMNS = 500


class ShowForm(Form):
    def __init__(self) -> None:
        super().__init__()
        tip = "A run that is to be played stays hidden while the class predicts."
        self.action = Choice("step_action", "What Next does", tip, ACTIONS.items()).narrow(10)
        self.action.chosen.connect(lambda action: self.change(action=action))
        self.controls = {
            name: switch(setting.title, f"step_control_{name}", "Leave this control on show during the step.")
            for name, setting in SETTINGS.items()
            if setting.has_control
        }
        boxes = QGridLayout()
        boxes.setVerticalSpacing(1)
        for place, box in enumerate(self.controls.values()):
            box.clicked.connect(self._choose_controls)
            boxes.addWidget(box, *divmod(place, 2))
        tip = "Hide what would give the answer away until Next, and what has not been taught throughout."
        self.parts = {
            name: Choice(f"step_shows_{name}", title, tip, WHEN.items()) for name, title in HIDDEN.items()
        }
        self.cell_row = NumberField(
            "step_cell_row", "Marked row", "Counted from 1.", low=1, whole=True, empty="row"
        )
        self.cell_column = Choice("step_cell_column", "Marked column", "").narrow(8)
        form = QFormLayout(self)
        form.setContentsMargins(4, 4, 4, 4)
        form.setVerticalSpacing(3)
        form.addRow(row(label("On Next"), self.action, grow=self.action))
        form.addRow(label("Controls", heading=True))
        form.addRow(boxes)
        form.addRow(label("Results", heading=True))
        for choice in self.parts.values():
            choice.chosen.connect(self._choose_parts)
            form.addRow(row(label(choice.accessibleName()), None, choice))
        form.addRow(row(label("Mark a cell"), self.cell_row, self.cell_column, grow=self.cell_column))
        self.cell_row.entered.connect(self._choose_cell)
        self.cell_column.chosen.connect(self._choose_cell)

    def fill(self, step: LessonStep) -> None:
        self.action.show_value(step.action)
        for name, box in self.controls.items():
            box.setChecked(name in step.controls)
        for part, choice in self.parts.items():
            choice.show_value(
                "never" if part in step.keeps_back else "later" if part in step.hides else "always"
            )
        names = list(step.project.table.by_name)[:MOST_COLUMNS]
        self.cell_column.offer(zip(names, names, strict=True))
        self.cell_column.show_value(step.cell[1] if step.cell else next(iter(names), None))
        self.cell_row.show_value(step.cell[0] if step.cell else None)

    def _choose_controls(self) -> None:
        self.change(controls=tuple(name for name, box in self.controls.items() if box.isChecked()))

    def _choose_parts(self) -> None:
        chosen = {part: list(WHEN)[choice.currentIndex()] for part, choice in self.parts.items()}
        hides, keeps_back = (
            tuple(part for part in chosen if chosen[part] == when) for when in ("later", "never")
        )
        self.change(hides=hides, keeps_back=keeps_back)

    def _choose_cell(self) -> None:
        number = self.cell_row.value
        self.change(cell=(int(number), self.cell_column.currentText()) if number else None)
