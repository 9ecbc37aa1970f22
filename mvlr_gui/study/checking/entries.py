"""The columns of a log, and which of them are the step, θ and J."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from engine import InputError, Problem
from engine.run import MAX_STEPS
from engine.slips import Log
from engine.types import Array, Indices, Mask
from mvlr_gui.study.text.numbers import counted, parse_number, quoted

STEP_NAMES = "steps?|iterations?|iter|it|epoch|i"
COST_NAMES = "j_history|cost_history|j|costs?|loss|mse"
_ROLES = re.compile(
    rf"(?P<step>{STEP_NAMES})|(?P<cost>{COST_NAMES})(?:\(.*\))?|(?P<intercept>b|bias|intercept)"
    r"|(?P<weight>theta|θ|w)(?:_history)?[ _\[(]*(?P<index>\d*)[\])]?"
)
LIST_OF_COSTS = 10  # A lone row that is this much wider than θ is a list of J.
ROWS_COMPARED = 3


@dataclass(frozen=True, eq=False)
class Entries:
    names: tuple[str, ...]
    values: Array
    written: Mask
    scientific: Mask

    @staticmethod
    def of(columns: Mapping[str, Sequence[str]]) -> "Entries":
        """Rows and columns without a number, such as a repeated header, are left out."""
        cells = [[_number(text) for text in texts] for texts in columns.values()]
        written = np.array([[cell is not None for cell in column] for column in cells], bool).T
        if not written.any():
            raise InputError("The log has no numbers yet.")
        scientific = np.array([["e" in text or "E" in text for text in texts] for texts in columns.values()])
        kept = np.ix_(written.any(axis=1), written.any(axis=0))
        names = tuple(name for name, cells in zip(columns, written.T, strict=True) if cells.any())
        return Entries(names, np.array(cells, float).T[kept], written[kept], scientific.T[kept])

    @property
    def has_log_names(self) -> bool:
        """Whether the names are mostly those of a log, and so this is no data set."""
        roles = [_role(name) for name in self.names if not name.startswith("column_")]
        known = [role for role in roles if role]
        return len(known) > 0.7 * len(roles) and any(role["weight"] or role["cost"] for role in known)

    def log_for(self, problem: Problem) -> Log:
        """Of a file to which several runs were added, the last."""
        if names := self._names_if_turned(problem):
            return Entries(names, self.values.T, self.written.T, self.scientific.T).log_for(problem)
        step, thetas, cost = self._bare_places(problem) if self.is_bare else self._named_places(problem)
        places = np.array([*(thetas or [-1] * problem.size), -1 if cost is None else cost])
        written = self.written[:, places] & (places >= 0)
        rows, numbers = np.flatnonzero(written.any(axis=1)), None
        if step is not None:
            rows = rows[self.written[rows, step]]
            numbers = _step_numbers(self.values[rows, step])
            run = _last_run(numbers)
            rows, numbers = rows[run], numbers[run]
        chosen = np.ix_(rows, places)
        return Log.of(self.values[chosen], written[rows], self.scientific[chosen], numbers)

    @np.errstate(all="ignore")
    def _names_if_turned(self, problem: Problem) -> tuple[str, ...]:
        """A list of J may be printed in a row, and a final θ saved as a column."""
        (rows, columns), values = self.values.shape, self.values.ravel()
        if rows == 1 and columns >= problem.size + LIST_OF_COSTS and not (values < 0).any():
            return ("J",)
        if columns == 1 and rows == problem.size > 1 and self.is_bare:
            first_cost = problem.cost(np.zeros(rows))
            is_no_cost = problem.cost(values) < first_cost and not 0.1 < values[0] / first_cost < 2.1
            if is_no_cost or (values < 0).any():
                return tuple(f"theta{j}" for j in range(rows))
        return ()

    @property
    def is_bare(self) -> bool:
        """Whether no column but the step has a name."""
        names = self.names[1:] if (role := _role(self.names[0])) and role["step"] else self.names
        return all(re.fullmatch(r"(column_)?\d+", name) for name in names)

    def _named_places(self, problem: Problem) -> tuple[int | None, list[int], int | None]:
        roles = {place: role for place, name in enumerate(self.names) if (role := _role(name))}

        def having(kind: str) -> list[int]:
            return [place for place, role in roles.items() if role[kind]]

        weights = sorted(having("weight"), key=lambda place: int(roles[place]["index"] or 0))
        thetas = having("intercept") + weights
        if not thetas and not having("cost"):
            raise InputError(
                f"This is no log of a descent: its columns are {quoted(self.names)}. "
                "Name them step, J, theta0, theta1, … or w1, w2, …, b."
            )
        if thetas and len(thetas) != problem.size:
            others = [name for place, name in enumerate(self.names) if place not in roles]
            may_be_weights = len(thetas) < problem.size <= len(thetas) + len(others)
            advice = f" If {quoted(others)} hold weights, name them w1, w2, …" if may_be_weights else ""
            has = f"The log has {counted(len(thetas), 'parameter')}"
            raise _wrong_width(has, len(thetas), problem, advice)
        return next(iter(having("step")), None), thetas, next(iter(having("cost")), None)

    def _bare_places(self, problem: Problem) -> tuple[int | None, list[int], int | None]:
        places, step = list(range(len(self.names))), None
        may_count = len(places) == 2 or len(places) > problem.size
        if _role(self.names[0]) or (may_count and _counts(self.values[:, 0])):
            step = places.pop(0)
        if len(places) == 1:
            return step, [], places[0]
        if len(places) == problem.size:
            return step, places, None
        if step is not None and len(places) == problem.size + 1:
            orders = [(places[:-1], places[-1]), (places[1:], places[0])]
            if orders := [(thetas, cost) for thetas, cost in orders if (self.values[:, cost] > 0).any()]:
                return step, *min(orders, key=lambda order: self._misfit(problem, *order))
        has = f"The log has {counted(len(places), 'column')} without names"
        raise _wrong_width(has, len(places), problem, " If one is J or the step, name the columns.")

    @np.errstate(all="ignore")
    def _misfit(self, problem: Problem, thetas: list[int], cost: int) -> float:
        """How far, in the first rows, one column is from being the J of the others."""
        first = self.values[:ROWS_COMPARED]
        ratios = first[:, cost] / problem.costs(first[:, thetas])
        return float(np.nan_to_num(np.abs(np.log(ratios)), nan=100, posinf=100).sum())


def _role(name: str) -> re.Match[str] | None:
    return _ROLES.fullmatch(normalize("NFKC", name).casefold().strip("# "))


def _number(text: str) -> float | None:
    with suppress(ValueError):
        return float(text)
    # A program writes 1,234 with a decimal comma far more often than as a whole number in groups.
    with suppress(ValueError):
        return float(text.replace(",", "."))
    with suppress(InputError):
        return parse_number(text)
    return {"∞": np.inf, "-∞": -np.inf, "#NUM!": np.nan, "-nan(ind)": np.nan}.get(text)


def _counts(values: Array) -> bool:
    """Whether a column counts steps: in ones, twos or fives times a power of ten, from the beginning."""
    if len(values) < 3 or not np.isfinite(values).all() or (values % 1).any():
        return False
    gaps = np.diff(values)
    gap = gaps[len(gaps) // 2]
    is_round = f"{gap:.0f}".rstrip("0") in ("1", "2", "5", "25", "15")
    return bool(is_round and (gaps > 0).all() and (gaps[1:-1] == gap).all() and 0 <= values[0] <= gap)


def _step_numbers(values: Array) -> Indices:
    if not len(values):
        raise InputError("The log has no step with θ or J yet.")
    if not (fine := (values >= 0) & (values <= MAX_STEPS) & (values == np.round(values))).all():
        raise InputError(
            f"The log’s steps must be whole numbers from 0 to {MAX_STEPS:,}, not {values[fine.argmin()]:g}."
        )
    return values.astype(np.intp)


def _last_run(numbers: Indices) -> Indices:
    """Its rows in the order of their steps. Of a step that was written twice, the later one."""
    gaps = np.diff(numbers)
    is_newest_first = len(gaps) > 1 and (gaps < 0).all()
    first = 0 if is_newest_first else 1 + np.flatnonzero(gaps < 0).max(initial=-1)
    _, from_end = np.unique(numbers[first:][::-1], return_index=True)
    return len(numbers) - 1 - from_end


def _wrong_width(has: str, count: int, problem: Problem, advice: str = "") -> InputError:
    terms = counted(problem.size - problem.intercept, "weight")
    model = f"θ₀ and {terms}" if problem.intercept else f"{terms} and no intercept"
    guess = "Choose the same features here as in your program."
    if count == problem.size - 1 and problem.intercept:
        guess = "Either the log leaves out θ₀, or your program has one feature fewer."
    return InputError(
        f"{has}, but this model has {counted(problem.size, 'parameter')}: {model}. {guess}{advice}"
    )
