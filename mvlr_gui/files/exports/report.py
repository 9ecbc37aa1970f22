"""What the lab report says: the items collected, the fit as it stands, and the answers and notes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from engine import Model
from engine.progress import Progress
from mvlr_gui import __version__
from mvlr_gui.files.exports.report_markup import item_html, page, paragraph, pictures, table
from mvlr_gui.study.data.table import Column, date_text
from mvlr_gui.study.descent.comparison import RUN_HEADERS, run_rows
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.fit.equation import IN_FULL, Equation
from mvlr_gui.study.model.inference import Coefficients, fit_figures
from mvlr_gui.study.project.project import Pin, Project
from mvlr_gui.study.project.report import MOST_ROWS, Illustration
from mvlr_gui.study.project.settings import SETTINGS
from mvlr_gui.study.solvers.solvability import has_inverse
from mvlr_gui.study.text.latex import Latex
from mvlr_gui.study.text.notation import notation_named
from mvlr_gui.study.text.numbers import counted, format_number, listed
from mvlr_gui.study.text.typesetting import formula_html


def report_html(
    project: Project,
    results: Results | None,
    pinned: Mapping[Pin, Results],
    illustrations: Sequence[Illustration],
    progress: Progress,
    *,
    for_browser: bool = True,
) -> str:
    """With no `results`, it leaves out the fit."""
    report = project.report
    sections: dict[str, Iterable[str]] = {
        "Work": [item_html(item, number) for number, item in enumerate(report.items, start=1)]
    }
    if results:
        sections |= {
            "Data": _data(project, results),
            "Settings": _settings(project, results),
            "Method": _method(project, results),
            "Results": _results(project, results, progress),
            "Plots": [pictures(illustrations)],
            "Pinned runs": _pins(results, pinned),
        }
    sections |= {"Answers": _answers(project), "Notes": [paragraph(project.notes, "typed")]}
    made = f"{report.author.strip() or 'Lab report'}, {date.today().isoformat()}."
    byline = f"{made} Made with MVLR Lab {__version__}."
    return page(report.title.strip() or project.title, byline, sections, for_browser)


def _left_out(total: int, where: str = "") -> str:
    text = f"The first {MOST_ROWS} of {total:,} are listed. {where}"
    return paragraph(text, "muted") if total > MOST_ROWS else ""


def _data(project: Project, results: Results) -> Iterator[str]:
    data, whole = results.data, results.data.table
    size = f"{counted(whole.row_count, 'row')} and {counted(len(whole.columns), 'column')}"
    yield paragraph(project.origin)
    yield paragraph(
        f"The table has {size}. The fit uses {counted(len(data.training), 'row')}, summed up here."
    )
    yield from (paragraph(note, "muted") for note in project.reading_notes)
    columns = (data.target, *data.encoding.inputs)
    rows = [_column_summary(column, results) for column in columns[:MOST_ROWS]]
    yield table(["Column", "Kind", "Minimum", "Mean", "Maximum", "σ"], rows, words=(0, 1))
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
    yield table([], rows, words=(0, 1))


def _equation(results: Results, model: Model) -> str:
    return paragraph(Equation.of(results, model, replace(IN_FULL, most_terms=MOST_ROWS)).text, "equation")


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
        yield paragraph("D is diagonal: 1 for each scaled term, and 0 for an intercept.", "muted")


def _results(project: Project, results: Results, progress: Progress) -> Iterator[str]:
    notation, run, exact = notation_named(project.view.notation), results.run, results.exact
    yield "<h3>The exact solution</h3>"
    yield _equation(results, exact.model)
    coefficients = Coefficients.of(results)
    places = range(min(len(coefficients), MOST_ROWS))
    yield table(coefficients.headers, [coefficients.row(place, notation) for place in places])
    yield _left_out(len(coefficients), "The CSV export of the coefficients has them all.")
    yield paragraph(coefficients.omission, "muted")
    figures = [(figure.name, figure.text, figure.meaning) for figure in fit_figures(results, progress)]
    yield table(["Figure", "Value", "Meaning"], figures, words=(0, 2))
    yield from (paragraph(message.text) for message in results.notes)
    yield "<h3>Gradient descent</h3>"
    if run.model:
        yield _equation(results, run.model)
    yield from (paragraph(message.text) for message in results.diagnoses)
    first, last, least = (format_number(cost, 6) for cost in (run.costs[0], run.costs[-1], exact.cost))
    yield paragraph(f"J went from {first} to {last} in {counted(run.steps, 'step')}. Its minimum is {least}.")


def _pins(results: Results, pinned: Mapping[Pin, Results]) -> Iterator[str]:
    if not pinned:
        return
    runs = {f"Pin {pin.number}": each for pin, each in pinned.items()} | {"Current": results}
    yield table(RUN_HEADERS, run_rows(runs), words=(0, 1, 2))


def _answers(project: Project) -> Iterator[str]:
    for answer in project.answers:
        if answer.text:
            yield paragraph(answer.question, "muted")
            yield paragraph(answer.text, "typed")
