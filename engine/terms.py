"""The terms of a model: features, their powers and their products."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod
from typing import TypeAlias, TypeVar

import numpy as np

from engine.errors import InputError, check_whole
from engine.numerics.caching import cached_property
from engine.types import Array

MAX_DEGREE = 15
MAX_TERMS = 10_000
MAX_CELLS = 250_000_000

Term: TypeAlias = tuple[tuple[int, int], ...]
"""Pairs of (feature, power): x₀²x₂ is ((0, 2), (2, 1))."""

Number = TypeVar("Number", float, Fraction)


def count_terms(numeric: int, indicators: int, degree: int, interactions: bool) -> int:
    if not interactions:
        return numeric * degree + indicators
    return (comb(numeric + degree, degree) - 1 if degree > 1 else comb(numeric + 1, 2)) + indicators


def check_size(rows: int, terms: int) -> None:
    """Refuse a model that is too large, before any memory is spent on it."""
    if terms > MAX_TERMS:
        raise InputError(
            f"This model has {terms:,} terms and the limit is {MAX_TERMS:,}. "
            "Choose fewer features, a lower degree or no cross terms."
        )
    if rows * terms > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows × {terms:,} terms is past the limit of {MAX_CELLS:,} cells. "
            "Choose fewer features or a lower degree."
        )


@dataclass(frozen=True)
class Terms:
    feature_count: int
    table: tuple[Term, ...]
    interactions: bool = False
    indicators: frozenset[int] = frozenset()

    @staticmethod
    def of(
        feature_count: int, degree: int = 1, interactions: bool = False, indicators: Collection[int] = ()
    ) -> "Terms":
        """Each feature followed by its powers, then the cross terms. Indicators take neither."""
        check_whole("The degree", degree, 1, MAX_DEGREE)
        for column in indicators:
            check_whole("An indicator's column", column, 0, feature_count - 1)
        plain = frozenset(indicators)
        numeric = [feature for feature in range(feature_count) if feature not in plain]
        check_size(1, count_terms(len(numeric), len(plain), degree, interactions))
        table: list[Term] = [
            ((feature, power),)
            for feature in range(feature_count)
            for power in range(1, 2 if feature in plain else degree + 1)
        ]
        if interactions:
            table += [((first, 1), (second, 1)) for first, second in combinations(numeric, 2)]
            for total in range(3, degree + 1):
                mixes = map(Counter, combinations_with_replacement(numeric, total))
                table += [tuple(mix.items()) for mix in mixes if len(mix) > 1]
        return Terms(feature_count, tuple(table), interactions, plain)

    def at_degree(self, degree: int) -> "Terms":
        return Terms.of(self.feature_count, degree, self.interactions, self.indicators)

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def is_linear(self) -> bool:
        """Whether the terms are just the features."""
        return len(self.table) == self.feature_count

    @cached_property
    def position(self) -> dict[Term, int]:
        """Where each term stands. The empty term, the constant 1, stands at -1."""
        return {(): -1} | {term: index for index, term in enumerate(self.table)}

    @cached_property
    def recipes(self) -> list[tuple[int, int]]:
        """Each term is an earlier term (or -1, the constant) times one feature."""
        recipes = []
        for *rest, (feature, power) in self.table:
            lower = (*rest, (feature, power - 1)) if power > 1 else tuple(rest)
            recipes.append((self.position[lower], feature))
        return recipes

    def names(self, features: Sequence[str]) -> list[str]:
        def factor(feature: int, power: int, alone: bool) -> str:
            name = features[feature]
            if alone and power == 1:
                return name
            if any(sign in name.partition("(")[0] for sign in "+-*/^") or name.startswith("("):
                name = f"({name})"
            return name if power == 1 else f"{name}^{power}"

        return ["*".join(factor(*pair, len(term) == 1) for pair in term) for term in self.table]

    def build(self, X: Array) -> Array:
        """One column for each term."""
        if self.is_linear:
            return X
        columns = np.empty((len(X), len(self)), order="F")
        for index, (earlier, feature) in enumerate(self.recipes):
            if earlier < 0:
                columns[:, index] = X[:, feature]
            else:
                np.multiply(columns[:, earlier], X[:, feature], out=columns[:, index])
        return columns

    def substitute(
        self, shift: Sequence[Number], scale: Sequence[Number]
    ) -> Iterator[tuple[int, int, Number]]:
        """Put x = shift + scale·u into every term and multiply out, by the binomial theorem.

        Yields (term in x, term in u, factor), with -1 for the constant.
        """
        for index, term in enumerate(self.table):
            for lower in product(*(range(power + 1) for _, power in term)):
                parts = list(zip(term, lower, strict=True))
                factors = [comb(p, k) * scale[f] ** k * shift[f] ** (p - k) for (f, p), k in parts]
                target = tuple((feature, k) for (feature, _), k in parts if k)
                yield index, self.position[target], prod(factors[1:], start=factors[0])
