"""The icon. Every size and format comes from one SVG."""

from pathlib import Path

from mvlr_gui.files.resources import RESOURCES

ICON = RESOURCES / "icons" / "mvlr.svg"


def save_icon(path: Path) -> None:
    """As .ico, .icns or .png, by the suffix."""
    from PIL.ImageQt import fromqimage
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(1024, 1024))
    fromqimage(reader.read()).save(path)
