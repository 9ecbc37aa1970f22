from pathlib import Path

from PySide6.QtGui import QFontInfo, QRawFont, QTextLayout
from PySide6.QtWidgets import QWidget

from mvlr_gui.fonts import FONTS, TEXT_FAMILY, text_font

CHECKOUT = Path(__file__).parents[1]
SIGNS = "θᵀ⁽ⁱ⁾₁∇ŷ"


def test_the_font_has_every_sign_that_the_app_writes(qapp):
    sources = [*(CHECKOUT / "resources/lessons").iterdir(), *(CHECKOUT / "mvlr_gui").rglob("*.py")]
    # These two hold signs that are looked for in users' text, and never shown.
    shown = [path for path in sources if "reading" not in path.parts and path.name != "spreadsheets.py"]
    signs = {sign for path in shown for sign in path.read_text(encoding="utf-8") if sign.isprintable()}
    assert signs >= set(SIGNS)
    for file in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"):
        font = QRawFont(str(FONTS / file), 12)
        assert not {sign for sign in signs if not font.supportsCharacter(ord(sign))}


def test_signs_are_drawn_in_the_face_of_the_words(qapp):
    layout = QTextLayout(f"cost {SIGNS}", text_font(1))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    assert {run.rawFont().familyName() for run in layout.glyphRuns()} == {TEXT_FAMILY}


def test_text_takes_the_same_room_on_every_system(app):
    assert app.window.fontMetrics().horizontalAdvance("0" * 100) == 763  # A digit is 0.636 em.
    assert {QFontInfo(part.font()).family() for part in app.window.findChildren(QWidget)} == {TEXT_FAMILY}
