"""The Help menu: the sheet of keys, and the About box."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox

from mvlr_gui import __version__
from mvlr_gui.widgets.grid import TextGrid
from mvlr_gui.widgets.text import column, label
from mvlr_gui.window import MainWindow

ABOUT = f"""<h3>MVLR Lab {__version__}</h3>
<p>Watch multivariate linear regression work: gradient descent beside the normal equation.</p>
<p>The built-in examples are synthetic. Your data never leaves this computer.</p>
<p>Built on Qt and PySide6 (LGPL 3), pyqtgraph, NumPy, Polars, fastexcel, xlrd, pyreadstat, chardetng,
ziamath and Pillow.</p>"""
MOUSE = (
    "In any plot, scroll or pinch to zoom, drag to pan, and point at a step or row to read it. Click on the "
    "contours, or drag the ring, to choose the start. Drag a row in the one-feature plot, or a 3D plot to "
    "turn it. Rest on any control to see what it does."
)


def install(window: MainWindow) -> None:
    add = partial(window.commands.add, menu=window.menus.help)
    add("keys", "&Keys", partial(_show_keys, window), keys=["F1"])
    add("about", "&About MVLR Lab", partial(QMessageBox.about, window, "About MVLR Lab", ABOUT))


def _show_keys(window: MainWindow) -> None:
    """Read from the actions themselves, so that the sheet cannot fall behind."""
    native = QKeySequence.SequenceFormat.NativeText
    rows = [
        [
            action.iconText().partition(":")[0],
            "  or  ".join(key.toString(native) for key in action.shortcuts()),
        ]
        for action in window.commands.by_name.values()
        if action.shortcuts()
    ]
    dialog, grid = QDialog(window), TextGrid("keys_table", "Keys", words=(0, 1))
    dialog.setWindowTitle("Keys")
    grid.show_list(["Action", "Key"], rows)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(grid, label(MOUSE, wrap=True), buttons, grow=grid, margin=10))
    dialog.resize(36 * dialog.fontMetrics().height(), round(0.85 * window.height()))
    dialog.exec()
    dialog.deleteLater()
