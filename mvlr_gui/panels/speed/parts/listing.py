"""Pieces of code beside their names, in type that grows with the panel."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QSizePolicy

from mvlr_gui.fonts import CODE_FAMILY
from mvlr_gui.widgets.typesetter import type_size

PANEL_EMS = 32, 32
"""The width and height of a panel that has room for the listing and a plot."""


class CodeListing(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText)
        self.setObjectName("listing")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_code(self, pieces: Sequence[tuple[str, str, str]], panel: QSize) -> None:
        """Each piece is a name, its colour and the code."""
        size = min(panel.width() // PANEL_EMS[0], max(panel.height() // PANEL_EMS[1], type_size(self)))
        rows = "".join(
            f'<tr><td style="color:{colour}; font-weight:600; white-space:pre">{escape(name)}  </td>'
            f"<td style=\"font-family:'{CODE_FAMILY}'; white-space:pre\">{escape(code)}</td></tr>"
            for name, colour, code in pieces
        )
        self.setText(f'<table cellpadding="2" style="font-size:{max(size, 1)}px">{rows}</table>')
