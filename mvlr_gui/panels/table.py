"""The data table."""

from mvlr_gui.state.lab import Lab
from mvlr_gui.widgets.grid import Grid
from mvlr_gui.widgets.panel import Card


class TablePanel(Card):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "table", "Data")
        self.grid = Grid("data_table", "Data", words=())
        self.body.addWidget(self.grid, 1)

    def refresh(self) -> None:
        table = self.lab.document.table
        names = [column.name for column in table.columns]
        self.grid.show_rows(names, table.row_count, lambda row: [each.text(row) for each in table.columns])
