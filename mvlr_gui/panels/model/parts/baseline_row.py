"""The choice of the level that a category's others are measured against."""

from PySide6.QtWidgets import QWidget

from mvlr_gui.state.lab import Lab
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.text import label, row

TIP = "The level that has no term: each other level’s weight is its difference from this one."


class BaselineRow(QWidget):
    """Hidden while the model has no category."""

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.lab = lab
        self.category = Choice("baseline_column", "Category", TIP).narrow(6)
        self.level = Choice("baseline_level", "Baseline", TIP).narrow(6)
        self.category.chosen.connect(self.follow_results)
        self.level.chosen.connect(self._choose)
        line = row(label("Baseline of"), self.category, label("is"), self.level)
        for choice in (self.category, self.level):
            line.setStretchFactor(choice, 1)
        self.setLayout(line)

    def follow_results(self) -> None:
        encoding = self.lab.results.data.encoding if self.lab.results else None
        self.setVisible(bool(encoding and encoding.baselines))
        if not (encoding and encoding.baselines):
            return
        kept = self.category.currentText()
        name = kept if kept in encoding.baselines else next(iter(encoding.baselines))
        self.category.offer((each, each) for each in encoding.baselines)
        self.category.show_value(name)
        self.level.offer((level, level) for level in encoding.level_names(name))
        self.level.show_value(encoding.by_name[name].levels[encoding.baselines[name]])

    def _choose(self, level: str) -> None:
        name, document = self.category.currentText(), self.lab.document
        baselines = dict(document.settings.baselines) | {name: level}
        document.set(f"Change the baseline of {name}", baselines=tuple(baselines.items()))
