"""A second file, read by the conventions of a saved project."""

import numpy as np
import pytest

from engine.errors import InputError
from engine.progress import no_progress
from mvlr_gui.files.opening import Source
from mvlr_gui.files.project import read_project, write_project
from mvlr_gui.files.reading import ReadOptions
from mvlr_gui.files.reading.matching import read_like


def matched(tmp_path, first, second):
    rows = (f"{cell};{row * row}" for row, cell in enumerate(first.split("|")))
    write_project(tmp_path / "saved.mvlr", Source("x;y\n" + "\n".join(rows)).open(no_progress).project)
    table = read_project(tmp_path / "saved.mvlr").table
    (path := tmp_path / "new.csv").write_text(second, encoding="utf-8")
    return read_like(path, table.columns[:1], table, ReadOptions())


@pytest.mark.parametrize(
    ("first", "second", "read"),
    [
        ("1.200|950,5|2.100,5", "1.300|1.700", "1300|1700"),
        ("1.200|950,5|2.100,5", "1.25|1.700|2.5", "1.25|1.7|2.5"),
        ("01/02/2024|01/13/2024", "03/04/2024", "2024-03-04"),
        ("15/03/58|15/03/70", "15/03/20", "1920-03-15"),
        ("Jan-24|Feb-24", "Mar-24", "2024-03-01"),
        ("1-Mar|2-Mar", "Mar-24", "2001-03-24"),
        ("0.05|0.1|0.3", "10%|20%", "0.1|0.2"),
        ("5|10|30", "10%|20%", "10|20"),
        ("5%|10%|30%", "0.1|0.2", "10|20"),
        ("650000|1.2M|900000", "1.5M|2M", "1500000|2000000"),
        ("$1.2M|$2M", "$500k", "0.5"),
        ("5 m|7 m", "6", "6"),
        ("2:08:00|3:00:00", "2:30", "150"),
        ("2D|3D|4D", "3D|3d|5D", "3D|3D|5D"),
        ("AA|Aa|aa", "aa|Aa", "aa|Aa"),
        ("EU|NA|AS|EU", "NA|NA", "NA|NA"),
    ],
)
def test_cells_mean_what_they_meant(tmp_path, first, second, read):
    [column] = matched(tmp_path, first, "X\n" + second.replace("|", "\n")).columns
    assert "|".join(map(column.text, range(len(column.values)))) == read


@pytest.mark.parametrize(
    ("first", "second"), [("5 kg|7 kg", "6 lb"), ("$5|$7", "€6"), ("5 m|7 m", "6 km"), ("5%|10%|30%", "1")]
)
def test_another_unit_is_refused(tmp_path, first, second):
    with pytest.raises(InputError, match="was fitted in"):
        matched(tmp_path, first, f"x\n{second}\n")


def test_every_cell_and_empty_row_is_kept_as_written(tmp_path):
    rows = [["1234567890123456789", "00501", "01/02/2024", "1E1"], [""] * 4, ["NA", "1,234", "x", "2.50"]]
    found = matched(tmp_path, "1|2", "id;zip;day;x\n" + "\n".join(map(";".join, rows)))
    assert [[column.text(row) for column in found.written.columns] for row in range(3)] == rows
    np.testing.assert_array_equal(found.columns[0].values, [10, np.nan, 2.5])
