import pytest


def test_a_long_run_stands_at_the_steps_that_its_log_axis_names(app):
    app.load("houses", alpha=0.001, steps=1000)
    app.choose("fit_choice", "Parameters by step")
    across = app.marks("parameters")["parameter 1 path"].line.points[:, 0]
    ticks = {text: place for place, text in app.plot("parameters").rulers[0].ticks}
    assert [across[0], across[10], across[-1]] == pytest.approx([ticks["0"], ticks["10"], ticks["1,000"]])
