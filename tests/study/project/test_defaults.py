import numpy as np
import pytest

from mvlr_gui.study.data.edits import with_blank_columns, without_columns
from mvlr_gui.study.fit.analysis import solve
from mvlr_gui.study.project.defaults import default_settings, retargeted
from mvlr_gui.study.project.follow_table import with_table
from mvlr_gui.study.project.project import Project
from mvlr_gui.study.project.settings import Settings
from tests.support.reference import table_of

A, B, C, D = np.random.default_rng(0).uniform(10, 90, (4, 40)).round(1)
FLAG = np.arange(40) % 2


@pytest.mark.parametrize(
    "last", [{"train": FLAG}, {"sex": FLAG + 1}, {"origin": np.arange(40) % 3}, {"built": 1950 + C // 2}]
)
def test_a_flag_or_a_code_is_not_the_target(last):
    assert default_settings(table_of(dose=A, growth=B, **last)) == Settings("growth", ("dose", *last))


@pytest.mark.parametrize(
    "copy",
    [
        {"lprice": np.log(C).round(3)},
        {"lp": np.log10(C)},
        {"log price": np.log1p(C)},
        {"price in thousands": C / 1000},
        {"price per metre": (C / A).round(3)},
    ],
)
def test_the_target_does_not_predict_itself(copy):
    table = table_of(area=A, age=B, price=C, **copy)
    assert default_settings(table) == Settings("price", ("area", "age"))
    assert "price" not in default_settings(table, *copy).features


def test_an_exact_law_keeps_its_features():
    assert default_settings(table_of(year=A, b=B, y=A**2)).features == ("year", "b")


@pytest.mark.parametrize(("name", "is_feature"), [("Pt", False), ("Store", False), ("hours", True)])
def test_row_numbers_in_a_short_table(name, is_feature):
    table = table_of(**{name: range(1, 21)}, a=A[:20], b=B[:20], y=C[:20])
    assert (name in default_settings(table).features) == is_feature


def test_the_default_features_are_not_singular():
    kinds = ["flat", "house"] * 20
    table = table_of(up=A, down=B, total=A + B, is_house=FLAG, kind=kinds, price=A + B + C / 9)
    settings = default_settings(table)
    assert settings.features == ("up", "down", "is_house")
    assert not solve(table, settings).exact.redundant.any()


def test_features_follow_the_target_until_they_are_ticked():
    table = table_of(ads=A, age=B, shelf=D, price=C)
    opened = Project(table=table, settings=default_settings(table))
    assert retargeted(table, opened.settings, "ads").features == ("age", "shelf", "price")
    edited = with_table(opened, with_blank_columns(without_columns(table, ["age"]), 0))
    assert retargeted(edited.table, edited.settings, "ads").features == ("shelf", "price")
    ticked = opened.settings.changed(features=("ads", "age"))
    assert retargeted(table, ticked, "ads").features == ("age",)
