"""The features, by how well each alone predicts the target."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from mvlr_gui.state.calculation import Background
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.explore.relations import Merit, ranking
from mvlr_gui.study.explore.survey import Survey
from mvlr_gui.study.project.defaults import in_model_order
from mvlr_gui.study.project.feature_edits import formulas_of
from mvlr_gui.widgets.grid import AnyIndex, TextGrid
from mvlr_gui.widgets.panel import Card
from mvlr_gui.widgets.text import label


class _Ticks(QStyledItemDelegate):
    def __init__(self, grid: TextGrid, is_ticked: Callable[[int], bool]) -> None:
        super().__init__(grid)
        self._is_ticked = is_ticked

    def initStyleOption(self, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        super().initStyleOption(option, index)
        option.features |= QStyleOptionViewItem.ViewItemFeature.HasCheckIndicator
        option.checkState = Qt.CheckState.Checked if self._is_ticked(index.row()) else Qt.CheckState.Unchecked
        option.text = ""


class _List(TextGrid):
    def __init__(self) -> None:
        super().__init__("ranking_list", "Features, best first", words=(0, 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex().siblingAtColumn(0))
        else:
            super().keyPressEvent(event)


class RankingCard(Card):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "ranking", "Each feature alone")
        self._source: Background[list[Merit]] = Background(self, "Ranking the features")
        self._source.changed.connect(self.invalidate)
        lab.document.changed.connect(self.invalidate)
        self._merits: list[Merit] = []
        self._is_drawing = False
        self.list, self._note = _List(), label(wrap=True, muted=True)
        self.list.setItemDelegateForColumn(0, _Ticks(self.list, self._is_ticked))
        self.list.clicked.connect(self._click)
        self.list.selectionModel().currentRowChanged.connect(self._follow_row)
        self.body.addWidget(self.list, 1)
        self.body.addWidget(self._note)

    def refresh(self) -> None:
        survey = Survey.of(self.lab.document.project)
        self._merits = merits = self._source.value_for(survey, partial(ranking, survey)) or []
        has_gaps = any(merit.gaps for merit in merits)
        headers = ["Use", "Feature", "Adj. R²", "Terms", "Gaps"][: 5 if has_gaps else 4]
        self._is_drawing = True
        self.list.show_list(headers, [self._cells(place)[: len(headers)] for place in range(len(merits))])
        plotted = survey.against_target(self.lab.view.pair)
        self.list.mark_row(next((place for place, each in enumerate(merits) if each.name in plotted), 0))
        self._is_drawing = False
        meaning = f"How well each predicts {survey.target} alone. A weak one may still help beside others."
        self._note.setText(meaning if merits else self._source.excuse)

    def _cells(self, place: int) -> list[str]:
        merit = self._merits[place]
        score = "–" if np.isnan(merit.score) else f"{merit.score:z.3f}".replace("-", "−")
        gaps = f"{merit.gaps:,}" if merit.gaps else ""
        return ["✓" if self._is_ticked(place) else "", merit.name, score, f"{merit.terms:,}", gaps]

    def _is_ticked(self, place: int) -> bool:
        return self._merits[place].name in self.lab.document.settings.features

    def _click(self, index: QModelIndex) -> None:
        if index.column() == 0:
            document, name, add = (
                self.lab.document,
                self._merits[index.row()].name,
                not self._is_ticked(index.row()),
            )
            chosen = set(document.settings.features) ^ {name}
            offered = (*document.table.by_name, *formulas_of(document.project))
            features = in_model_order(document.table, [each for each in offered if each in chosen])
            document.set(f"{'Add' if add else 'Drop'} the feature {name}", features=features)

    def _follow_row(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_drawing:
            self.lab.document.show(pair=(self._merits[index.row()].name, self.lab.document.settings.target))
