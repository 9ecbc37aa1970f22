"""Columns against each other: the rows to plot, and what to say of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.errors import InputError
from engine.progress import Progress
from engine.types import Array, Indices
from mvlr_gui.study.data.table import Column
from mvlr_gui.study.explore.histogram import Histogram
from mvlr_gui.study.explore.relations import Correlations, best_columns, level_means, ranking
from mvlr_gui.study.explore.survey import Survey

USUAL_COLUMNS = 8
MOST_COLUMNS = 12
MATRIX_ROWS = 1_500
PAIR_ROWS = 5_000


@dataclass(frozen=True, eq=False)
class Scatter:
    columns: list[Column]
    rows: Indices
    plotted: Indices

    @property
    def sampling(self) -> str:
        is_whole = len(self.plotted) == len(self.rows)
        return "" if is_whole else f"Dots are a sample: {len(self.plotted):,} of {len(self.rows):,} rows"


@dataclass(frozen=True, eq=False)
class ScatterMatrix(Scatter):
    histograms: list[Histogram]

    @staticmethod
    def of(survey: Survey, wanted: Sequence[str], progress: Progress) -> "ScatterMatrix":
        survey.require_rows()
        names = [name for name in dict.fromkeys(wanted) if name in survey.names][:MOST_COLUMNS]
        columns = [*map(survey.column, names or best_columns(survey, survey.names, USUAL_COLUMNS, progress))]
        if len(columns) < 2:
            raise InputError("A scatterplot matrix needs two columns or more.")
        rows = survey.rows_with()
        histograms = [Histogram.of(column, survey.cells(column, rows)) for column in columns]
        return ScatterMatrix(columns, rows, survey.sample(rows, columns, MATRIX_ROWS), histograms)


@dataclass(frozen=True, eq=False)
class Pair(Scatter):
    gaps: int
    """Rows that lack either."""
    r: float | None
    """Of two numbers, over all the rows."""
    means: tuple[Indices, Array] | None
    """Of a number, in each level of a category."""

    @staticmethod
    def of(survey: Survey, wanted: Sequence[str], progress: Progress) -> "Pair":
        survey.require_rows()
        names = list(wanted) if survey.has_pair(wanted) else _usual_pair(survey, progress)
        columns = [*map(survey.column, names)]
        rows, r, means = survey.rows_with(*columns), None, None
        level, number = sorted(columns, key=lambda column: not column.levels)
        if not level.levels:
            r = float(Correlations.of(survey, names, progress).r[0, 1])
        elif not number.levels:
            means = level_means(survey.cells(level, rows), survey.cells(number, rows))
        gaps = len(survey.rows_with()) - len(rows)
        return Pair(columns, rows, survey.sample(rows, columns, PAIR_ROWS), gaps, r, means)


def _usual_pair(survey: Survey, progress: Progress) -> list[str]:
    """The target against its best predictor."""
    try:
        return [ranking(survey, progress)[0].name, survey.target]
    except (InputError, IndexError):
        return [survey.names[0], survey.names[-1]]
