"""The lab report, as one HTML page. It keeps to the part of HTML that Qt can also set as a PDF."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from html import escape

import numpy as np

from engine import Model
from engine.progress import Progress
from mvlr_gui import __version__
from mvlr_gui.study.data.table import Column, date_text
from mvlr_gui.study.descent.comparison import RUN_HEADERS, run_rows
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.fit.equation import IN_FULL, Equation
from mvlr_gui.study.model.inference import Coefficients, fit_figures
from mvlr_gui.study.project.project import Pin, Project
from mvlr_gui.study.project.settings import SETTINGS
from mvlr_gui.study.solvers.solvability import has_inverse
from mvlr_gui.study.text.latex import Latex
from mvlr_gui.study.text.notation import notation_named
from mvlr_gui.study.text.numbers import counted, format_number, listed
from mvlr_gui.study.text.typesetting import formula_html

MOST_ROWS = 100
PAGE_WIDTH = 640
"""In pixels. It fits between the margins of A4 and of Letter."""

_BROWSER_STYLE = f"body {{ max-width: {PAGE_WIDTH}px; margin: 24px auto; }} img {{ max-width: 100%; }}"
_STYLE = """
body { font-family: sans-serif; font-size: 10pt; color: #1b2330; background: #ffffff; }
h2 { color: #0068b0; margin-top: 22px; margin-bottom: 6px; }
h3 { margin-top: 14px; margin-bottom: 4px; }
p { margin-top: 6px; margin-bottom: 6px; }
table { border-collapse: collapse; margin-top: 6px; margin-bottom: 6px; font-size: 9pt; }
th, td { padding: 3px 6px; border-bottom: 1px solid #d3d8e0; overflow-wrap: anywhere; }
table.wide { font-size: 7.5pt; }
table.wide th, table.wide td { padding: 3px; }
th { background: #f1f3f6; }
.muted { color: #5b6676; }
.equation { font-weight: bold; }
.typed { white-space: pre-wrap; }
"""


@dataclass(frozen=True)
class Illustration:
    title: str
    png: bytes
    width: float
    """As shown. The picture itself has twice the pixels."""


def report_html(
    project: Project,
    results: Results,
    pinned: Mapping[Pin, Results],
    illustrations: Sequence[Illustration],
    progress: Progress,
    *,
    for_browser: bool = True,
) -> str:
    style = _STYLE + _BROWSER_STYLE if for_browser else _STYLE
    sections = {
        "Data": _data(project, results),
        "Settings": _settings(project, results),
        "Method": _method(project, results),
        "Results": _results(project, results, progress),
        "Plots": [f'<p align="center">{" ".join(map(_image, illustrations))}</p>'] if illustrations else [],
        "Pinned runs": _pins(results, pinned),
        "Answers": _answers(project),
        "Notes": [_paragraph(project.notes, "typed")] if project.notes.strip() else [],
    }
    bodies = {title: "\n".join(parts) for title, parts in sections.items()}
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(project.title)}: lab report</title><style>{style}</style></head>",
            f"<body><h1>{escape(project.title)}</h1>",
            _paragraph(f"Lab report, {date.today().isoformat()}. Made with MVLR Lab {__version__}.", "muted"),
            *(f"<h2>{title}</h2>\n{body}" for title, body in bodies.items() if body),
            "</body></html>\n",
        ]
    )


def _paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>' if text else ""


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]], words: Sequence[int] = (0,)) -> str:
    """`words` are the columns that are not numbers, and so stand to the left."""

    def line(tag: str, cells: Sequence[str]) -> str:
        sides = ("left" if place in words else "right" for place in range(len(cells)))
        pairs = zip(sides, map(escape, cells), strict=True)
        return "<tr>" + "".join(f'<{tag} align="{side}">{text}</{tag}>' for side, text in pairs) + "</tr>"

    head = f"<thead>{line('th', headers)}</thead>" if headers else ""
    kind = "wide" if len(headers) > 6 else "plain"
    return "\n".join(
        [f'<table class="{kind}" width="100%">{head}', *(line("td", row) for row in rows), "</table>"]
    )


def _left_out(total: int, where: str = "") -> str:
    text = f"The first {MOST_ROWS} of {total:,} are listed. {where}"
    return _paragraph(text, "muted") if total > MOST_ROWS else ""


def _image(illustration: Illustration) -> str:
    source = f"data:image/png;base64,{b64encode(illustration.png).decode()}"
    # A narrow plot takes half the page, so that two stand side by side.
    width = (
        PAGE_WIDTH - 4
        if illustration.width > 0.7 * PAGE_WIDTH
        else min(round(illustration.width), PAGE_WIDTH // 2 - 8)
    )
    return f'<img src="{source}" width="{width}" alt="{escape(illustration.title)}">'


def _data(project: Project, results: Results) -> Iterator[str]:
    data, table = results.data, results.data.table
    size = f"{counted(table.row_count, 'row')} and {counted(len(table.columns), 'column')}"
    yield _paragraph(project.origin)
    yield _paragraph(
        f"The table has {size}. The fit uses {counted(len(data.training), 'row')}, summed up here."
    )
    yield from (_paragraph(note, "muted") for note in project.reading_notes)
    columns = (data.target, *data.encoding.inputs)
    rows = [_column_summary(column, results) for column in columns[:MOST_ROWS]]
    yield _table(["Column", "Kind", "Minimum", "Mean", "Maximum", "σ"], rows, words=(0, 1))
    yield _left_out(len(columns))


def _column_summary(column: Column, results: Results) -> list[str]:
    if column.kind == "category":
        levels = results.data.encoding.level_names(column.name)
        return [column.name, f"category: {listed(levels, most=4)}", *"––––"]
    values = column.usable[results.data.training.positions]
    ends, spread = (values.min(), values.mean(), values.max()), format_number(float(np.std(values)))
    if column.kind == "date":
        return [column.name, "date", *(date_text(np.floor(day)) for day in ends), f"{spread} days"]
    kind = f"number ({column.unit})" if column.unit else "number"
    return [column.name, kind, *map(format_number, ends), spread]


def _settings(project: Project, results: Results) -> Iterator[str]:
    rows = []
    for name, value in results.as_run.in_play.items():
        text, is_automatic = SETTINGS[name].text(value), value and getattr(results.settings, name) is None
        rows.append((SETTINGS[name].title, f"{text} (automatic)" if is_automatic else text))
    rows.append(("Notation", notation_named(project.view.notation).title.partition(": ")[2]))
    yield _table([], rows, words=(0, 1))


def _equation(results: Results, model: Model) -> str:
    return _paragraph(Equation.of(results, model, replace(IN_FULL, most_terms=MOST_ROWS)).text, "equation")


def _method(project: Project, results: Results) -> Iterator[str]:
    latex = Latex(notation_named(project.view.notation), results.problem)
    formulas = {
        "Scaling": [] if results.settings.scaling == "none" else [latex.scaling],
        "Hypothesis": [latex.hypothesis],
        "Cost": [latex.cost],
        "Gradient": latex.gradient,
        "Update": latex.update(results.run.optimiser),
        "Normal equation": [latex.normal_equation(has_inverse(results))],
    }
    yield '<table width="100%">'
    for title, lines in formulas.items():
        if written := "<br>".join(formula_html(line, 15, "#1b2330") for line in lines):
            yield f'<tr><td valign="middle">{title}</td><td>{written}</td></tr>'
    yield "</table>"
    if results.problem.ridge:
        yield _paragraph("D is diagonal: 1 for each scaled term, and 0 for an intercept.", "muted")


def _results(project: Project, results: Results, progress: Progress) -> Iterator[str]:
    notation, run, exact = notation_named(project.view.notation), results.run, results.exact
    yield "<h3>The exact solution</h3>"
    yield _equation(results, exact.model)
    coefficients = Coefficients.of(results)
    places = range(min(len(coefficients), MOST_ROWS))
    yield _table(coefficients.headers, [coefficients.row(place, notation) for place in places])
    yield _left_out(len(coefficients), "The CSV export of the coefficients has them all.")
    yield _paragraph(coefficients.omission, "muted")
    figures = [(figure.name, figure.text, figure.meaning) for figure in fit_figures(results, progress)]
    yield _table(["Figure", "Value", "Meaning"], figures, words=(0, 2))
    yield from (_paragraph(message.text) for message in results.notes)
    yield "<h3>Gradient descent</h3>"
    if run.model:
        yield _equation(results, run.model)
    yield from (_paragraph(message.text) for message in results.diagnoses)
    first, last, least = (format_number(cost, 6) for cost in (run.costs[0], run.costs[-1], exact.cost))
    yield _paragraph(
        f"J went from {first} to {last} in {counted(run.steps, 'step')}. Its minimum is {least}."
    )


def _pins(results: Results, pinned: Mapping[Pin, Results]) -> Iterator[str]:
    if not pinned:
        return
    runs = {f"Pin {pin.number}": each for pin, each in pinned.items()} | {"Current": results}
    yield _table(RUN_HEADERS, run_rows(runs), words=(0, 1, 2))


def _answers(project: Project) -> Iterator[str]:
    for question, answer in project.answers:
        yield _paragraph(question, "muted")
        yield _paragraph(answer, "typed")
