"""What the tests of the File menu do again and again."""

from threading import Event

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

FLATS = "size,price\n10,25\n20,45\n30,65\n40,85\n"


def drop(app, path):
    app.window.open_asked.emit(path)
    app.settle()


def open_flats(app, folder, text=FLATS):
    (path := folder / "flats.csv").write_text(text, encoding="utf-8")
    drop(app, path)
    return path


def banner_buttons(app):
    return {each.text(): each for each in app.window.banner.line.buttons if each.isVisible()}


def answer_banner(app, text):
    app.click(banner_buttons(app)[text])


def save_as(app, path):
    with app.answering(path):
        app.trigger("save_as")


def saving_to(app, path, stack):
    """An answer to the question: Save, and then this name. `stack` is an ExitStack."""

    def answer(box):
        stack.enter_context(app.answering(path))
        save = next(each for each in box.findChildren(QPushButton) if each.text().replace("&", "") == "Save")
        QTest.mouseClick(save, Qt.MouseButton.LeftButton)

    return answer


def begin_typing(app, row, column, text):
    app.window.activateWindow()
    QApplication.processEvents()
    app.click_cell("data_table", row, column)
    for character in text:
        QTest.keyClicks(app.window.focusWidget(), character)
        QApplication.processEvents()


def type_cell(app, row, column, text):
    begin_typing(app, row, column, text)
    QTest.keyClick(app.window.focusWidget(), Qt.Key.Key_Return)
    app.settle()


def held_back(monkeypatch, module, name):
    """Makes a function wait, on its worker thread, until the event that is returned is set."""
    gate, function = Event(), getattr(module, name)

    def waiting(*arguments):
        assert gate.wait(20)
        return function(*arguments)

    monkeypatch.setattr(module, name, waiting)
    return gate


def cells(table):
    return {column.name: [column.text(row) for row in range(table.row_count)] for column in table.columns}
