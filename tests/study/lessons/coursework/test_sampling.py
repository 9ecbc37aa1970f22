from dataclasses import replace
from hashlib import shake_256

import numpy as np
import pytest

from engine import InputError
from mvlr_gui.study.lessons.ask import Ask
from mvlr_gui.study.lessons.coursework.handing_out import student_copy
from mvlr_gui.study.lessons.coursework.sampling import sampled
from mvlr_gui.study.project.project import Pin
from tests.support.coursework import small_lab


def rows(lesson, step=0):
    return lesson.steps[step].project.table.column("x").values.astype(int).tolist()


def test_the_rows_follow_the_documented_rule_with_no_numpy():
    stream = shake_256(b"lab one\ns001").digest(8 * 60)
    ranked = sorted(range(60), key=lambda row: int.from_bytes(stream[8 * row : 8 * row + 8], "little"))
    for typed in ("S001", " s 001 ", "Ｓ００１"):
        assert rows(sampled(small_lab(), typed, 20)) == sorted(ranked[:20])
    assert rows(sampled(small_lab(), "S002", 20)) != sorted(ranked[:20])


def test_every_state_has_the_same_rows_with_their_switches_and_strays():
    lab = small_lab()
    project = lab.steps[0].project
    x, y = project.table.columns
    y = replace(y, strays={row: f"row {row}" for row in range(60)})
    edited = replace(project.table, columns=(x, y), switched_off=np.arange(0, 60, 2))
    step = replace(lab.steps[0], project=replace(project, pins=(Pin(1, edited, project.settings),)))
    theirs = sampled(lab.spliced(0, 1, step), "S001", 20)
    pinned, mine = theirs.steps[0].project.pins[0].table, rows(theirs)
    assert theirs.steps[2].before.table is theirs.steps[0].project.table
    assert [mine[place] for place in pinned.switched_off] == [row for row in mine if row % 2 == 0]
    assert list(pinned.column("y").strays.values()) == [f"row {row}" for row in mine]


def test_a_row_that_a_step_points_at_keeps_its_number():
    lab = small_lab()
    lab = lab.spliced(0, 1, replace(lab.steps[0], rows=(3,), cell=(15, "y")))
    mine = rows(sampled(lab, "S001", 20), step=3)
    assert (mine[2], mine[14], len(set(mine))) == (2, 14, 20)
    with pytest.raises(InputError, match="Step 1 points at row 15"):
        student_copy(lab, 10)


def test_a_copy_that_could_not_be_marked_is_refused():
    lab = small_lab()
    with pytest.raises(InputError, match="has 60 rows"):
        student_copy(lab, 60)
    lab = lab.spliced(0, 1, replace(lab.steps[0], ask=Ask("number", expected=("{y 50}",))))
    assert student_copy(lab).cover.sample_rows == 0
    with pytest.raises(InputError, match="Step 1 could not be marked on some samples of 20 rows"):
        student_copy(lab, 20)
