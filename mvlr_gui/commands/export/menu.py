"""The Export menu, and each plot's right-click menu. What they need is imported on first use."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMenu, QTableView, QWidget

from engine.progress import Progress
from mvlr_gui.commands.export.figure_options import FigureOptions
from mvlr_gui.commands.export.reporting import MESSAGE_MS, Reporting
from mvlr_gui.dialogs.files import ask_save_path
from mvlr_gui.widgets.plot import Plot
from mvlr_gui.window import MainWindow

if TYPE_CHECKING:
    from mvlr_gui.commands.export.pictures import Picture

PICTURE_KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF drawing"}
STARTER_KINDS = {".py": "Python script", ".ipynb": "Jupyter notebook", ".m": "Octave or MATLAB file"}
STARTERS = {
    "starter": ("&Starter for students…", "This run as an exercise: functions to write, checks and a log"),
    "solutions": ("Starter &with solutions…", "The same, with the functions filled in"),
}
TABLES = {
    "steps": ("S&teps as CSV…", "J, α and the parameters at each step"),
    "coefficients": (
        "C&oefficients as CSV…",
        "The exact weights with their statistics, and those of descent",
    ),
    "predictions": ("Table with p&redictions as CSV…", "Every row, with the exact solution’s prediction"),
}


def install(window: MainWindow) -> None:
    lab, menu = window.lab, window.menus.file.submenu("E&xport", group=4)
    add = partial(window.commands.add, menu=menu)
    exports = Exports(window, options := FigureOptions(window))

    def ready() -> bool:
        return lab.is_current and not lab.opening.is_busy

    def can_draw() -> bool:
        return ready() or not window.page.needs

    def can_record() -> bool:
        plays = lab.playhead.length > 0 and window.plays
        return ready() and plays and not exports.recording.is_busy

    tip = "The enlarged panel, or else all the plots on show. Right-click a plot for that one alone"
    add(
        "export_image",
        "&Picture (PNG, SVG or PDF)…",
        exports.save_picture,
        keys=["Ctrl+E"],
        tip=tip,
        enabled=can_draw,
    )
    add(
        "copy_image",
        "&Copy the picture",
        exports.copy_picture,
        keys=["Ctrl+Shift+E"],
        tip=tip,
        enabled=can_draw,
    )
    options.add_to(menu)
    tip = "The run as it plays on the plots on show, at a size for slides"
    add("export_animation", "&Animation (GIF)…", exports.save_animation, tip=tip, enabled=can_record)
    add = partial(add, enabled=ready)
    for name, (text, tip) in TABLES.items():
        add(f"export_{name}", text, partial(exports.save_table, name), group=1, tip=tip)
    for name, text in (("text", "Copy the &equation as text"), ("latex", "Copy the equation as LaTe&X")):
        run = partial(exports.copy_equation, latex=name == "latex")
        add(f"copy_equation_{name}", text, run, group=2, tip="The exact solution, in full")
    tip = "A short script that repeats this run, with its data beside it"
    add("export_script", "&NumPy script…", exports.save_script, group=3, tip=tip)
    for name, (text, tip) in STARTERS.items():
        add(f"export_{name}", text, partial(exports.save_starter, name), group=3, tip=tip)
    reporting = Reporting(window, options, exports.save_report)
    reporting.add_to(menu)
    # A right click that a plot ignores reaches the stack, whichever tab the plot is in.
    window.stack.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    window.stack.customContextMenuRequested.connect(partial(exports.offer_menu, reporting.add))


class Exports(QObject):
    def __init__(self, window: MainWindow, options: FigureOptions) -> None:
        super().__init__(window)
        self._window, self._lab, self._options = window, window.lab, options
        self.recording = window.lab.jobs.lane(writes=True)
        window.closing.connect(window.statusBar().clearMessage)

    def save_picture(self, plot: Plot | None = None) -> None:
        from mvlr_gui.commands.export.pictures import png_bytes
        from mvlr_gui.files.writing import replacing

        what = plot.objectName().removesuffix("_plot").replace("_", " ") if plot else "plots"
        if not (path := self._ask("the picture", what, PICTURE_KINDS)):
            return
        picture = self._picture(plot)
        draw: dict[str, Callable[[], QImage | bytes]] = {
            ".png": picture.image,
            ".svg": picture.svg,
            ".pdf": picture.pdf,
        }
        drawn = draw[path.suffix.lower()]()

        def write(progress: Progress) -> None:
            with replacing(path) as stream:
                stream.write(drawn if isinstance(drawn, bytes) else png_bytes(drawn))

        self._write(path, write)

    def copy_picture(self, plot: Plot | None = None) -> None:
        QGuiApplication.clipboard().setImage(self._picture(plot).image())
        self._say("Copied the picture.")

    def offer_menu(self, add_to_report: Callable[[QWidget], None], place: QPoint) -> None:
        stack = self._window.stack
        under = stack.childAt(place)
        while under and not isinstance(under, Plot | QTableView):
            under = under.parentWidget()
        if not under:
            return
        menu = QMenu(self._window)
        menu.setObjectName("plot_menu")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if isinstance(under, Plot):
            menu.addAction("&Copy this plot", partial(self.copy_picture, under))
            menu.addAction("&Save this plot as a picture…", partial(self.save_picture, under))
        menu.addAction("&Add to report", partial(add_to_report, under))
        menu.popup(stack.mapToGlobal(place))

    def save_animation(self) -> None:
        if not self._plots(self._area):
            self._lab.notify("There is no plot on show to make an animation of.", "warning")
        elif path := self._ask("the animation", "descent", {".gif": "Animated GIF"}):
            self.record(path)

    def record(self, path: Path) -> None:
        from mvlr_gui.commands.export.recorder import Recorder

        recorder = Recorder(self._lab, self._picture(as_on_screen=True), self.recording)
        recorder.start(path, partial(self._saved, path))

    def save_table(self, name: str) -> None:
        from mvlr_gui.files.exports import tables

        results, notation = self._lab.results, self._lab.notation
        if results and (path := self._ask(f"the {name}", name, {".csv": "CSV table"})):
            writers = {
                "steps": partial(tables.write_steps, path, results, notation),
                "coefficients": partial(tables.write_coefficients, path, results, notation),
                "predictions": partial(tables.write_predictions, path, results),
            }
            self._write(path, writers[name])

    def copy_equation(self, latex: bool) -> None:
        from mvlr_gui.files.exports.equation import equation_latex, equation_text

        if results := self._lab.results:
            QGuiApplication.clipboard().setText((equation_latex if latex else equation_text)(results))
            self._say("Copied the exact solution’s equation.")

    def save_script(self) -> None:
        from mvlr_gui.files.exports.script import write_script

        results = self._lab.results
        if results and (path := self._ask("the script", "descent", {".py": "Python script"})):
            self._write(path, partial(write_script, path, results, self._lab.notation))

    def save_starter(self, name: str) -> None:
        from mvlr_gui.files.exports.starter import starter_path, write_starter

        results = self._lab.results
        if results and (path := self._ask(f"the {name}", name, STARTER_KINDS)):
            path, solved = starter_path(path), name == "solutions"
            self._write(path, partial(write_starter, path, results, self._lab.notation, solved))

    def save_report(self) -> None:
        from mvlr_gui.commands.export.report import ReportFile

        path = self._ask("the lab report", "report", {".html": "Web page", ".pdf": "PDF document"})
        if path:
            self._write(path, partial(ReportFile(self._lab).write, path))

    @property
    def _area(self) -> QWidget:
        return self._window.enlarger.card or self._window.stack

    @staticmethod
    def _plots(area: QWidget) -> list[Plot]:
        return [plot for plot in area.findChildren(Plot) if plot.isVisible()]

    def _picture(self, plot: Plot | None = None, *, as_on_screen: bool = False) -> "Picture":
        from mvlr_gui.commands.export.pictures import Picture

        plots = [plot] if plot else self._plots(self._area)
        size = None if as_on_screen else self._options.size
        return Picture(self._area, plots, self._lab.look, self._options.caption, size)

    def _ask(self, thing: str, what: str, kinds: dict[str, str]) -> Path | None:
        return ask_save_path(self._window, self._lab, f"Export {thing}", what, kinds)

    def _write(self, path: Path, work: Callable[[Progress], Path | None]) -> None:
        """On a lane of its own: one export must not cancel another. `work` may name a second file."""
        lane = self._lab.jobs.lane(writes=True)
        lane.submit(f"Writing {path.name}", work, partial(self._saved, path))

    def _saved(self, path: Path, beside: Path | None = None) -> None:
        self._say(f"Saved “{path.name}”" + (f", with its data in “{beside.name}”." if beside else "."))

    def _say(self, text: str) -> None:
        self._window.statusBar().showMessage(text, MESSAGE_MS)
