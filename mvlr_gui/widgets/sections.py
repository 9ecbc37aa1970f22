"""A row of headings over pages that are built when first shown."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from mvlr_gui.state.lab import Lab
from mvlr_gui.widgets.panel import Panel
from mvlr_gui.widgets.text import column, described, keyboard_focus_only


class Stage(QStackedWidget):
    """Holds only the widget on show, so that a hidden one cannot keep the window wide."""

    def put(self, widget: QWidget) -> None:
        if (old := self.currentWidget()) is not widget:
            if old:
                self.removeWidget(old)
            self.addWidget(widget)


class Sections(Panel):
    def __init__(
        self, lab: Lab, name: str, field: str, pages: Mapping[str, tuple[str, Callable[[], QWidget]]]
    ) -> None:
        """`field` is the field of the view that names the page on show."""
        super().__init__(lab, name)
        self._field, self._makers = field, pages
        self.pages: dict[str, QWidget] = {}
        self.bar = keyboard_focus_only(
            described(QTabBar(expanding=False, drawBase=False), f"{name}_pages", "Pages", "")
        )
        self.bar.setProperty("sections", True)
        for title, _ in pages.values():
            self.bar.addTab(title)
        self.bar.currentChanged.connect(self._choose)
        self.stage = Stage()
        layout = column(self.bar, self.stage, grow=self.stage)
        layout.setSpacing(2)
        self.setLayout(layout)

    def refresh(self) -> None:
        names, wanted = list(self._makers), getattr(self.lab.view, self._field)
        name = wanted if wanted in names else names[0]
        if name not in self.pages:
            self.pages[name] = self._makers[name][1]()
        self.stage.put(self.pages[name])
        self.bar.setCurrentIndex(names.index(name))

    def _choose(self, index: int) -> None:
        self.lab.document.show(**{self._field: list(self._makers)[index]})
