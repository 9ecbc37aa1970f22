import csv
from dataclasses import replace

import numpy as np
import pytest

from engine import InputError
from mvlr_gui.files.predicting import predict_file
from mvlr_gui.files.reading import ReadOptions, read_text
from mvlr_gui.study.data.table import Column, Table
from mvlr_gui.study.fit.analysis import solve
from mvlr_gui.study.model.prediction import Predictor
from mvlr_gui.study.project.settings import Settings

SIZE = np.array([1.0, 4, 9, 16, 25, 36])
WEST = np.array([0.0, 1, 0, 1, 1, 0])
PRICE = 5 + 2 * np.sqrt(SIZE) + 10 * WEST


def predictor(levels=("east", "west"), weights=(), **size):
    columns = (
        replace(Column("size", "number", SIZE), **size),
        Column("town", "category", WEST, levels),
        Column("price", "number", PRICE),
    )
    return Predictor(solve(Table(columns), Settings("price", ("sqrt(size)", "town"))), dict(weights))


def predicted(tmp_path, text, model):
    (tmp_path / "new.csv").write_text(text, encoding="utf-8")
    result = predict_file(model, tmp_path / "new.csv", ReadOptions())
    result.save(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream)), result.report


def numbers(rows, name="predicted price"):
    return [float(row[name]) if row[name] else None for row in rows]


def test_columns_match_by_name_and_levels_by_spelling(tmp_path):
    rows, report = predicted(tmp_path, "Town,id,SIZE\n WEST,7,9\nwest,8,100\n", predictor())
    assert numbers(rows) == pytest.approx([21, 35])
    assert [(row["id"], row["note"]) for row in rows] == [("7", ""), ("8", "outside the range of the data")]
    assert report == "Predicted 2 of 2 rows of “new.csv”. Outside the range of the data: 1 row."


def test_rows_that_cannot_be_predicted_stay_blank_with_their_cause(tmp_path):
    lines = ["size,town", *["4,east"] * 20, ",east", "-4,west", "4,north", "big,east", "-200,east", "4,"]
    rows, report = predicted(tmp_path, "\n".join(lines), predictor(missing_codes=(-200.0,)))
    assert numbers(rows) == pytest.approx([9] * 20 + [None] * 6)
    assert [row["note"] for row in rows[20:]] == [
        "“size” is missing",
        "“sqrt(size)” has no value",
        "“town” holds a level that the fit never saw",
        "“size” holds no number",
        "“size” is missing",
        "“town” is missing",
    ]
    assert rows[23]["size"] == "big"
    assert "Predicted 20 of 26 rows" in report
    assert "6 left blank: “size” is missing in rows 21 and 25;" in report


def test_levels_that_look_like_numbers_still_match(tmp_path):
    rows, _ = predicted(tmp_path, "size,town\n4,20\n4,3\n", predictor(levels=("20", "3")))
    assert numbers(rows) == pytest.approx([9, 19])


def test_typed_weights_are_used_and_no_column_is_replaced(tmp_path):
    model = predictor(weights={"intercept": 100.0})
    rows, report = predicted(tmp_path, "size,town,predicted price\n4,east,1\n9,east,2\n", model)
    assert numbers(rows) == [1, 2]
    assert numbers(rows, "predicted price (new)") == pytest.approx([104, 106])
    assert "weights that you typed" in report


def test_dates_go_in_and_come_out_as_dates(tmp_path):
    table = read_text("sown,ripe\n2024-03-01,2024-03-11\n2024-03-05,2024-03-15\n2024-04-01,2024-04-11").table
    model = Predictor(solve(table, Settings("ripe", ("sown",))), {})
    rows, _ = predicted(tmp_path, "id,sown\n1,2024-03-10\n2,2024-03-25\n", model)
    assert [row["predicted ripe"] for row in rows] == ["2024-03-20", "2024-04-04"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sizes,town\n4,east\n9,west\n", "needs “size”, which “new.csv” does not have. Did you mean “sizes”"),
        ("size,town\n€4,east\n€9,west\n", "fitted in $, but this file has it in €"),
    ],
)
def test_a_file_that_does_not_suit_the_model_is_refused(tmp_path, text, words):
    with pytest.raises(InputError) as fault:
        predicted(tmp_path, text, predictor(unit="$"))
    assert words in str(fault.value)


def test_a_row_that_breaks_a_redundancy_is_marked(tmp_path):
    table = read_text("a,b,total,y\n1,2,3,4\n2,1,3,9\n5,1,6,2\n3,3,6,7\n4,7,11,1").table
    model = Predictor(solve(table, Settings("y", ("a", "b", "total"))), {})
    rows, report = predicted(tmp_path, "a,b,total\n2,2,4\n2,2,9\n", model)
    assert [row["note"].partition(",")[0] for row in rows] == ["", "arbitrary"]
    assert report.endswith("breaks its pattern: 1 row.")
