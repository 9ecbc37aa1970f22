import numpy as np
import pytest

from mvlr_gui.study.project.project import View


def centred(app, *names):
    columns = np.column_stack([app.document.table.by_name[name].values for name in names])
    return columns - columns.mean(axis=0)


def test_dragging_the_dial_redraws_the_descent_on_a_map_that_stands_still(app):
    app.press("V")
    frame, (raw, y) = app.plot("dial_bowl").frame, np.hsplit(centred(app, "size", "bathrooms", "price"), [2])
    counts, y = [], y[:, 0]
    for place, times in ((0, 1), (0.25, 3.2), (0.5, 10), (1, raw[:, 0].std() / raw[:, 1].std())):
        app.slide("dial_width", 0.1, place)
        assert app.lab.view.dial == pytest.approx(times)
        X = raw / raw.std(axis=0) * (times, 1)
        alpha, path = 2 * len(X) / np.square(X).sum(), [np.zeros(2)]
        for _ in range(12):
            path.append(path[-1] - alpha * X.T @ (X @ path[-1] - y) / len(X))
        for plot in ("dial_bowl", "dial_first"):
            assert app.marks(plot)["run path"].points[:13] == pytest.approx(np.array(path), abs=1e-6)
        marks = app.marks("dial_bowl")
        assert marks["optimum"].point == pytest.approx(np.linalg.lstsq(X, y)[0])
        # The third ring is the one through the start, at every width.
        ring = marks["levels"].shapes[2]
        assert np.square(ring @ X.T - y).sum(axis=1) == pytest.approx(y @ y)
        assert app.plot("dial_bowl").frame == frame
        counts.append(10 ** app.marks("dial_climb")["width"].point[1])
    assert counts == sorted(counts)
    assert app.find("dial_title").text() == "size is 429× as wide as bathrooms"
    assert app.find("dial_steps").text() == "needs about 1,900,000 steps"
    assert not app.document.history.past


def test_the_dial_follows_the_keys_and_the_playhead(app):
    app.press("V")
    app.press("Right", on=app.find("dial_width"))
    assert View().dial < app.lab.view.dial < 1.2 * View().dial
    assert app.find("dial_steps").text() == f"✓ {app.lab.playhead.length} steps"
    app.press("Home")
    assert app.find("dial_steps").text() == "step 0"
    assert app.marks("dial_bowl")["run point"].point == pytest.approx([0, 0])


def test_choosing_the_pair(app):
    app.press("V")
    app.choose("dial_term", "bathrooms")
    assert app.find("dial_title").text() == "bathrooms made 4× as narrow as size"
    app.choose("dial_partner", "x₀ = 1")
    assert app.lab.view.dial_terms == ("bathrooms", "")
    app.choose("dial_partner", "bathrooms")
    assert app.find("dial_partner").currentText() == "x₀ = 1"
    assert app.marks("dial_bowl")["optimum"].point[1] == pytest.approx(
        app.document.table.by_name["price"].values.mean()
    )


def test_a_pair_that_is_one_feature_says_so_and_can_be_changed(app):
    a, b, y = np.random.default_rng(0).normal(size=(3, 20))
    app.load({"a": a, "b": b, "twice": 2 * a, "y": y}, features=("a", "b", "twice"))
    app.press("V")
    app.choose("dial_partner", "a")
    assert "same information" in app.find("dial").outcome.words.text()
    app.choose("dial_partner", "b")
    assert "run path" in app.marks("dial_bowl")
