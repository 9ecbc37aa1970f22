"""Light, dark and projector looks, all from one set of colour tokens."""

from dataclasses import dataclass, replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from mvlr_gui.files.resources import RESOURCES
from mvlr_gui.fonts import text_font

PROJECTOR_TEXT_SCALE = 1.4


@dataclass(frozen=True)
class Look:
    dark: bool
    window: str
    card: str
    border: str
    text: str
    muted: str
    accent: str
    good: str
    warning: str
    error: str
    deep: str
    """The shade at the bottom of the cost surface."""
    runs: tuple[str, ...]
    """Told apart with any kind of colour vision. The first is the current run's."""
    projector: bool = False
    text_scale: float = 1.0

    @property
    def line_scale(self) -> float:
        return 1.7 if self.projector else 1.0

    def run_colour(self, number: int) -> str:
        """0 is the current run, and pins count from 1."""
        return self.runs[1 + (number - 1) % (len(self.runs) - 1) if number else 0]

    def level_colour(self, level: str) -> str:
        return {"good": self.good, "warning": self.warning, "error": self.error}.get(level, self.accent)


LIGHT = Look(
    dark=False,
    window="#f1f3f6",
    card="#ffffff",
    border="#d3d8e0",
    text="#1b2330",
    muted="#5b6676",
    accent="#0068b0",
    good="#00795a",
    warning="#9a6200",
    error="#c22f2f",
    deep="#8dbde6",
    runs=("#d55e00", "#0072b2", "#009e73", "#b8508f", "#c28f00", "#3a2a8c", "#2fa4d9", "#882255", "#555555"),
)
DARK = Look(
    dark=True,
    window="#14181f",
    card="#1d232c",
    border="#39424f",
    text="#e6eaf0",
    muted="#a0abba",
    accent="#62b6f0",
    good="#3ecf9f",
    warning="#f0b940",
    error="#ff7b72",
    deep="#2c618f",
    runs=("#ff9440", "#56b4e9", "#2fd0a0", "#e890c2", "#f0e442", "#a99bff", "#a5e6ff", "#ff6b8b", "#cccccc"),
)


def look_for(dark: bool, projector: bool) -> Look:
    look = DARK if dark else LIGHT
    if not projector:
        return look
    look = replace(look, projector=True, text_scale=PROJECTOR_TEXT_SCALE)
    if dark:
        return replace(look, window="#000000", card="#0b0e13", text="#ffffff", muted="#d5dbe4")
    return replace(look, text="#000000", muted="#2a3340", border="#9aa3b0")


def blend(first: str, second: str, share: float) -> str:
    """The colour `share` of the way from the first to the second."""
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def palette_for(look: Look) -> QPalette:
    palette, role = QPalette(QColor(look.card), QColor(look.window)), QPalette.ColorRole
    inks = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    colours = {
        **dict.fromkeys(inks, look.text),
        **dict.fromkeys((role.Base, role.ToolTipBase, role.HighlightedText), look.card),
        **dict.fromkeys((role.Highlight, role.Accent, role.Link), look.accent),
        role.Button: blend(look.card, look.border, 0.4 * look.dark),
        role.AlternateBase: blend(look.card, look.window, 0.6),
        role.PlaceholderText: look.muted,
        role.Mid: look.border,
    }
    for part, colour in colours.items():
        palette.setColor(part, QColor(colour))
    for part in inks:
        palette.setColor(QPalette.ColorGroup.Disabled, part, QColor(blend(look.muted, look.window, 0.4)))
    return palette


def _style_sheet(look: Look) -> str:
    # Fusion's own outline is darker than the window, and so is lost in the dark.
    box = f"border: 1px solid {blend(look.muted, look.card, 0.3)}; background: {look.card};"
    tick = (RESOURCES / "icons" / "tick.svg").as_posix()
    fields = f"""
        QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{ {box} image: url("{tick}"); }}
        QLineEdit {{ border: 1px solid {look.border}; border-radius: 2px; padding: 1px; }}
        QLineEdit:focus {{ border-color: {look.accent}; }}
    """
    return f"""
        {fields if look.dark else ""}
        QFocusFrame {{ border: 2px solid {look.accent}; }}
        QFrame[card="true"] {{
            background: {look.card}; border: 1px solid {look.border}; border-radius: 6px;
        }}
        QLabel[muted="true"] {{ color: {look.muted}; }}
        QLabel[heading="true"] {{ font-weight: 600; }}
        QLineEdit[invalid="true"] {{ border: 2px solid {look.error}; border-radius: 3px; }}
        QComboBox[heading="true"] {{ font-weight: 600; }}
        QPushButton[fix="true"] {{
            color: {look.accent}; background: {look.card}; border: 1px solid {look.accent};
            border-radius: 4px; padding: 1px 8px; margin: 1px;
        }}
        QPushButton[fix="true"]:hover, QPushButton[fix="true"]:focus {{
            color: {look.card}; background: {look.accent};
        }}
        QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked {{ {box} }}
        QRadioButton::indicator {{ {box} width: 12px; height: 12px; border-radius: 7px; }}
        QRadioButton::indicator:checked {{ background: {look.accent}; }}
        QSplitter::handle {{ background: transparent; }}
        QTabBar::tab {{
            padding: 5px 14px; margin-bottom: 4px; color: {look.muted};
            border-bottom: 3px solid transparent;
        }}
        QTabBar::tab:selected {{ color: {look.text}; border-bottom-color: {look.accent}; }}
        QTabBar::tab:hover, QTabBar::tab:focus {{ background: {blend(look.window, look.accent, 0.12)}; }}
        QTabBar[sections="true"]::tab {{
            padding: 3px 12px; margin: 0 4px 2px 0; border: none; border-radius: 5px;
        }}
        QTabBar[sections="true"]::tab:selected {{ background: {blend(look.window, look.accent, 0.2)}; }}
        QStatusBar::item {{ border: none; }}
    """


def apply_look(look: Look, window: QWidget) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if not app.property("styled"):
        app.setStyle("Fusion")
        app.setProperty("styled", True)
    app.setFont(text_font(look.text_scale))
    app.styleHints().setColorScheme(Qt.ColorScheme.Dark if look.dark else Qt.ColorScheme.Light)
    app.setPalette(palette_for(look))
    # On the application, a style sheet takes five times as long to apply.
    window.setStyleSheet(_style_sheet(look))
