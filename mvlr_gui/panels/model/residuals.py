"""The Residuals page: three ways to see what the model misses, and which rows sway it."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from mvlr_gui.panels.model.parts.calculated_plots import CloudPlot, row_labels
from mvlr_gui.state.calculation import Calculation
from mvlr_gui.state.lab import Lab, Notice
from mvlr_gui.study.model.residuals import Residuals
from mvlr_gui.theme import blend
from mvlr_gui.widgets.messages import NoticeList, notice_for
from mvlr_gui.widgets.panel import Panel
from mvlr_gui.widgets.plot import Line, Mark, Rule, padded
from mvlr_gui.widgets.scenes.row_colours import ColourMenu
from mvlr_gui.widgets.text import column, splitter


class _AgainstFitted(CloudPlot[Residuals]):
    def __init__(self, lab: Lab, source: Calculation[Residuals]) -> None:
        tip = (
            "y − h(x) for each row, with a smooth line through them. A curve calls for another term; "
            "a funnel means that the noise is uneven."
        )
        super().__init__(lab, "residuals", "Residuals against fitted", tip, source)
        self.add_tools(ColourMenu(self, lab, worded=False))

    def plot_value(self, value: Residuals) -> None:
        look, fitted, held = self.lab.look, value.against_fitted.plotted, value.held_out.plotted
        titles = f"fitted {value.solution.data.target.name}", "residual"
        self.plot.set_axes(padded(fitted.X, held.X), padded(fitted.y, held.y, 0, margin=0.1), titles)
        marks: dict[str, Mark] = {
            "zero": Rule(0, look.muted),
            "trend": Line(value.trend, self.colours.line),
        }
        self.show_clouds(value.against_fitted, marks, value.held_out if len(held) else None)


class _Quantiles(CloudPlot[Residuals]):
    def __init__(self, lab: Lab, source: Calculation[Residuals]) -> None:
        tip = "The sorted residuals against a normal distribution’s. Normal noise follows the line."
        super().__init__(lab, "quantiles", "Q–Q: is the noise normal?", tip, source)

    def plot_value(self, value: Residuals) -> None:
        if not len(rows := value.quantiles.plotted):
            self.plot_nothing(value.obstacle)
            return
        x = padded(rows.X)
        self.plot.set_axes(x, padded(rows.y, x), ("normal quantile", value.scaled_as))
        normal = Line(np.column_stack([x, x]), self.lab.look.muted, 1.3, dashed=True)
        self.show_clouds(value.quantiles, {"normal": normal})


class _Influence(CloudPlot[Residuals]):
    def __init__(self, lab: Lab, source: Calculation[Residuals]) -> None:
        tip = (
            "Leverage, xᵀ(XᵀX)⁻¹x, is how unusual a row’s features are; the line is at twice its mean. "
            "Cook’s distance is how far the fit would move without the row."
        )
        super().__init__(lab, "influence", "Rows that sway the fit", tip, source)

    def plot_value(self, value: Residuals) -> None:
        if not len(rows := value.influence.plotted):
            self.plot_nothing(value.obstacle)
            return
        look = self.lab.look
        self.plot.set_axes(padded(rows.X, 0), padded(rows.y, 0, margin=0.12), ("leverage", "Cook’s distance"))
        marks: dict[str, Mark] = {
            # Pale, since the rows' names may lie across it.
            "high": Rule(value.high_leverage, blend(look.card, look.muted, 0.3), vertical=True),
            "farthest": row_labels(value.influence.farthest(), look.muted),
        }
        self.show_clouds(value.influence, marks, key=[("", value.unmeasured)])


class _Verdicts(Panel):
    def __init__(self, lab: Lab, source: Calculation[Residuals]) -> None:
        super().__init__(lab, "verdicts")
        self.setProperty("card", True)
        self.source, self.notices = source, NoticeList(lab)
        self.setLayout(column(self.notices, margin=4))
        source.changed.connect(self.invalidate)

    def refresh(self) -> None:
        found = self.source.get()
        notices = [notice_for(self.lab, verdict) for verdict in found.verdicts] if found else []
        # Those that find nothing share a line, which leaves the plots their room.
        clear = " ".join(notice.text for notice in notices if notice.level == "good")
        notices = [notice for notice in notices if notice.level != "good"]
        self.notices.show_notices([*notices, Notice(clear, "good")] if clear else notices)


class ResidualsPage(Panel):
    reported_as = "Residuals"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "residuals_page")
        residuals = Calculation(
            self, "Examining the rows", lambda results: (results.exact, partial(Residuals.of, results))
        )
        cards = (card(lab, residuals) for card in (_AgainstFitted, _Quantiles, _Influence))
        parts = splitter(Qt.Orientation.Horizontal, *cards)
        parts.setSizes([3700, 3100, 3200])
        self.setLayout(column(parts, _Verdicts(lab, residuals), grow=parts))
