"""Opening a CSV in the window and with mvlr-fit, beside pandas."""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from tests.benchmarks.common import heading, line, median_time, ms, regression

IN_WINDOW = """
import json, sys
from pathlib import Path
from mvlr_gui.app import leave_cores_for_drawing
leave_cores_for_drawing()
from tests.benchmarks.screen import Screen
screen = Screen()
if len(sys.argv) > 2:
    from mvlr_gui.files.reading import load_libraries
    load_libraries()
seconds, freeze = screen.act(lambda: screen.window.open_asked.emit(Path(sys.argv[1])))
status = dict(row.split(":") for row in Path("/proc/self/status").read_text().splitlines())
peak = int(status["VmHWM"].split()[0]) / 1000
print(json.dumps([seconds, freeze, peak, screen.lab.results.exact.model.parameters.tolist()]))
screen.close()
"""
FIT = "import sys; from mvlr_gui.cli import main; sys.exit(main())"


def _run(code, *arguments):
    return json.loads(
        subprocess.run([sys.executable, "-c", code, *arguments], stdout=subprocess.PIPE, check=True).stdout
    )


def measure(long):
    columns = (
        "Rows × 10",
        "File › Open, to the drawn fit",
        "The same, loading Polars too",
        "Longest freeze",
        "Peak memory",
        "`mvlr-fit`",
        "`pandas.read_csv`",
    )
    heading("Opening a CSV", *columns)
    for rows in (50, 10_000, 100_000, 1_000_000, *[10_000_000] * long):
        X, y = (values.round(6) for values in regression(rows, 9, "F"))
        wanted = np.linalg.lstsq(np.column_stack([np.ones(rows), X]), y)[0]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "data.csv"
            pl.DataFrame({f"x{j + 1}": column for j, column in enumerate(X.T)} | {"y": y}).write_csv(path)
            repeats = 1 if rows > 1_000_000 else 3
            runs = [_run(IN_WINDOW, path) for _ in range(repeats)]
            ready = np.median([_run(IN_WINDOW, path, "ready")[0] for _ in range(repeats)])
            seconds, freeze, peak = np.median([run[:3] for run in runs], axis=0)
            command, summary = median_time(partial(_run, FIT, path, "--json"), repeats)
            peer, _ = median_time(partial(pd.read_csv, path), repeats)
        for found in (runs[0][3], [term["value"] for term in summary["coefficients"]]):
            np.testing.assert_allclose(found, wanted, rtol=1e-6)
        line(f"{rows:,}", ms(ready), ms(seconds), ms(freeze), f"{peak:.0f} MB", ms(command), ms(peer))
