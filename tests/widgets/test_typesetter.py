import re
from base64 import b64decode
from html import unescape

import numpy as np
import pytest
from PySide6.QtGui import QImage, QTextDocumentFragment

from mvlr_gui.widgets.typesetter import Typesetter
from tests.support.reference import Textbook, number


def formulas_in(label):
    return [unescape(latex) for latex in re.findall('<img alt="(.*?)"', label.text())]


def test_a_formula_arrives_later_in_the_ink_of_the_theme_and_fits(app):
    typesetter = Typesetter(app.window, app.lab)
    assert "<img" not in typesetter.html(r"\frac{a}{b} + c", 40) + typesetter.html("a<b^^", 40)
    app.settle()
    assert typesetter.html("a<b^^", 40) == "a&lt;b^^"
    for _ in ("dark", "light"):
        app.trigger("dark_theme")
        tag = typesetter.html(r"\frac{a}{b} + c", 80, widest=150)
        image = QImage.fromData(b64decode(re.search('base64,(.*?)"', tag)[1]))
        pixels = np.frombuffer(image.constBits(), np.uint32)
        assert 140 < image.width() <= 150
        assert set(pixels[pixels >> 24 == 255]) == {int("ff" + app.lab.look.text[1:], 16)}


def test_the_worked_step_is_typeset_and_says_its_units(app):
    app.choose("fit_choice", "One step, worked")
    board, book = app.find("blackboard"), Textbook(app.document.table, ["size", "bathrooms"])
    assert [latex.split()[0] for latex in formulas_in(board)[:2]] == ["h(x)", "J(θ)"]
    text = QTextDocumentFragment.fromHtml(board.text()).toPlainText()
    assert "θ are in scaled units (Z-score)" in text
    converted = [number(line.split(" = ")[-1]) for line in text.splitlines()[-3:]]
    X = np.column_stack([np.ones(len(book.y)), book.raw])
    assert converted == pytest.approx(np.linalg.lstsq(X, book.y)[0], rel=1e-3)
    app.choose("scaling", "None")
    assert "θ are in original units" in board.text()


def test_the_ranges_page_shows_the_scalings_formula(app):
    app.document.show(tab="compare", comparison="ranges")
    app.choose("scaling", "Divide by max")
    assert formulas_in(app.find("scaling_formula")) == [r"x_j := \frac{x_j}{\max |x_j|}"]
