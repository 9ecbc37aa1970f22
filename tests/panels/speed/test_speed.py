from textwrap import indent

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest

from mvlr_gui.study.solvers import speed

SIZES = np.array([100, 200, 400, 800])


def power_laws(steps):
    """Descent takes steps·n and the solve n³, so they cross at √steps."""
    laws = {speed.DESCENT: steps * SIZES, speed.NORMAL: SIZES**3}
    return {method: np.log10(np.column_stack([SIZES, 1e-9 * times])) for method, times in laws.items()}


@pytest.mark.parametrize(("crossing", "extrapolated"), [(300, False), (5_000, True)])
def test_slopes_and_crossover_of_known_laws(crossing, extrapolated):
    curves = power_laws(crossing**2)
    assert [speed.slope(curve) for curve in curves.values()] == pytest.approx([1, 3])
    assert 10 ** speed.Crossover.of(curves).point == pytest.approx([crossing, 1e-9 * crossing**3])
    verdict = speed.solvers_verdict(curves, 100)
    assert f"n ≈ {crossing:,}" in verdict
    assert ("extrapolated" in verdict) == extrapolated
    assert "exact" in verdict
    assert "about 10,000, where it would take roughly 1,000 s" in verdict


@pytest.mark.parametrize(("steps", "winner"), [(1, "Descent"), (1e14, "The normal equation")])
def test_no_crossover_is_made_up(steps, winner):
    assert speed.Crossover.of(power_laws(steps)) is None
    assert speed.solvers_verdict(power_laws(steps), 100).startswith(winner)


def test_vectorisation_plots_what_was_timed(app):
    app.trigger("tab_speed")
    for name, method in (("vectorisation", "np.dot"), ("solver_speed", "Normal equation")):
        assert 10 ** app.marks(name)[method].points[-1, 0] == pytest.approx(100)
        assert "Press Run" in app.find(f"{name}_verdict").text()
    app.click("run_vectorisation")
    marks, timings = app.marks("vectorisation"), app.find("vectorisation").timings
    assert 10 ** marks["Written out"].points[:, 0] == pytest.approx([1, 2, 3, 5, 10])
    for method in ("Python loop", "np.dot"):
        timed = np.array([(timing.n, timing.seconds) for timing in timings if timing.method == method])
        assert timed[-1, 0] == 100_000
        np.testing.assert_allclose(10 ** marks[method].points, timed)
    assert "At n = 100,000" in app.find("vectorisation_verdict").text()


def test_the_code_on_show_makes_the_prediction(app):
    app.trigger("tab_speed")
    listing = QTextDocumentFragment.fromHtml(app.find("listing").text()).toPlainText()
    assert len(speed.prediction_code()) == 3
    for code in speed.prediction_code().values():
        assert code in listing
        exec("def predict(w, x, b):\n" + indent(code, " "), names := {"np": np})
        assert names["predict"]([2, 3], [5, 7], 1) == 32


def test_an_extrapolated_crossover_is_dashed_and_named(app, monkeypatch):
    def clock(work, budget):
        n = work.args[0].shape[1] - 1
        return 1e-9 * (n * work.args[3] ** 2 if len(work.args) > 2 else n**3)

    app.trigger("tab_speed")
    monkeypatch.setattr(speed, "measure", clock)
    app.choose("speed_largest", "n up to 400")
    app.type("speed_steps", "900")
    app.click("run_solver_speed")
    marks = app.marks("solver_speed")
    assert 10 ** marks["crossover"].point[0] == pytest.approx(900)
    assert marks["Descent extrapolated"].dashed
    assert marks["crossover label"].texts == ["n ≈ 900 (extrapolated)"]
    assert "Descent: 1.0\nNormal equation: 3.0" in marks["slopes"].text


def test_points_show_as_they_come_and_stop_keeps_them(app, qtbot):
    app.trigger("tab_speed")
    app.type("speed_steps", "10000")
    QTest.mouseClick(app.find("run_solver_speed"), Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: "Descent" in app.plot("solver_speed").marks, timeout=30_000)
    assert app.find("run_solver_speed").text() == "Stop"
    app.click("run_solver_speed")
    assert len(app.marks("solver_speed")["Descent"].points) < 8
    assert app.find("solver_speed_verdict").text() == "Stopped before the end."
