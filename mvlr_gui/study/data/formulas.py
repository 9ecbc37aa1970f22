"""Formula features such as width*depth. They are parsed against the operations here, and never executed."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NoReturn, TypeAlias

import numpy as np

from engine.errors import InputError
from engine.types import Array, Indices, Mask
from mvlr_gui.study.data.table import Table
from mvlr_gui.study.text.numbers import listed, listed_rows

MAX_LENGTH = 400  # Tokens. It also bounds the depth of the parser's recursion.

FUNCTIONS: dict[str, np.ufunc] = {
    "sqrt": np.sqrt,
    "log": np.log,
    "ln": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "exp": np.exp,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
}
OPERATORS: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
}
_SPELLINGS = {"**": ["^"], "×": ["*"], "·": ["*"], "÷": ["/"], "−": ["-"], "²": ["^", "2"], "³": ["^", "3"]}
_FAULTS: dict[np.ufunc, str] = {
    np.sqrt: "takes the square root of a negative number",
    np.divide: "divides by zero",
    np.power: "takes a power that is not a finite real number",
    **dict.fromkeys([np.log, np.log10, np.log2], "takes the logarithm of zero or less"),
}

_NAME = r"[^\W\d²³](?:[^\W²³]|\.)*"
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_QUOTED = r"`(?:[^`]|``)+`"
_TOKEN = re.compile(rf"{_NUMBER}|{_NAME}|{_QUOTED}|\*\*|\S")

Node: TypeAlias = "float | str | tuple[np.ufunc, tuple[Node, ...]]"
"""A number, a column's name, or an operation with its operands."""


def as_operand(name: str) -> str:
    """A column's name as it is written in a formula."""
    return name if re.fullmatch(_NAME, name) else f"`{name.replace('`', '``')}`"


def _column_name(token: str) -> str | None:
    if re.fullmatch(_QUOTED, token):
        return token[1:-1].replace("``", "`")
    return token if re.fullmatch(_NAME, token) else None


def renamed(formula: str, old: str, new: str) -> str:
    def swap(token: re.Match[str]) -> str:
        is_call = formula[token.end() :].lstrip().startswith("(")
        return as_operand(new) if _column_name(token[0]) == old and not is_call else token[0]

    return _TOKEN.sub(swap, formula)


@dataclass(frozen=True)
class Formula:
    text: str
    root: Node
    columns: tuple[str, ...]
    """In order of first use."""

    def evaluate(self, values: Mapping[str, Array], rows: Indices | None = None) -> Array:
        """`rows` are the table positions of the values, by which a fault is named."""

        def refuse(operation: np.ufunc, faulty: Mask) -> None:
            fault = _FAULTS.get(operation, "gives a number that is too large")
            if rows is not None and len(rows) == len(faulty):
                fault += f" in {listed_rows(rows[faulty].data)}"
            raise InputError(f"“{self.text}” {fault}.")

        return _value_of(self.root, values, refuse)

    def fails_at(self, values: Mapping[str, Array]) -> Mask:
        """The rows that `evaluate` would refuse."""
        failing = np.zeros(len(values[self.columns[0]]), bool)
        _value_of(self.root, values, lambda _, faulty: np.logical_or(failing, faulty, out=failing))
        return failing


def _value_of(node: Node, values: Mapping[str, Array], on_fault: Callable[[np.ufunc, Mask], object]) -> Array:
    if isinstance(node, str):
        return values[node]
    if isinstance(node, float):
        return np.array([node])
    operation, operands = node
    with np.errstate(all="ignore"):
        result = np.asarray(operation(*[_value_of(operand, values, on_fault) for operand in operands]))
    if not (finite := np.isfinite(result)).all():
        on_fault(operation, ~finite)
    return result


