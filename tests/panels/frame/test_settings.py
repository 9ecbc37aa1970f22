"""The sidebar against the declaration of the settings."""

from mvlr_gui.study.project.settings import SETTINGS
from tests.support.file_steps import drop


def test_a_lesson_is_offered_exactly_the_controls_that_there_are(app):
    assert set(app.window.controls.rows) == {name for name, each in SETTINGS.items() if each.has_control}


def test_steps_are_automatic_until_they_are_typed(app):
    app.type("alpha", "0.001")
    assert (app.results.run.status, app.find("steps").text()) == ("converged", "")
    assert app.results.run.steps > 1500
    app.type("steps", "1500")
    assert (app.results.run.status, app.results.run.steps) == ("step_limit", 1500)
    app.type("steps", "")
    assert app.results.run.status == "converged"


def test_a_file_that_needs_many_steps_opens_converged(app, tmp_path):
    rows = (f"{a},{a + a * 7 % 5},{3 * a + a * a % 11}" for a in range(3, 80, 2))
    (path := tmp_path / "close.csv").write_text("\n".join(["length,width,price", *rows]))
    drop(app, path)
    assert app.results.run.status == "converged"
    assert app.results.run.steps > 1500
