"""The window's parts keep their sizes, and text takes the size asked for."""

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from mvlr_gui.state.looks import preferred_look


def table_rows(app):
    table = app.find("data_table")
    return table.viewport().height() // table.rowHeight(0)


def type_sizes(app):
    parts = app.find("data_table").viewport(), app.plot("cost"), app.find("alpha")
    return np.array([part.font().pointSizeF() for part in parts])


def test_the_table_keeps_its_rows(app):
    rows = table_rows(app)
    for key in ("S", "E", "Esc", "Ctrl+4", "Ctrl+2"):
        app.press(key)
    assert table_rows(app) == rows >= 5
    app.window.stage.setSizes([10_000, 1])
    app.settle()
    assert table_rows(app) >= 4


def test_leaving_the_projector_leaves_no_large_type(app):
    def sizes():
        return {
            each: each.font().pointSizeF() for each in app.window.findChildren(QWidget) if each.isVisible()
        }

    before = sizes()
    app.press("F11")
    app.press("F11")
    assert {each: size for each, size in sizes().items() if before.get(each, size) != size} == {}


def test_the_text_size_follows_its_keys_and_is_remembered(app):
    usual = type_sizes(app)
    for key, scale in (
        ("Ctrl++", 1.1),
        ("Ctrl+=", 1.2),
        ("Ctrl+0", 1),
        ("Ctrl+-", 0.9),
        ("Ctrl+-", 0.8),
        ("Ctrl+-", 0.8),
    ):
        app.press(key)
        assert type_sizes(app) == pytest.approx(scale * usual)
    assert (preferred_look(projector=False).text_scale, preferred_look(projector=True).text_scale) == (
        0.8,
        1.4,
    )
    app.press("F11")
    assert not app.window.commands["larger_text"].isEnabled()  # This screen has no room for more.


def test_a_ticked_box_has_an_outline_and_a_tick_in_the_dark(app):
    def pixels():
        image = box.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
        return np.array([[image.pixelColor(x, y).value() for x in range(15)] for y in range(image.height())])

    app.press("Ctrl+D")
    box = app.find("automatic_alpha")
    ticked = pixels()
    app.click(box)
    plain = pixels()
    assert (plain > 100).sum() > 40 and (ticked[plain > 100] > 100).all()
    assert (ticked > 100).sum() > (plain > 100).sum() + 8
