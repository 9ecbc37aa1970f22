"""The model that a newly opened table starts with."""

import re

import numpy as np

from engine import InputError
from mvlr_gui.study.data.formulas import parse_formula
from mvlr_gui.study.data.table import Column, Table
from mvlr_gui.study.project.settings import Settings

MOST_FEATURES = 50  # With more on offer, the model starts from the strongest few.
FEW_TERMS = 20
MOST_LEVELS = 10
EXAMINED_ROWS = 2_000

_IDENTIFIERS = {
    "id",
    "uid",
    "uuid",
    "zip",
    "zipcode",
    "postcode",
    "phone",
    "ssn",
    "isbn",
    "sku",
    "identifier",
}
_COUNTERS = {"no", "nr", "num", "number", "index", "idx", "row", "rownames", "serial", "key", "code", "obs"}
_COUNTERS |= {"record", "subject", "participant", "respondent"}
_CALENDAR = {"year", "yr", "quarter", "month"}
_UNNAMED = {"column", "unnamed"}
# Words that often name what is to be predicted, the surest first.
_OUTCOMES = (
    {"y", "target", "response", "outcome", "label"},
    {"price", "saleprice", "sales", "charges", "salary", "rent", "revenue", "profit", "mpg", "medv"},
    {"preis", "prix", "precio", "prezzo", "preço", "miete", "loyer", "umsatz", "gehalt", "salaire"},
    {"cost", "value", "count", "cnt", "yield", "strength", "quality", "output"},
)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_identifier(column: Column, table: Table) -> bool:
    """Whether the column numbers or names its rows, and so says nothing about them."""
    words, values = _words(column.name), column.usable[:EXAMINED_ROWS]
    values = values[~np.isnan(values)]
    if column.kind == "date" or not len(values) or (values % 1).any():
        return False
    first, last = (words[0], words[-1]) if words else ("", "")
    if last in _IDENTIFIERS or first == "id" or (first in _IDENTIFIERS and last in _COUNTERS):
        return True
    # pandas and R leave their row labels unnamed, and keep them through filtering and shuffling.
    if column.name == "column_1" and not any(other.name == "column_2" for other in table.columns[1:2]):
        return True
    if re.fullmatch(r"Unnamed: 0(\.\d+)*", column.name):
        return True
    if column.kind != "number" or len(np.unique(values)) < len(values):
        return False
    if column.name.strip() == "#" or (last in _COUNTERS and len(words) == 1 and last != "no"):
        return True
    # "Price index" and "amount paid" only end as counters do, so the place or the values must agree.
    ends_so = last in _COUNTERS or (last.endswith("id") and not last.endswith(("paid", "acid")))
    if ends_so and (column is table.columns[0] or np.ptp(values) < 2 * len(column.values)):
        return True
    # In a short table, 1, 2, 3… under a real name is as likely to be hours or doses.
    counts_up = values[0] in (0, 1) and (values[1:] > values[:-1]).all() and values[-1] <= 1.1 * len(values)
    return bool(counts_up and (len(values) >= 30 or set(words) <= _UNNAMED))


def _varies(column: Column) -> bool:
    def spreads(rows: int | None) -> bool:
        return bool(np.fmin.reduce(column.usable[:rows]) < np.fmax.reduce(column.usable[:rows]))

    return spreads(EXAMINED_ROWS) or spreads(None)


@np.errstate(all="ignore")
def _strength(column: Column, target: Column) -> float:
    every = 1 + len(column.values) // EXAMINED_ROWS
    x, y = column.usable[::every], target.usable[::every]
    known = ~np.isnan(x + y)
    if known.sum() < 2:
        return 0.0
    x, y = x[known] - x[known].mean(), y[known] - y[known].mean()
    return float(np.nan_to_num(abs(x @ y) / np.sqrt(x @ x)))


def _default_target(numbers: list[Column]) -> Column:
    # "y" beside "x" and "z" is a coordinate, not an outcome.
    is_coordinate = {"x", "y", "z"} <= {column.name.lower() for column in numbers}
    for outcomes in _OUTCOMES:
        for column in reversed(numbers):
            if outcomes.intersection(_words(column.name)) - ({"y"} if is_coordinate else set()):
                return column
    measured = [column for column in numbers if column.name.lower() not in _CALENDAR]
    return (measured or numbers)[-1]


def default_settings(table: Table, target_name: str = "") -> Settings:
    """The target, unless one is given, and the features that can sensibly predict it."""
    rows = table.row_count
    filled = [c for c in table.columns if rows and c.missing_count <= rows / 2 and _varies(c)]
    sound = [column for column in filled if not is_identifier(column, table)]
    numbers = [column for column in sound if column.kind == "number"]
    on_offer = numbers or [column for column in table.columns if column.kind == "number"]
    if not target_name and not on_offer:
        return Settings()
    target = table.column(target_name) if target_name else _default_target(on_offer)

    # A gappy column would cost the fit many rows.
    others = [column for column in sound if column is not target]
    full = [column for column in others if column.missing_count <= target.missing_count + rows / 10] or others
    chosen = [column for column in full if column.kind == "number"]
    room = max(rows - target.missing_count - 2, 1)
    if len(chosen) > min(MOST_FEATURES, room):
        chosen = sorted(chosen, key=lambda column: -_strength(column, target))[: min(FEW_TERMS, room)]
    terms = len(chosen)
    for column in full:
        added = len(column.levels) - 1
        if column.kind == "category" and added < MOST_LEVELS and terms + added <= min(FEW_TERMS, rows / 2):
            chosen.append(column)
            terms += added
    if not chosen:
        # With nothing else to go on, a date or a counter is the x of a time series.
        spare = [c for c in (*others, *filled) if c is not target and c.kind in ("number", "date")]
        chosen = [c for c in spare if not _IDENTIFIERS.intersection(_words(c.name))][:1]
    return Settings(
        target.name, in_model_order(table, [column.name for column in table.columns if column in chosen])
    )


def in_model_order(table: Table, features: list[str]) -> tuple[str, ...]:
    """Categories go last, so that the contour plot opens on two numbers."""
    categories = {column.name for column in table.columns if column.kind == "category"}
    return tuple(sorted(features, key=categories.__contains__))


def retargeted(table: Table, settings: Settings, target: str) -> Settings:
    """Settings for another target. Features that use it are dropped, and replaced if none is left."""

    def uses_target(feature: str) -> bool:
        try:
            return target in parse_formula(feature, table).columns
        except InputError:
            return False

    kept = tuple(feature for feature in settings.features if not uses_target(feature))
    return settings.changed(target=target, features=kept or default_settings(table, target).features)