def parse_formula(text: str, table: Table) -> Formula:
    """A column's own name always means that column, whatever signs it holds."""
    if text in table.by_name:
        return Formula(text, text, (text,))
    parser = _Parser(text, table)
    root = parser.sum()
    if parser.tokens:
        parser.refuse_next()
    if not parser.columns:
        parser.fail("it uses no column")
    return Formula(text, root, tuple(parser.columns))


class _Parser:
    """Recursive descent: a method for each level of precedence, loosest first."""

    def __init__(self, text: str, table: Table) -> None:
        self.text, self.table = text, table
        self.columns: dict[str, None] = {}
        self.tokens = [part for token in _TOKEN.findall(text) for part in _SPELLINGS.get(token, [token])]
        self.tokens.reverse()
        if len(self.tokens) > MAX_LENGTH or self.tokens.count("(") > MAX_LENGTH // 8:
            raise InputError(f"The formula “{text[:30]}…” is too long.")

    def fail(self, cause: str) -> NoReturn:
        if bare := self.unquoted():
            cause, hint = f"write the column’s name between backticks, as {as_operand(bare)}", ""
        else:
            hint = self.table.suggestion(self.text)
        raise InputError(f"“{self.text}” is neither a column nor a formula: {cause}.{hint}")

    def unquoted(self) -> str:
        """A column such as “lot size” that stands in the text without the backticks it needs."""
        bare = re.sub(_QUOTED, " ", self.text)
        names = (name for name in self.table.by_name if name in bare and as_operand(name) != name)
        return max((name for name in names if not re.fullmatch(_NUMBER, name)), key=len, default="")

    def refuse_next(self) -> NoReturn:
        """For a token that follows a complete operand."""
        token = self.tokens[-1]
        if token == "(" or _column_name(token) or re.fullmatch(_NUMBER, token):
            self.fail(f"a sign such as * is missing before “{token}”")
        self.fail(f"“{token}” cannot stand here" + "; write decimals with a point" * (token == ","))

    def take(self, *signs: str) -> str | None:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in signs else None

    def chain(self, operand: Callable[[], Node], *signs: str) -> Node:
        node = operand()
        while sign := self.take(*signs):
            node = OPERATORS[sign], (node, operand())
        return node

    def sum(self) -> Node:
        return self.chain(self.product, "+", "-")

    def product(self) -> Node:
        return self.chain(self.signed, "*", "/")

    def signed(self) -> Node:
        self.take("+")
        if sign := self.take("-", "√"):
            return np.negative if sign == "-" else np.sqrt, (self.signed(),)
        base = self.atom()
        return (np.power, (base, self.signed())) if self.take("^") else base

    def bracketed(self) -> Node:
        inner = self.sum()
        if not self.tokens:
            self.fail("a “)” is missing")
        if not self.take(")"):
            self.refuse_next()
        return inner

    def atom(self) -> Node:
        if not self.tokens:
            self.fail("it ends too early")
        token = self.tokens.pop()
        if token == "(":
            return self.bracketed()
        if re.fullmatch(_NUMBER, token):
            return float(token)
        if (name := _column_name(token)) is None:
            self.fail(f"“{token}” cannot stand here")
        if self.take("("):
            if name.lower() not in FUNCTIONS:
                self.fail(f"“{name}” is not one of the functions {listed(list(FUNCTIONS), most=20)}")
            return FUNCTIONS[name.lower()], (self.bracketed(),)
        return self.column(name)

    def column(self, name: str) -> str:
        if name not in self.table.by_name:
            if name in self.unquoted():
                self.fail(f"there is no column named “{name}”")
            if name.lower() in FUNCTIONS and not self.table.suggestion(name):
                self.fail(f"“{name}” needs brackets, as in {name}(x)")
            if self.tokens and self.table.suggestion(self.text) and not self.table.suggestion(name):
                name = self.text
        if (kind := self.table.column(name).kind) not in ("number", "date"):
            raise InputError(f"“{self.text}” needs numbers, but “{name}” is a {kind} column.")
        self.columns[name] = None
        return name
