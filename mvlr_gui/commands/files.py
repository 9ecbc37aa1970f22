"""The File menu: opening data and examples."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog

from mvlr_gui.files.opening import open_file
from mvlr_gui.files.reading import ReadOptions
from mvlr_gui.study.examples import EXAMPLES, example_project
from mvlr_gui.window import MainWindow


def install(window: MainWindow) -> None:
    lab, add = window.lab, window.commands.add

    def open_path(path: Path) -> None:
        lab.opening.submit(f"Reading {path.name}", partial(open_file, path, ReadOptions()), lab.document.load)

    def choose_file() -> None:
        if name := QFileDialog.getOpenFileName(window, "Open data")[0]:
            open_path(Path(name))

    def open_example(name: str) -> None:
        lab.document.load(example_project(name))

    window.open_asked.connect(open_path)
    add("open", "&Open…", choose_file, menu="File", keys=[QKeySequence.StandardKey.Open])
    window.commands.submenu("File", "&Examples (synthetic)", group=0)
    for name, example in EXAMPLES.items():
        add(f"example_{name}", example.title, partial(open_example, name), menu="Examples (synthetic)")
    add("quit", "&Quit", window.close, menu="File", group=9, keys=["Ctrl+Q"])
