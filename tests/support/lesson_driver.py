"""Reads the lesson panel as the class sees it."""

from PySide6.QtTest import QTest


def words(app, part):
    """Empty if that part is not on show."""
    name = f"lesson_{part}"
    return app.find(name).text().replace("\u00a0", " ") if app.is_shown(name) else ""


def place(app):
    return words(app, "name"), words(app, "count")


def go_on(app, times=1):
    for _ in range(times):
        app.press("PgDown")


def reply(app, text):
    app.click("lesson_reply")
    app.find("lesson_reply").setFocus()
    QTest.keyClicks(app.find("lesson_reply"), text)
    app.settle()
