"""What the data table shows: raw data or the design matrix, with ŷ and the residuals beside it."""

from dataclasses import dataclass
from functools import cached_property

from mvlr_gui.study.data.table import Column, Table
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.sheet.facts import QUICK_CELLS, Facts, Source, is_at_hand, measure
from mvlr_gui.study.text.notation import display_name
from mvlr_gui.study.text.numbers import SUBSCRIPT, counted, quoted, typed_number

MODES = {"raw": "Raw data", "design": "Design matrix", "scaled": "Scaled matrix"}
FIT_NAMES = ("ŷ", "residual")
INFLUENCE_REMARKS = {
    "leverage": "How unusual the row’s features are: xᵀ(XᵀX)⁻¹x.",
    "studentised": "The residual over its own standard error, s·√(1 − leverage).",
    "Cook’s D": "Cook’s distance: how far the fit would move without the row.",
}


@dataclass(frozen=True)
class Heading:
    title: str
    symbol: str
    facts: Facts
    remark: str
    """What the column is, and which rows its facts are of."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """Its columns are counted by `place`, and its rows are the table's."""

    table: Table
    target: str = ""
    results: Results | None = None
    """They may trail the table."""
    wanted_mode: str = "raw"
    shows_influence: bool = False
    shows_fit: bool = True

    @cached_property
    def design(self) -> Results | None:
        """The results whose design matrix is on show. Without any, the raw data is."""
        results = self.results
        if self.wanted_mode not in ("design", "scaled") or not results:
            return None
        if not results.data.outcome.formula.is_column:
            return self.aligned
        return results if results.data.target.name in self.table.by_name else None

    @property
    def mode(self) -> str:
        return self.wanted_mode if self.design else "raw"

    @property
    def aligned(self) -> Results | None:
        """The results, unless rows have come or gone since."""
        results = self.results
        return results if results and results.data.table.row_count == self.table.row_count else None

    @cached_property
    def names(self) -> list[str]:
        """Of the columns or terms. ŷ and the residuals stand after them."""
        if self.design:
            return [*self.design.data.parameter_names, self.design.data.target.name]
        return list(self.table.by_name)

    @property
    def fit_names(self) -> tuple[str, ...]:
        if not self.shows_fit:
            return ()
        return (*FIT_NAMES, *INFLUENCE_REMARKS) if self.shows_influence else FIT_NAMES

    @property
    def width(self) -> int:
        return len(self.names) + len(self.fit_names) if self.names else 0

    def name(self, place: int) -> str:
        return self.names[place] if place < len(self.names) else self.fit_names[place - len(self.names)]

    def stored(self, place: int) -> Column | None:
        """The table's own column at this place, unless what stands there is worked out."""
        if self.design:
            y = self.design.data.target
            return self.table.by_name.get(y.name, y) if place == len(self.names) - 1 else None
        return self.table.columns[place] if 0 <= place < len(self.names) else None

    def editable(self, place: int) -> Column | None:
        return None if self.design else self.stored(place)

    def places_of(self, name: str) -> list[int]:
        """Where a column or a term shows: as itself, or else as what it is made from or goes into."""
        if name in self.names:
            return [self.names.index(name)]
        if not self.results:
            return []
        data = self.results.data
        if self.design:
            return [term + data.reduction.intercept for term in data.terms_using.get(name, [])]
        if name not in data.term_names:
            return []
        term = data.term_names.index(name)
        return [place for place, known in enumerate(self.names) if term in data.terms_using.get(known, [])]

    def unmeasured(self) -> list[Source]:
        """What must be measured in the background before every heading has its facts."""
        if self.design:
            sources: list[Source] = [
                self.design.data.reduction,
                *filter(None, [self.stored(len(self.names) - 1)]),
            ]
        else:
            sources = list(self.table.columns) if self.table.row_count > QUICK_CELLS else []
        return [source for source in sources if not is_at_hand(source)]

    def heading(self, place: int, step: int | None) -> Heading:
        """`step` is that of the descent which ŷ follows, or None for the exact solution."""
        if column := self.stored(place):
            return self._column_heading(column)
        if self.design and place < len(self.names):
            return _term_heading(self.design, place, self.mode == "scaled")
        if remark := INFLUENCE_REMARKS.get(self.name(place)):
            return Heading(self.name(place), "", Facts("exact" if self.results else ""), remark)
        model = "the exact solution" if step is None else f"descent at step {step:,}"
        facts = Facts(("exact" if step is None else f"step {step:,}") if self.results else "")
        if place == len(self.names):
            return Heading(
                FIT_NAMES[0], "", facts, f"What {model} predicts for each row’s {self.target or 'target'}."
            )
        return Heading(FIT_NAMES[1], "", facts, f"y − ŷ, for {model}.")

    def why_left_out(self, row: int) -> str:
        if row in self.table.switched_off:
            return "Left out of the fit: this row is switched off."
        if not self.aligned:
            return ""
        data = self.aligned.data
        if data.incomplete[row]:
            lacking = [
                each.name for each in (*data.outcome.sources, *data.encoding.inputs) if each.missing[row]
            ]
            return f"Left out of the fit: this row lacks {quoted(lacking)}."
        if row in data.held_out.positions:
            return "Held out: the fit is judged on this row, not fitted to it."
        return ""

    def _column_heading(self, column: Column) -> Heading:
        title = f"{column.name} ({column.unit})" if column.unit else column.name
        symbol = "y" if column.name == self.target else self._symbol(column.name)
        title = "" if title == symbol else title
        if not is_at_hand(column):
            return Heading(title, symbol, Facts(), "")
        if column.kind in ("number", "date"):
            low, high, mean, sigma = measure(column)
            facts = Facts.of(low, high, mean, sigma, column.kind == "date")
        else:
            facts = Facts(counted(len(column.levels), "level") if column.kind == "category" else "text")
        filled = counted(len(column.values) - column.missing_count, "value")
        remark = f"A {column.kind} column with {filled} and {column.missing_count:,} missing."
        if codes := ", ".join(map(typed_number, column.missing_codes)):
            remark += f" Marked as missing: {codes}."
        return Heading(title, symbol, facts, remark)

    def _symbol(self, name: str) -> str:
        if self.results and self.results.data.outcome.formula.columns == (name,):
            return "in y"
        if not self.results or not (terms := self.results.data.terms_using.get(name)):
            return ""
        own = [term for term in terms if self.results.data.features_of(term) == [name]]
        if not own:
            return f"in {_x(terms[0] + 1)}" + ("…" if len(terms) > 1 else "")
        return _x(own[0] + 1) + (f"…{_x(own[-1] + 1)}" if len(own) > 1 else "")


def _x(number: int) -> str:
    return "x" + str(number).translate(SUBSCRIPT)


def _term_heading(results: Results, place: int, scaled: bool) -> Heading:
    data, problem = results.data, results.problem
    if (term := place - problem.intercept) < 0:
        return Heading(
            "", _x(0), Facts("always 1"), "The constant that the intercept multiplies. Never scaled."
        )
    facts = Facts()
    if is_at_hand(data.reduction):
        low, high, mean, sigma = measure(data.reduction)[:, term]
        if scaled:
            offset, factor = (
                problem.scaling.offset[term],
                ~problem.constant[term] / problem.scaling.divisor[term],
            )
            low, high, mean = ((value - offset) * factor for value in (low, high, mean))
            sigma *= factor
        facts = Facts.of(low, high, mean, 0 if data.reduction.flat[term] else sigma)
    remark = f"{'After' if scaled else 'Before'} scaling, over the {counted(problem.m, 'row')} of the fit."
    return Heading(display_name(data.term_names[term]), _x(term + 1), facts, remark)
