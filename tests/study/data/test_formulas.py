from dataclasses import replace

import numpy as np
import pytest

from engine import InputError
from mvlr_gui.study.data.parsing import as_operand, parse_formula, renamed
from mvlr_gui.study.data.table import Column, Table
from mvlr_gui.study.project.feature_edits import checked_formula, completions, with_formula, without_formula
from mvlr_gui.study.project.project import Project
from mvlr_gui.study.project.settings import Settings

a, b, lot = np.array([1.0, 2, 3, 4]), np.array([2.0, 0, -1, 5]), np.array([10.0, 20, 30, 40])
NUMBERS = {"a": a, "b": b, "lot size": lot, "1stFloor": lot / 2, "a-b": a + 7, "größe": a * 3, "y": a + b}
NUMBERS |= {"width": a + 1, "width2": a + 2, "gappy": np.array([1, np.nan, np.nan, 2])}
TABLE = Table(
    (
        *(Column(name, "number", values) for name, values in NUMBERS.items()),
        Column("town", "category", np.array([0.0, 1, 0, 1]), ("east", "west")),
    )
)
PROJECT = Project("test", TABLE, Settings("y", ("a", "b")))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a*b", a * b),
        ("a + b*2 - 1", a + b * 2 - 1),
        ("a - b - 1", a - b - 1),
        ("b/a/2", b / a / 2),
        ("-a^2", -(a**2)),
        ("+a*+b", a * b),
        ("2^-a", 2**-a),
        ("a^2^3", a**8),
        ("a**3", a**3),
        ("(a+b)²", (a + b) ** 2),
        ("a × b − a ÷ 2", a * b - a / 2),
        ("√a + SQRT(a)", 2 * np.sqrt(a)),
        ("log(a) + ln(a) + log10(a) + log2(a)", 2 * np.log(a) + np.log10(a) + np.log2(a)),
        ("exp(b) + abs(b) + sin(a)*cos(a)", np.exp(b) + abs(b) + np.sin(a) * np.cos(a)),
        ("1.5e-1*a + .5", 0.15 * a + 0.5),
        ("`lot size`/größe", lot / (3 * a)),
        ("a-b", a + 7),
        ("a - b", a - b),
        ("-" * 300 + "a", a),
        ("+".join(["a"] * 200), 200 * a),
    ],
)
def test_a_formula_gives_what_numpy_gives(text, expected):
    np.testing.assert_allclose(parse_formula(text, TABLE).evaluate(NUMBERS), expected)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("widht*a", "Did you mean “width”"),
        ("widt*width2", "no column named “widt”"),
        ("lot size*2", "`lot size`"),
        ("1stFloor+a", "`1stFloor`"),
        ("sqr(a)", "“sqr” is not one of the functions"),
        ("sqrt a", "needs brackets"),
        ("sqrt(a", "“)” is missing"),
        ("a*", "ends too early"),
        ("2a", "* is missing before “a”"),
        ("0,5*a", "with a point"),
        ("a)", "“)” cannot stand here"),
        ("2+3", "uses no column"),
        ("town+2", "“town” is a category"),
        ("(" * 60 + "a" + ")" * 60, "too long"),
        ("print(a)", "not one of the functions"),
        ("a if b else a", "is missing before “if”"),
        ("log(b)", "logarithm of zero or less in rows 2 and 3"),
        ("sqrt(b)", "negative number in row 3"),
        ("1/(1/b)", "divides by zero in row 2"),
        ("b^0.5", "not a finite real number in row 3"),
        ("exp(a*200)", "too large in row 4"),
        ("y/a", "is the target"),
        ("(a)", "is a column already"),
        ("  ", "Type a formula"),
    ],
)
def test_a_fault_is_named(text, words):
    with pytest.raises(InputError) as fault:
        checked_formula(PROJECT, text)
    assert words in str(fault.value)


def test_only_the_rows_that_the_fit_uses_are_checked():
    switched_off = replace(PROJECT, table=replace(TABLE, switched_off=np.array([1, 2])))
    with_gaps = replace(PROJECT, settings=Settings("y", ("gappy",)))
    for project in (switched_off, with_gaps):
        assert checked_formula(project, "log(b)").text == "log(b)"


def test_failing_rows_include_those_that_a_later_step_would_hide():
    assert parse_formula("1/(1/b) + sqrt(b)", TABLE).fails_at(NUMBERS).tolist() == [False, True, True, False]


def test_a_formula_is_used_beside_or_instead_of_its_columns_and_removed():
    formula = checked_formula(PROJECT, " a*b ")
    instead = with_formula(PROJECT, formula, use_columns=False)
    assert (instead.formulas, instead.settings.features) == (("a*b",), ("a*b",))
    assert with_formula(instead, formula, use_columns=True).settings.features == ("a", "b", "a*b")
    assert with_formula(instead, checked_formula(instead, "(a * b)")) == instead
    assert without_formula(instead, "a*b") == PROJECT


def test_renaming_a_column_leaves_functions_and_longer_names_alone():
    assert renamed("log(log)*log2 + `log`", "log", "a`b") == "log(`a``b`)*log2 + `a``b`"
    table = Table((Column("a`b", "number", a),))
    assert parse_formula(f"2*{as_operand('a`b')}", table).columns == ("a`b",)


@pytest.mark.parametrize(
    ("typed", "start", "offers"),
    [
        ("2*lo", 2, ["`lot size`", "`1stFloor`", "log(", "log10(", "log2("]),
        ("a/`lot s", 2, ["`lot size`"]),
        ("1st", 0, ["`1stFloor`"]),
        ("WID", 0, ["width", "width2"]),
        ("width2", 0, []),
        ("a*2", 2, []),
        ("a*", 2, []),
    ],
)
def test_names_are_completed(typed, start, offers):
    assert completions(list(NUMBERS), typed) == (start, offers)
