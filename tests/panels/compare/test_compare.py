import numpy as np
import pytest

import engine.numerics.reduction
from engine import SCALINGS
from mvlr_gui.study.data.edits import with_number
from tests.support.reference import Textbook, number, scaled

FEATURES = ["size", "bathrooms"]


def book(app, **options):
    return Textbook(app.document.table, FEATURES, **options)


def test_a_pinned_run_plays_beside_the_current_one(app):
    app.click("pin_run_button")
    assert not app.window.commands["pin_run"].isEnabled()
    app.type("alpha", "0.05")
    app.press("Home")
    app.press("Right")
    for plot in ("contours", "pins_paths"):
        marks = app.marks(plot)
        assert marks["pin 1 point"].point == pytest.approx(book(app).descend(0.3, 1)[1, 1:])
        assert marks["current point"].point == pytest.approx(book(app).descend(0.05, 1)[1, 1:])
        assert marks["pin 1 point"].colour == app.lab.look.runs[1]
        app.trigger("tab_compare")
    app.press("End")
    name, settings, status, steps, cost = app.find("pins_table").texts(0)
    assert (name, settings, status) == ("Pin 1", "α = 0.3, z-score", "converged")
    assert book(app).descend(0.3, int(steps))[-1] == pytest.approx(book(app).best, rel=1e-6)
    assert number(cost) == pytest.approx(book(app).cost(book(app).best), rel=1e-5)

    app.click_cell("pins_table", 0)
    assert app.results.run.alpha == 0.3
    app.click("unpin")
    assert "pin 1 point" not in app.marks("pins_paths")


def test_paths_share_a_plot_only_on_the_same_surface(app):
    before = book(app)
    app.click("log_cost")
    app.press("P")
    app.choose("scaling", "Min-max")
    assert "pin 1 path" not in app.marks("contours")
    assert "pin 1 path" in app.marks("cost")
    app.press("Ctrl+Z")
    app.document.edit("Edit", table=with_number(app.document.table, "price", 0, 9000))
    app.trigger("tab_compare")
    assert "pin 1 path" not in app.marks("pins_paths")
    assert app.marks("pins_costs")["pin 1 path"].points[0, 1] == pytest.approx(before.cost(np.zeros(3)))
    assert "earlier data" in app.find("pins_table").texts(0)[1]
    app.click("before_after_button")
    assert app.marks("before")["optimum"].point == pytest.approx(before.best[1:])
    assert app.marks("after")["optimum"].point == pytest.approx(book(app).best[1:])
    assert "earlier data" in app.find("before_note").text()


@pytest.mark.parametrize("scaling", ["z-score", "none"])
def test_the_sweep_judges_each_rung(app, scaling):
    app.choose("scaling", SCALINGS[scaling].title)
    app.press("A")
    textbook, grid = book(app, scaling=scaling), app.find("sweep_table")
    rows = [grid.texts(row) for row in range(7)]
    alphas = [number(row[0][4:]) for row in rows]
    assert np.divide(alphas[2:], alphas[:-2]) == pytest.approx([10] * 5)
    best = max(alpha for alpha in alphas if alpha * textbook.eigenvalues[0] < 2)
    safe = max(alpha for alpha in alphas if alpha * textbook.eigenvalues[0] < 1)
    for alpha, (name, verdict, *_) in zip(alphas, rows, strict=True):
        rate = alpha * textbook.eigenvalues[0]
        wanted = (
            "diverging" if rate > 2 else "zigzag" if rate > 1 else "good" if alpha > safe / 5 else "too slow"
        )
        assert verdict == wanted + " (best)" * (alpha == best)
        drawn = app.marks("sweep_costs")[f"{name} path"].line.points[:6, 1]
        assert 10**drawn + textbook.cost(textbook.best) == pytest.approx(
            [textbook.cost(theta) for theta in textbook.descend(alpha, 5)]
        )
    assert rows[-1][1] == "diverging"
    app.click_cell(grid, 0)
    assert app.results.run.alpha == alphas[0]
    app.click(app.find("sweep").outcome.buttons[0])
    assert app.results.run.alpha == best


def test_a_sweep_of_another_optimiser_claims_no_zigzag_or_forecast(app):
    app.load("houses", optimiser="adam", steps=200)
    app.press("A")
    text = " ".join(" ".join(app.find("sweep_table").texts(row)) for row in range(7))
    assert "(best)" in text
    assert "zigzag" not in text
    assert "forecast" not in text


def test_the_sweep_and_the_pins_tell_no_outcome_before_it_happens(app):
    app.press("P")
    app.type("alpha", "0.05")
    app.press("A")
    app.press("Home")
    assert app.find("sweep_table").texts(6) == ["α = 3", "", "", "", ""]
    assert app.plot("sweep_costs").key.entries[0][1] == "α = 3"
    app.press("End")
    assert app.plot("sweep_costs").key.entries[0][1] == "α = 3: diverging"
    app.document.show(comparison="pins")
    app.lab.playhead.seek(100)
    assert [app.find("pins_table").texts(row)[2] for row in (0, 1)] == ["converged", "on its way"]


