"""A matrix with labelled rows and columns, which asks only for the cells on show."""

from itertools import product

from PySide6.QtCore import QAbstractTableModel, QObject, QSize, Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from mvlr_gui.study.solvers.matrices import Labelling, Matrix
from mvlr_gui.study.text.numbers import format_number
from mvlr_gui.theme import Look, blend
from mvlr_gui.widgets.grid import ROOT, AnyIndex
from mvlr_gui.widgets.text import LineLabel, column, described, keyboard_focus_only, plain_tip

DIGITS = 5
MEASURED = 6
LONGEST_LABEL = 15  # In digit widths. The tooltip has the rest.

_Role = Qt.ItemDataRole
_DISPLAY, _TIP = _Role.DisplayRole.value, _Role.ToolTipRole.value
_ALIGNMENT, _BACKGROUND = _Role.TextAlignmentRole.value, _Role.BackgroundRole.value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value


class _Entries(QAbstractTableModel):
    lengthened = Signal()
    """`longest` has grown."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.matrix, self.tint = Matrix(), QColor()
        self.texts: dict[tuple[int, int], str] = {}
        self.longest = ""

    def text(self, row: int, column: int) -> str:
        if (row, column) not in self.texts:
            self.texts[row, column] = text = format_number(self.matrix.cell(row, column), DIGITS)
            if len(text) > len(self.longest):
                self.longest = text
                self.lengthened.emit()
        return self.texts[row, column]

    def rowCount(self, parent: AnyIndex = ROOT) -> int:
        return self.matrix.rows.count

    def columnCount(self, parent: AnyIndex = ROOT) -> int:
        return self.matrix.columns.count

    def data(self, index: AnyIndex, role: int = _DISPLAY) -> object:
        if role == _DISPLAY:
            return self.text(index.row(), index.column())
        if role == _BACKGROUND:
            rows, columns = self.matrix.rows, self.matrix.columns
            return self.tint if rows.is_flagged(index.row()) or columns.is_flagged(index.column()) else None
        if role == _TIP:
            return format_number(self.matrix.cell(index.row(), index.column()), 12)
        return _RIGHT if role == _ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if role not in (_DISPLAY, _TIP):
            return None
        labels = self.matrix.columns if orientation == Qt.Orientation.Horizontal else self.matrix.rows
        text = labels.text(section) if section < labels.count else ""
        return text if role == _DISPLAY else plain_tip(text)


class _Header(QHeaderView):
    """Of a set size: Qt would measure hundreds of labels at each layout."""

    def __init__(self, orientation: Qt.Orientation) -> None:
        super().__init__(orientation)
        self.thickness = 0
        self.setMinimumSectionSize(10)
        self.setTextElideMode(Qt.TextElideMode.ElideRight)

    def sizeHint(self) -> QSize:
        return QSize(self.thickness, self.thickness)


class _Table(QTableView):
    def __init__(self) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.top, self.side = _Header(Qt.Orientation.Horizontal), _Header(Qt.Orientation.Vertical)
        self.setHorizontalHeader(self.top)
        self.setVerticalHeader(self.side)
        self.top.setDefaultAlignment(Qt.AlignmentFlag(_RIGHT))
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.cell_width = 10

    def spread(self) -> None:
        share = self.viewport().width() // max(self.top.count(), 1)
        if (width := max(self.cell_width, share)) != self.top.defaultSectionSize():
            self.top.setDefaultSectionSize(width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.spread()

    def minimumSizeHint(self) -> QSize:
        return QSize(40, 40)


class MatrixView(QWidget):
    def __init__(self, name: str, tip: str, *, labels_rows: bool = True, is_vector: bool = False) -> None:
        """A vector takes the width that it needs, and leaves the rest to the matrices."""
        super().__init__()
        self.title, self.table = LineLabel(heading=True), _Table()
        keyboard_focus_only(described(self.table, name, tip, tip))
        self.entries, self._is_vector, self._labels_rows = _Entries(self), is_vector, labels_rows
        self.table.setModel(self.entries)
        self.table.side.setVisible(labels_rows)
        # A number that is cut short would mislead, so the columns widen as longer ones scroll into view.
        self.entries.lengthened.connect(self._fit, Qt.ConnectionType.QueuedConnection)
        if is_vector:
            self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        layout = column(self.title, self.table)
        layout.setSpacing(2)
        self.setLayout(layout)

    def scroll_with(self, other: "MatrixView") -> None:
        """Keep the rows of the two level."""
        for first, second in ((self.table, other.table), (other.table, self.table)):
            first.verticalScrollBar().valueChanged.connect(second.verticalScrollBar().setValue)
        other.table.horizontalScrollBar().rangeChanged.connect(self._match_height)

    def _match_height(self, low: int, high: int) -> None:
        policies = Qt.ScrollBarPolicy
        self.table.setHorizontalScrollBarPolicy(
            policies.ScrollBarAlwaysOn if high else policies.ScrollBarAlwaysOff
        )

    def show_matrix(self, matrix: Matrix, look: Look) -> None:
        entries, rows, columns = self.entries, matrix.rows, matrix.columns
        reshaped = (rows.count, columns.count) != (entries.rowCount(), entries.columnCount())
        if reshaped:
            entries.beginResetModel()
        entries.matrix, entries.texts, entries.longest = matrix, {}, ""
        entries.tint = QColor(blend(look.card, look.warning, 0.16))
        if reshaped:
            entries.endResetModel()
        shape = f"  ({rows.count:,} × {columns.count:,})" if rows.count and not self._is_vector else ""
        self.title.setText(matrix.title + shape)
        for row, place in product(_ends(rows), _ends(columns)):
            entries.text(row, place)
        self._fit()

    def _fit(self) -> None:
        metrics, table = self.fontMetrics(), self.table
        rows, columns = self.entries.matrix.rows, self.entries.matrix.columns
        table.cell_width = (
            max(self._label_width(columns), metrics.horizontalAdvance(self.entries.longest)) + 16
        )
        table.top.thickness, table.side.thickness = metrics.height() + 8, self._label_width(rows) + 14
        if table.side.defaultSectionSize() != metrics.height() + 6:
            table.side.setDefaultSectionSize(metrics.height() + 6)
        if self._is_vector:
            self.setFixedWidth(table.cell_width + table.side.thickness * self._labels_rows + 4)
        table.updateGeometries()
        table.spread()
        for part in (table, table.top, table.side):
            part.viewport().update()

    def _label_width(self, labels: Labelling) -> int:
        width_of = self.fontMetrics().horizontalAdvance
        widest = max((width_of(labels.text(place)) for place in _ends(labels)), default=0)
        return min(widest, (8 if self._is_vector else LONGEST_LABEL) * width_of("0"))


def _ends(labels: Labelling) -> list[int]:
    """The first few places and the last, which stand for the rest when widths are measured."""
    return [*range(min(labels.count, MEASURED)), *range(labels.count)[MEASURED:][-1:]]
