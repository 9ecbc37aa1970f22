"""An equation between small matrices, in brackets, in type as large as the room allows."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from mvlr_gui.state.lab import Lab
from mvlr_gui.study.solvers.matrices import Labelling, Matrix
from mvlr_gui.study.solvers.stages import MatrixEquation
from mvlr_gui.theme import blend
from mvlr_gui.widgets.guard import guarded
from mvlr_gui.widgets.typesetter import Typesetter, paint_formula, type_size

MOST_COLUMNS = 12
SMALLEST_TYPE, LARGEST_TYPE = 0.9, 4.0  # Against the window's own.

# The board is laid out in type of this many pixels, and then scaled as a whole.
EM = 40
LINE, GAP, BRACKET, SIGN = 1.45 * EM, 0.8 * EM, 0.25 * EM, 1.5 * EM
TITLE_TYPE, TITLE_LINE = 1.35 * EM, 1.7 * EM
LABEL_TYPE, LABEL_LINE, LONGEST_LABEL = 0.75 * EM, 1.1 * EM, 7 * EM
WIDEST_LINE = 2.8 * EM
TITLE_AXIS = -LABEL_LINE - 0.4 * TITLE_LINE
AXIS = 0.26  # Ems from a formula's baseline up to the middle of its signs.

_CENTRED = Qt.AlignmentFlag.AlignCenter.value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value


@dataclass(frozen=True)
class WrittenMatrix:
    """A matrix as it is written."""

    matrix: Matrix
    headings: list[str]
    cells: list[list[str]]
    widths: list[float]

    @property
    def width(self) -> float:
        return sum(self.widths) + GAP / 2


class MatrixBoard(QWidget):
    def __init__(self, lab: Lab, typesetter: Typesetter) -> None:
        super().__init__()
        self.setObjectName("matrix_board")
        self.setAccessibleName("The matrices")
        self.lab, self._typesetter = lab, typesetter
        self.parts: list[WrittenMatrix | str] = []
        self.row_labels: list[str] = []
        self.scale = 1.0
        self._rows: list[int | None] = []
        self._margin = self._width = self._height = self._line = 0.0

    def lay_out(self, equation: MatrixEquation, width: float, height: float) -> bool:
        """Whether it can be read in this room."""
        matrices, own = equation.matrices, type_size(self) / EM
        if any(matrix.columns.count > MOST_COLUMNS for matrix in matrices):
            return False
        rows = matrices[0].rows
        self._rows = list(range(rows.count)) if rows.count <= MOST_COLUMNS else []
        if not self._rows:  # Only data has so many rows, and a blackboard writes just their ends.
            room = int((height / (1.3 * own) - TITLE_LINE - LABEL_LINE) / LINE)
            self._rows = [*range(min(max(room - 2, 2), 5)), None, rows.count - 1]
        self.row_labels = [self._label(rows, row) for row in self._rows]
        self.parts = [self._block(part) if isinstance(part, Matrix) else part for part in equation.parts]
        self._margin = max(map(self._metrics(LABEL_TYPE).horizontalAdvance, self.row_labels)) + GAP / 2
        self._width = self._margin + sum(map(_advance, self.parts))
        heads = TITLE_LINE + LABEL_LINE + BRACKET
        self.scale = min(width / self._width, height / (heads + LINE * len(self._rows)), LARGEST_TYPE * own)
        # Where the width sets the size of the type, the rows spread out over the height.
        self._line = min((height / (self.scale or 1) - heads) / len(self._rows), WIDEST_LINE)
        self._height = heads + self._line * len(self._rows)
        self.update()
        return self.scale >= SMALLEST_TYPE * own

    def _font(self, size: float) -> QFont:
        font = self.font()
        font.setPixelSize(round(size))
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font

    def _metrics(self, size: float) -> QFontMetricsF:
        return QFontMetricsF(self._font(size))

    def _label(self, labels: Labelling, place: int | None) -> str:
        text = "" if place is None else labels.text(place)
        return self._metrics(LABEL_TYPE).elidedText(text, Qt.TextElideMode.ElideRight, LONGEST_LABEL)

    def _block(self, matrix: Matrix) -> WrittenMatrix:
        columns = range(matrix.columns.count)
        headings = [self._label(matrix.columns, column) for column in columns]
        cells = [["⋮" if row is None else matrix.text(row, j) for j in columns] for row in self._rows]
        number, label = (self._metrics(size).horizontalAdvance for size in (EM, LABEL_TYPE))
        widths = [max(label(headings[j]), *(number(row[j]) for row in cells)) + GAP for j in columns]
        if title := self._typesetter.get(matrix.latex):
            widths[0] += max(title.width * TITLE_TYPE - sum(widths), 0)
        return WrittenMatrix(matrix, headings, cells, widths)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(QRectF(self.rect()).center())
            painter.scale(self.scale, self.scale)
            painter.translate(-self._width / 2, TITLE_LINE + LABEL_LINE - self._height / 2)
            painter.setFont(self._font(LABEL_TYPE))
            painter.setPen(QColor(self.lab.look.muted))
            for line, text in enumerate(self.row_labels):
                painter.drawText(
                    QRectF(0, line * self._line, self._margin - GAP / 2, self._line), _RIGHT, text
                )
            painter.translate(self._margin, 0)
            for part in self.parts:
                if isinstance(part, WrittenMatrix):
                    self._paint_block(painter, part)
                elif part:
                    for y in (TITLE_AXIS, self._line * len(self._rows) / 2):
                        self._paint_formula(painter, part, QPointF((SIGN - GAP / 2) / 2, y))
                painter.translate(_advance(part), 0)

    def _paint_formula(self, painter: QPainter, latex: str, middle: QPointF) -> None:
        if formula := self._typesetter.get(latex):
            box = QRectF(0, 0, formula.width * TITLE_TYPE, formula.height * TITLE_TYPE)
            box.moveTo(middle.x() - box.width() / 2, middle.y() - (formula.ascent - AXIS) * TITLE_TYPE)
            paint_formula(painter, formula, box, self.lab.look.text)

    def _paint_block(self, painter: QPainter, block: WrittenMatrix) -> None:
        look, matrix, bottom, left = self.lab.look, block.matrix, self._line * len(self._rows), GAP / 4
        self._paint_formula(painter, matrix.latex, QPointF(block.width / 2, TITLE_AXIS))
        for column, width in enumerate(block.widths):
            painter.setFont(self._font(LABEL_TYPE))
            painter.setPen(QColor(look.muted))
            painter.drawText(QRectF(left, -LABEL_LINE, width, LABEL_LINE), _CENTRED, block.headings[column])
            painter.setFont(self._font(EM))
            painter.setPen(QColor(look.text))
            for line, row in enumerate(self._rows):
                box = QRectF(left, line * self._line, width, self._line)
                if matrix.columns.is_flagged(column) or (row is not None and matrix.rows.is_flagged(row)):
                    painter.fillRect(box, QColor(blend(look.card, look.warning, 0.16)))
                painter.drawText(box, _CENTRED, block.cells[line][column])
            left += width
        painter.setPen(QPen(QColor(look.text), EM / 16))
        for edge, tip in ((0, BRACKET), (block.width, block.width - BRACKET)):
            painter.drawPolyline(
                [QPointF(tip, 0), QPointF(edge, 0), QPointF(edge, bottom), QPointF(tip, bottom)]
            )


def _advance(part: WrittenMatrix | str) -> float:
    return part.width + GAP / 2 if isinstance(part, WrittenMatrix) else SIGN
