"""Wrapped text that holds the user's own names."""

from PySide6.QtWidgets import QLabel, QSizePolicy

from mvlr_gui.widgets.text import label


def paragraph(name: str, *, muted: bool = False) -> QLabel:
    """However long a word in it is, it never widens its layout."""
    made = label(wrap=True, muted=muted)
    made.setObjectName(name)
    policy = made.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    made.setSizePolicy(policy)
    return made
