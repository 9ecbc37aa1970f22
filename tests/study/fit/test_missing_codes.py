import pytest

from mvlr_gui.study.fit.analysis import solve
from mvlr_gui.study.project.fixes import with_fix
from mvlr_gui.study.project.project import Project
from mvlr_gui.study.project.settings import Settings
from tests.support.reference import table_of

SETTINGS = Settings("y", ("age",))


def with_ages(*added):
    return table_of(age=[23, 41, 35, 19, 44, 30, *added], y=[n**1.5 for n in range(6 + len(added))])


def fixes(table):
    return [note.fix for note in solve(table, SETTINGS).notes if note.name == "suspect_code"]


@pytest.mark.parametrize(
    "codes", [[999999] * 2, [9999999], [-99.99] * 2, [999.9] * 2, [-9] * 2, [99, 99], [9998, 9999], [-32768]]
)
def test_a_code_is_pointed_out_and_its_button_marks_it(codes):
    project = Project(table=with_ages(*codes), settings=SETTINGS)
    for fix in fixes(project.table):
        project = with_fix(project, fix)
    assert len(solve(project.table, project.settings).data.training) == 6
    assert not fixes(project.table)


@pytest.mark.parametrize("values", [[99], [99, 99, 80], [999, 999, 700], [123456] * 2, [-9, -9, -6]])
def test_ordinary_extremes_are_left_alone(values):
    assert not fixes(with_ages(*values))
