"""The column headings, with their symbols and facts, and the row numbers."""

from PySide6.QtCore import QItemSelectionModel, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView, QWidget

from mvlr_gui.state.lab import Lab
from mvlr_gui.widgets.sheet.cells import ELIDE, LEFT, PADDING, RIGHT, inks_of, is_picked
from mvlr_gui.widgets.sheet.model import SheetModel

ARROWS = {False: " ▲", True: " ▼"}


class _Header(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, parent: QWidget, lab: Lab, cells: SheetModel) -> None:
        super().__init__(orientation, parent)
        self.lab, self.cells = lab, cells
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(10)

    def keep_own_selection(self) -> None:
        """With the table's, Qt asks of every selected cell whether a whole row or column is selected."""
        self.setSelectionModel(QItemSelectionModel(self.cells, self))


class ColumnHeader(_Header):
    def __init__(self, parent: QWidget, lab: Lab, cells: SheetModel) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent, lab, cells)
        self.setObjectName("column_header")
        self.is_roomy = False
        """Whether there is room for μ and σ under the range."""
        self.sorted_by: tuple[int, bool] | None = None
        """The place, and whether it falls."""

    def _fonts(self) -> tuple[QFont, QFont]:
        strong, small = QFont(self.font()), QFont(self.font())
        strong.setWeight(QFont.Weight.DemiBold)
        small.setPointSizeF(0.85 * small.pointSizeF())
        return strong, small

    def lines(self, place: int) -> list[str]:
        """The name, then the facts."""
        heading = self.cells.heading(place)
        arrow = ARROWS[self.sorted_by[1]] if self.sorted_by and self.sorted_by[0] == place else ""
        facts = [heading.facts.span, heading.facts.mean, heading.facts.sigma]
        return [heading.title + arrow, *facts[: 3 if self.is_roomy else 1]]

    def width_for(self, place: int) -> int:
        strong, small = map(QFontMetrics, self._fonts())
        name, *facts = self.lines(place)
        named = strong.horizontalAdvance(f"{self.cells.heading(place).symbol} {name}")
        return max(named, *map(small.horizontalAdvance, facts))

    def sizeHint(self) -> QSize:
        strong, small = map(QFontMetrics, self._fonts())
        return QSize(0, strong.height() + small.height() * (3 if self.is_roomy else 1) + 3)

    def paintSection(self, painter: QPainter, rect: QRect, place: int) -> None:
        inks, (strong, small) = inks_of(self.lab.look), self._fonts()
        (name, *facts), symbol = self.lines(place), self.cells.heading(place).symbol
        column = self.cells.sheet.stored(place)
        side = LEFT if column and column.levels else RIGHT
        painter.fillRect(rect, inks.card)
        painter.setPen(inks.rule)
        painter.drawLine(rect.topRight(), rect.bottomRight())
        painter.setPen(inks.grey)
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())

        painter.setFont(strong)
        metrics = painter.fontMetrics()
        box = QRect(rect.left() + PADDING, rect.top(), rect.width() - 2 * PADDING - 1, metrics.height())
        lead = metrics.horizontalAdvance(f"{symbol} " if name else symbol) if symbol else 0
        name = metrics.elidedText(name, ELIDE, box.width() - lead)
        spare = 0 if side == LEFT else max(box.width() - lead - metrics.horizontalAdvance(name), 0)
        for text, ink, indent in ((symbol, inks.accent, spare), (name, inks.text, spare + lead)):
            painter.setPen(ink)
            painter.drawText(box.adjusted(indent, 0, PADDING, 0), LEFT, text)

        painter.setFont(small)
        painter.setPen(inks.muted)
        metrics = painter.fontMetrics()
        for fact in facts:
            box = QRect(box.left(), box.bottom() + 1, box.width(), metrics.height())
            painter.drawText(box, side, metrics.elidedText(fact, ELIDE, box.width()))


class RowHeader(_Header):
    def __init__(self, parent: QWidget, lab: Lab, cells: SheetModel) -> None:
        super().__init__(Qt.Orientation.Vertical, parent, lab, cells)
        self.setObjectName("row_header")
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(f"○ {max(self.cells.row_count, 99):,}") + 10, 0)

    def paintSection(self, painter: QPainter, rect: QRect, line: int) -> None:
        inks, about = inks_of(self.lab.look), self.cells.line(line)
        painter.fillRect(rect, inks.selected if is_picked(self.lab, about.row) else inks.card)
        painter.setPen(inks.rule)
        painter.drawLine(rect.topRight(), rect.bottomRight())
        font = self.font()
        font.setStrikeOut(about.switched_off)
        painter.setFont(font)
        painter.setPen(inks.grey if about.left_out else inks.muted)
        box = rect.adjusted(2, 0, -PADDING, 0)
        painter.drawText(box, RIGHT, str(self.cells.headerData(line, Qt.Orientation.Vertical)))
        if about.held_out:
            painter.setPen(inks.accent)
            painter.drawText(box, LEFT, "○")
