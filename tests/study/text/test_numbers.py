import numpy as np
import pytest

from engine import InputError
from mvlr_gui.study.descent.pacing import Pace
from mvlr_gui.study.text.notation import NOTATIONS, display_name, equation
from mvlr_gui.study.text.numbers import (
    format_alike,
    format_number,
    format_value,
    listed,
    parse_count,
    parse_number,
    typed_number,
)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (41213.4, "41,213"),
        (-0.00123456, "−0.001235"),
        (999.96, "1,000"),
        (100, "100"),
        (1.5e9, "1.5×10⁹"),
        (9.99999e-8, "1×10⁻⁷"),
        (np.inf, "∞"),
        (np.nan, "–"),
        (None, "–"),
    ],
)
def test_numbers_are_written_for_people(value, text):
    assert format_number(value) == text


def test_numbers_that_are_read_together_are_written_alike():
    assert format_alike([0, 536, -4.19e6, 1.51e8], 3) == ["0", "536", "−4.19×10⁶", "1.51×10⁸"]
    assert format_alike([536, 4.19e6], 3) == ["536", "4,190,000"]


def test_a_year_has_no_comma():
    assert [format_value(value) for value in (1880, 41213)] == ["1880", "41,213"]


def test_a_long_number_fits_a_field_with_no_digit_lost():
    assert [typed_number(value, 10) for value in (-4.78e14, 12345678901, 1e6)] == [
        "-4.78e14",
        "12345678901",
        "1000000",
    ]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e-7", 1e-7),
        ("0,01", 0.01),
        ("0,125", 0.125),
        ("1,5", 1.5),
        ("1,5e-3", 0.0015),
        (" .5 ", 0.5),
        ("−3", -3),
        ("40,000", 40_000),
        ("12,345.6", 12_345.6),
        ("12.345,6", 12_345.6),
        ("1 200", 1200),
        ("3×10⁻⁷", 3e-7),
    ],
)
def test_numbers_are_read_as_people_type_them(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    "text", ["", "abc", "nan", "inf", "1e999", "1_000", "1,2,3", "1,500", "10²", "5'10", "1 2", "2×1000"]
)
def test_what_is_no_number_or_could_be_two_is_refused(text):
    with pytest.raises(InputError, match=r"not a number|could mean 1500 or 1\.500"):
        parse_number(text)


def test_a_count_may_be_grouped_either_way_but_has_no_fraction():
    assert [parse_count(text) for text in ("1,500", "1.500", "1e3", "7")] == [1500, 1500, 1000, 7]
    with pytest.raises(InputError, match="whole"):
        parse_count("1.5")


def test_written_numbers_read_back():
    random = np.random.default_rng(0)
    for value in random.normal(size=500) * 10.0 ** random.integers(-30, 30, 500):
        assert parse_number(typed_number(value)) == value


def test_lists_equations_and_notation():
    assert listed(["a", "b", "c"]) == "a, b and c"
    assert listed(["a", "b", "c"], most=2) == "a, b and 1 more"
    assert display_name("size^2*age") == "size²·age"
    assert equation("y", ["x", "town=B"], np.array([-1.5, 2, -3])) == "y = −1.5 + 2·x − 3·[town=B]"
    assert equation("y", ["x"], np.array([2.0])) == "y = 2·x"
    assert [NOTATIONS["wb"].symbol(place, True) for place in (0, 1, 12)] == ["b", "w₁", "w₁₂"]
    assert NOTATIONS["theta"].symbol(0, False) == "θ₁"
    assert NOTATIONS["wb"].reword("J(θ), h(x), θ₀ and θⱼ") == "J(w, b), f(x), b and wⱼ"


@pytest.mark.parametrize("steps", [20, 92, 1500, 1_000_000])
def test_any_run_plays_in_ten_seconds_and_starts_slowly(steps):
    pace = Pace.of(steps)
    assert pace.position_at(10) == pytest.approx(steps, rel=1e-6)
    assert pace.time_of(1) > 0.4
