import pytest

from mvlr_gui.study.descent.alpha_zones import Zones
from mvlr_gui.study.fit.analysis import analyse
from mvlr_gui.study.project.examples import example_project
from tests.support.reference import Textbook


def test_the_zigzag_zone_lies_between_one_and_two_over_the_steepest_curvature():
    houses = example_project("houses")
    steepest = Textbook(houses.table, houses.settings.features).eigenvalues[0]
    zones = Zones.of(analyse(houses.table, houses.settings))
    assert zones.edges[1:3] == pytest.approx((1 / steepest, 2 / steepest))
