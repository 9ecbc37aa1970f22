"""The effect of one column, with the rest held."""

from functools import partial

import numpy as np

from mvlr_gui.panels.model.parts.calculated_plots import CloudPlot
from mvlr_gui.state.calculation import Calculation
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.model.effects import LEVEL_WIDTH, Effect
from mvlr_gui.widgets.fields import Choice
from mvlr_gui.widgets.panel import Panel
from mvlr_gui.widgets.plot import Caption, Labels, Line, Mark, Polygons, Segments, padded
from mvlr_gui.widgets.text import column

TIP = (
    "The prediction as this column changes and the others stay at their means or commonest levels, "
    "with its 95% confidence band. Each dot is a row’s target, adjusted to those same values of the "
    "others: its residual added to that curve."
)
AXIS_NOTES = {"date": " (days since 1970)", "category": " (levels in order)"}
MOST_LEVELS_NAMED = 40


class _EffectPlot(CloudPlot[Effect]):
    def __init__(self, lab: Lab, source: Calculation[Effect]) -> None:
        super().__init__(lab, "effect", "Effect of", TIP, source)
        self.choice = Choice("effect_column", "Column", TIP).narrow(8)
        self.choice.chosen.connect(lambda name: lab.document.show(effect=name))
        self.header.insertWidget(1, self.choice, 2)

    def plot_value(self, value: Effect) -> None:
        look, data, varied = self.lab.look, value.solution.data, value.extent.column
        self.choice.offer((each.name, each.name) for each in data.encoding.inputs)
        self.choice.show_value(varied.name)
        x, y, levels = value.x, value.predicted, value.extent.levels
        title = varied.name + AXIS_NOTES.get(varied.kind, "")
        spans = padded(x, value.cloud.plotted.X), padded(y, value.cloud.plotted.y, margin=0.1)
        frame = self.plot.set_axes(*spans, (title, value.quantity), whole_x=bool(levels))
        low, high = (np.column_stack([x, y + side * value.margin]) for side in (-1, 1))
        marks: dict[str, Mark]
        if levels:
            ends = (np.column_stack([x + side * LEVEL_WIDTH, y]) for side in (-1, 1))
            feet = np.column_stack([x, np.full(len(x), frame.y[0])])[:MOST_LEVELS_NAMED]
            marks = {
                "band": Segments(low, high, look.runs[0], 2),
                "curve": Segments(next(ends), next(ends), look.runs[0], 2.5),
                "levels": Labels(feet, levels[:MOST_LEVELS_NAMED], look.text),
            }
        else:
            known = np.isfinite(value.margin)
            band = np.vstack([low[known], high[known][::-1]])
            marks = {
                "band": Polygons([band], [look.runs[0]], opacity=0.2),
                "curve": Line(np.column_stack([x, y]), look.runs[0], 2.5),
            }
        if len(data.encoding.inputs) > 1:
            warning = "Redundant features: the data cannot decide this curve"
            marks["held"] = Caption(
                warning if value.is_arbitrary else "Dots and curve: as if the rest were typical",
                look.muted,
                "top",
            )
        self.show_clouds(value.cloud, marks)


class EffectPanel(Panel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "effect_panel")
        effect = Calculation(
            self,
            "Tracing the effect",
            lambda results: ((results.exact, lab.view.effect), partial(Effect.of, results, lab.view.effect)),
        )
        self.setLayout(column(_EffectPlot(lab, effect)))
