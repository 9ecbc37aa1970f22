"""The app's own fonts. Text then takes the same room on every system, and θ, ᵀ and ∇ match the rest."""

from functools import cache

from PySide6.QtGui import QFont, QFontDatabase, QGuiApplication

from mvlr_gui.files.resources import RESOURCES

FONTS = RESOURCES / "fonts"
TEXT_FAMILY, CODE_FAMILY = "DejaVu Sans", "DejaVu Sans Mono"
TEXT_PIXELS = 12


@cache
def _load() -> None:
    for file in FONTS.glob("*.ttf"):
        QFontDatabase.addApplicationFont(str(file))


def text_font(scale: float) -> QFont:
    _load()
    font = QFont(TEXT_FAMILY)
    # A point is a pixel on macOS, and a third more elsewhere.
    font.setPointSizeF(scale * TEXT_PIXELS * 72 / QGuiApplication.primaryScreen().logicalDotsPerInch())
    # Full hinting, which is Windows' default, would change the letters' widths.
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font
