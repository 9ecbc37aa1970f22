"""A button that opens the choice of which plane of the cost surface to show."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QMenu, QToolButton, QWidgetAction

from mvlr_gui.state.lab import Lab
from mvlr_gui.study.descent.cost_slice import plotted_axes
from mvlr_gui.widgets.fields import Choice, switch
from mvlr_gui.widgets.text import described, holding, keyboard_focus_only

SLICES = {
    "optimum": "Through the optimum",
    "current": "Through the current point",
    "principal": "Steepest and flattest directions",
}


class PlaneChooser(QToolButton):
    def __init__(self, lab: Lab) -> None:
        super().__init__(autoRaise=True, popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setText("Axes ")
        keyboard_focus_only(
            described(
                self, "plane_chooser", "Axes", "Choose the two parameters and the slice, or stretch the axes."
            )
        )
        self.lab = lab
        self.axes = [
            Choice("x_axis", "Across", "The parameter on the horizontal axis.").narrow(24),
            Choice("y_axis", "Up", "The parameter on the vertical axis.").narrow(24),
        ]
        tip = "With more than two parameters a plot shows one slice of J. The rest are held fixed."
        self.slice = Choice("slice", "Slice", tip, SLICES.items())
        form = QFormLayout()
        for choice in (*self.axes, self.slice):
            form.addRow(choice.accessibleName(), choice)
        tip = "Fit each axis to the path. With equal axes a valley looks as thin as it is."
        self.stretch = switch("Stretch to fit the path", "stretch", tip)
        self.stretch.clicked.connect(lambda on: lab.document.show(equal_axes=not on))
        form.addRow(self.stretch)
        for which, choice in enumerate(self.axes):
            choice.chosen.connect(partial(self._choose_axis, which))
        self.slice.chosen.connect(lambda plane: lab.document.show(plane=plane))
        menu = QMenu(self)
        action = QWidgetAction(menu)
        action.setDefaultWidget(holding(form))
        menu.addAction(action)
        menu.aboutToShow.connect(self._fill)
        self.setMenu(menu)

    def follow_lab(self) -> None:
        self.setEnabled(bool(self.lab.results and self.lab.results.problem.size > 1))
        if self.menu().isVisible():
            self._fill()

    def _fill(self) -> None:
        if not (results := self.lab.results):
            return
        options = [(place, results.label(place, self.lab.notation)) for place in range(results.problem.size)]
        for choice, place in zip(self.axes, plotted_axes(results, self.lab.view), strict=True):
            choice.offer(options)
            choice.show_value(place)
            choice.setEnabled(self.lab.view.plane != "principal")
        self.slice.show_value(self.lab.view.plane)
        self.stretch.setChecked(not self.lab.view.equal_axes)

    def _choose_axis(self, which: int, place: int) -> None:
        if results := self.lab.results:
            axes = list(plotted_axes(results, self.lab.view))
            if axes[1 - which] == place:
                axes.reverse()
            axes[which] = place
            self.lab.document.show(axes=tuple(axes))
