"""Checking, adding and removing formula features, and the help given while one is typed."""

import re
from dataclasses import replace

import numpy as np

from engine import InputError
from mvlr_gui.study.data.encoding import columns_used
from mvlr_gui.study.data.formulas import FUNCTIONS, Formula, as_operand, parse_formula
from mvlr_gui.study.project.project import Project

MOST_COMPLETIONS = 50

COMMON_FORMULAS = {
    "square": ("a²", "{a}^2"),
    "root": ("√a", "sqrt({a})"),
    "log": ("log a", "log({a})"),
    "inverse": ("1/a", "1/{a}"),
    "product": ("a×b", "{a}*{b}"),
    "ratio": ("a/b", "{a}/{b}"),
}
"""By name: the label, and the pattern."""


def common_formula(name: str, a: str, b: str) -> str:
    return COMMON_FORMULAS[name][1].format(a=as_operand(a), b=as_operand(b))


def columns_needed(name: str) -> int:
    return COMMON_FORMULAS[name][1].count("{")


def operands(project: Project) -> list[str]:
    """The columns that a formula may use."""
    numeric = (column.name for column in project.table.columns if column.kind in ("number", "date"))
    return [name for name in numeric if name != project.settings.target]


def formulas_of(project: Project) -> list[str]:
    """On offer or in use."""
    texts = dict.fromkeys((*project.formulas, *project.settings.features))
    return [text for text in texts if text not in project.table.by_name]


def completions(names: list[str], typed: str) -> tuple[int, list[str]]:
    """Where the name that ends `typed` starts, and what may replace it."""
    is_quoted = typed.count("`") % 2
    start = typed.rindex("`") if is_quoted else len(re.sub(r"[\w.]+$", "", typed))
    word = typed[start + is_quoted :].casefold()
    if not is_quoted and not re.search(r"[^\d.]", word):
        return start, []
    found = [name for name in names if word in name.casefold()]
    found.sort(key=lambda name: not name.casefold().startswith(word))
    offers = [as_operand(name) for name in found[:MOST_COMPLETIONS]]
    offers += [f"{name}(" for name in FUNCTIONS if name.startswith(word) and not is_quoted]
    return start, [] if offers == [typed[start:]] else offers


def _readable(project: Project, texts: tuple[str, ...]) -> list[Formula]:
    """A formula stops being readable when one of its columns is deleted."""
    formulas = []
    for text in texts:
        try:
            formulas.append(parse_formula(text, project.table))
        except InputError:
            continue
    return formulas


def checked_formula(project: Project, text: str) -> Formula:
    """The formula, if it has a value in every row that the fit would use. It keeps a known spelling."""
    table, settings = project.table, project.settings
    if not text.strip():
        raise InputError("Type a formula first, such as width*depth.")
    formula = parse_formula(text.strip(), table)
    if settings.target in formula.columns:
        raise InputError(f"“{settings.target}” is the target, so no feature can use it.")
    if isinstance(formula.root, str):
        raise InputError(f"“{formula.root}” is a column already. Tick it under Features.")
    features = _readable(project, settings.features)
    used = np.ones(table.row_count, bool)
    used[table.switched_off] = False
    for name in (settings.target, *columns_used([*features, formula])):
        if name in table.by_name:
            used &= ~table.column(name).missing
    if not len(rows := np.flatnonzero(used)):
        raise InputError(f"No row in use has all that “{formula.text}” and the other features need.")
    formula.evaluate({name: table.column(name).usable[rows] for name in formula.columns}, rows)
    known = (*features, *_readable(project, project.formulas))
    return next((other for other in known if other.root == formula.root), formula)


def with_formula(project: Project, formula: Formula, use_columns: bool | None = None) -> Project:
    """The formula in use. Its own columns are put in, taken out, or with None left as they are."""
    features = project.settings.features
    if use_columns:
        features += formula.columns
    elif use_columns is not None:
        features = tuple(name for name in features if name not in formula.columns)
    formulas = tuple(dict.fromkeys((*formulas_of(project), formula.text)))
    chosen = {*features, formula.text}
    ordered = tuple(name for name in (*project.table.by_name, *formulas) if name in chosen)
    return replace(project, formulas=formulas, settings=project.settings.changed(features=ordered))


def without_formula(project: Project, text: str) -> Project:
    """If it was the only feature, its columns take its place."""
    features = tuple(name for name in project.settings.features if name != text)
    if project.settings.features == (text,):
        features = tuple(columns_used(_readable(project, (text,))))
    formulas = tuple(other for other in project.formulas if other != text)
    return replace(project, formulas=formulas, settings=project.settings.changed(features=features))