def test_the_race_runs_each_scaling_under_one_rule(app):
    app.press("S")
    for scaling in SCALINGS:
        textbook, name = book(app, scaling=scaling), f"race_{scaling}"
        steep, flat = textbook.eigenvalues[[0, -1]]
        alpha, condition = app.find(f"{name}_figures").text()[4:].split(", condition number ")
        assert (number(alpha), number(condition)) == pytest.approx((1 / steep, steep / flat), rel=0.05)
        directions = np.linalg.svd(textbook.X)[2][[-1, 0]]
        directions *= np.sign(directions @ textbook.best)[:, None]
        drawn = app.marks(name)["run path"].points[:5]
        assert drawn == pytest.approx(textbook.descend(1 / steep, 4) @ directions.T, rel=1e-4, abs=1e-5)
        assert np.divide(*app.plot(name).frame.scale) == pytest.approx(-1)
        steps = number(app.find(f"{name}_steps").text().split()[-2])
        if scaling == "none":
            assert steps == pytest.approx(np.log(2e6) * steep / flat, rel=0.2)
        else:
            assert textbook.descend(1 / steep, int(steps))[-1] == pytest.approx(textbook.best, rel=1e-6)
    assert app.find("race_mean_note").text() == "Narrower than x₀"
    assert app.lab.playhead.length == 1500
    app.press("Home")
    assert "quickest" not in app.find("race").outcome.words.text()
    assert app.find("race_z-score_steps").text() == "step 0"
    app.press("End")
    app.choose("scaling", "Min-max")
    app.click(app.find("race").outcome.buttons[0])
    assert app.results.settings.scaling == "z-score"
    app.trigger("tab_descent")
    assert app.lab.playhead.length == app.results.run.steps


def test_before_and_after_opens_on_the_unscaled_run(app):
    app.press("B")
    app.press("Home")
    app.press("Right")
    for side, scaling, alpha in (("before", "none", 3e-7), ("after", "z-score", 0.3)):
        textbook, marks = book(app, scaling=scaling), app.marks(side)
        assert marks["run point"].point == pytest.approx(textbook.descend(alpha, 1)[1, 1:])
        assert marks["optimum"].point == pytest.approx(textbook.best[1:])
        assert app.find(f"{side}_steps").text() == "step 1"
    app.click(app.find("before_after").outcome.buttons[0])
    assert app.plot("before").frame.y[1] < 0.1
    app.choose("after_run", "Min-max")
    assert app.lab.view.sides == ("none", "min-max")
    assert app.marks("after")["optimum"].point == pytest.approx(book(app, scaling="min-max").best[1:])
    assert app.results.settings.scaling == "z-score"


def test_a_side_whose_pin_is_gone_falls_back(app):
    app.press("P")
    app.press("B")
    app.choose("after_run", "Min-max")
    assert app.lab.view.sides == ("pin 1", "min-max")
    app.press("Shift+P")
    assert [app.find(f"{side}_run").currentText() for side in ("before", "after")] == [
        "Unscaled",
        "Current run",
    ]


def test_ranges_before_and_after(app):
    app.press("S")
    app.press("Right", on=app.find("compare_pages"))
    grid, raw = app.find("ranges_table"), book(app).raw
    assert grid.texts(0)[:3] == ["size", "50 … 2000", "yes: too wide"]
    assert grid.texts(1)[:3] == ["bathrooms", "1 … 5", "no"]
    assert grid.texts(0)[3] == f"(x − {raw[:, 0].mean():,.0f}) / {raw[:, 0].std():.1f}"
    after = app.marks("ranges_after")["ranges"]
    assert after.ends[:, 0] == pytest.approx(scaled(raw, "z-score").max(axis=0))


def test_a_sweep_and_a_race_read_no_rows_again(app, monkeypatch):
    random = np.random.default_rng(0)
    app.load({name: random.normal(size=20_000) for name in ("a", "b", "y")})
    reduction = app.results.data.reduction
    for reader in ("reduce_rows", "term_ranges"):
        monkeypatch.setattr(engine.numerics.reduction, reader, None)
    for key, name in (("A", "sweep"), ("S", "race")):
        app.press(key)
        assert {each.results.problem.reduction for each in app.find(name).comparison.entries} == {reduction}


def test_the_race_lasts_until_its_winner_has_finished(app):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 100))
    app.load({"a": a, "b": a + 0.15 * b, "y": a + b + noise}, steps=None)
    app.press("S")
    mark, steps, _ = app.find("race_z-score_steps").text().split()
    assert mark == "✓"
    assert 1500 < number(steps) <= app.lab.playhead.length
