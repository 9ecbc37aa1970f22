"""`mvlr-fit`: the window's analysis without the window."""

import argparse
import io
import json
import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

from engine import SCALINGS, InputError
from engine.optimisers import RULES
from mvlr_gui import __version__
from mvlr_gui.files.opening import open_file
from mvlr_gui.files.reading import Ambiguous, ReadOptions
from mvlr_gui.files.summary import columns_summary, fit_summary, summary_text
from mvlr_gui.study.fit.analysis import analyse, solve
from mvlr_gui.study.project.defaults import default_settings
from mvlr_gui.study.project.project import Project
from mvlr_gui.study.project.settings import Settings
from mvlr_gui.study.text.numbers import parse_count, parse_number

_DESCENT_OPTIONS = {"alpha", "steps", "early_stop", "optimiser", "beta", "batch_size"}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # argparse takes -1e3, -$5 and a column called -x for options.
        self._negative_number_matcher = re.compile(r"-[^-]")

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _typed(parse: Callable[[str], float]) -> Callable[[str], float]:
    def convert(text: str) -> float:
        try:
            return parse(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def _separator(text: str) -> str:
    return {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text)


def _parser() -> argparse.ArgumentParser:
    """An option that is not given stays out of the result, so a project's own setting stands."""
    number, count = _typed(parse_number), _typed(parse_count)
    about = "Fit a linear regression to a data file or an MVLR Lab project."
    parser = _Parser(prog="mvlr-fit", description=about, argument_default=argparse.SUPPRESS)
    parser.add_argument("file", type=Path, metavar="FILE", help="a data or project file")
    parser.add_argument("--version", action="version", version=__version__)

    add = parser.add_argument_group("reading (worked out from the file unless given)").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--separator", type=_separator, metavar="S", help="a character, tab or space")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--header-row", type=count, metavar="N", help="the row of column names, from 1; 0 for none")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--day-first", action="store_true", help="01/02/2024 is in February")
    add("--month-first", dest="day_first", action="store_false", help="01/02/2024 is in January")

    add = parser.add_argument_group("model").add_argument
    add("--target", metavar="NAME", help="the column to predict")
    add(
        "--features", nargs="+", action="extend", metavar="F", help="columns, or formulas such as width*depth"
    )
    add("--degree", type=count, metavar="D", help="powers of each numeric feature, up to D")
    add("--interactions", action="store_true", help="add cross terms")
    add("--no-intercept", dest="intercept", action="store_false", help="fit through the origin")
    add("--scaling", choices=list(SCALINGS), help="default: z-score")
    add(
        "--ridge",
        type=number,
        metavar="L",
        help="add (L/2m) times the sum of the squared scaled weights to J",
    )
    add("--folds", type=count, metavar="K", help="cross-validate; K equal to the rows used is leave-one-out")
    add(
        "--holdout",
        type=number,
        metavar="SHARE",
        help="keep this share of the rows, such as 0.2, out of the fit",
    )
    add("--seed", type=count, metavar="S", help="for folds, the hold-out and mini-batches")

    add = parser.add_argument_group("solver").add_argument
    add("--solver", choices=["normal", "descent"], default="normal", help="default: normal")
    add("--alpha", type=number, metavar="A", help="the learning rate; automatic unless given")
    add("--steps", type=count, metavar="K", help=f"the most steps to take; default: {Settings().steps}")
    add("--all-steps", dest="early_stop", action="store_false", help="do not stop on converging")
    add("--optimizer", "--optimiser", dest="optimiser", choices=list(RULES), help="default: plain")
    add("--beta", type=number, metavar="B", help="the share of its velocity that momentum keeps")
    add("--batch-size", type=count, metavar="B", help="rows a step; 1 is stochastic descent")

    add = parser.add_argument_group("output").add_argument
    add("--columns", action="store_true", default=False, help="list the columns, and fit nothing")
    add(
        "--predict",
        nargs="+",
        action="extend",
        metavar="V",
        default=None,
        help="a raw value for each column the features use",
    )
    add("--fitted", action="store_true", default=False, help="include the fitted value of each row used")
    add("--json", action="store_true", default=False, help="print one JSON object")
    return parser


def _given(arguments: argparse.Namespace, kind: Any) -> dict[str, Any]:
    return {field.name: getattr(arguments, field.name) for field in fields(kind) if field.name in arguments}


def _settings(project: Project, changes: dict[str, Any]) -> Settings:
    settings = project.settings
    if "features" in changes:
        changes["features"] = tuple(changes["features"])
        if "target" not in changes and settings.target in changes["features"]:
            raise InputError(
                f"“{settings.target}” is a feature, so name the column to predict with --target."
            )
    elif changes.get("target", settings.target) != settings.target:
        changes["features"] = default_settings(project.table, changes["target"]).features
    return settings.changed(**changes)


def _summary(arguments: argparse.Namespace) -> dict[str, Any]:
    project = open_file(arguments.file, ReadOptions(**_given(arguments, ReadOptions)))
    if arguments.columns:
        return columns_summary(project)
    find = analyse if arguments.solver == "descent" else solve
    found = find(project.table, _settings(project, _given(arguments, Settings)))
    summary = fit_summary(project, found, arguments.predict, arguments.fitted)
    if find is solve and _DESCENT_OPTIONS & vars(arguments).keys():
        summary["notes"].append("The options for descent have no effect without --solver descent.")
    return summary


def _how_to_choose(error: Ambiguous) -> str:
    if error.option == "day_first":
        return "Choose with --day-first or --month-first."
    return f"Choose with --{error.option.replace('_', '-')}."


def _tell(text: str) -> None:
    print(" ".join(text.splitlines()), file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = _parser().parse_args(argv)
    try:
        summary = _summary(arguments)
        for note in summary["notes"]:
            _tell(f"note: {note}")
        print(json.dumps(summary, allow_nan=False) if arguments.json else summary_text(summary), flush=True)
    except Ambiguous as error:
        _tell(f"mvlr-fit: {error} {_how_to_choose(error)}")
    except InputError as error:
        _tell(f"mvlr-fit: {error}")
    except MemoryError:
        _tell("mvlr-fit: There is not enough memory for this. Use fewer rows or terms.")
    except OSError as error:
        # A broken pipe is a reader that has seen enough, as `head` does.
        if not isinstance(error, BrokenPipeError):
            _tell(f"mvlr-fit: Cannot write the result: {error.strerror}.")
        # This keeps Python's flush at exit quiet.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    return 1
