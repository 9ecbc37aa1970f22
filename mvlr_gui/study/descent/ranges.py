"""Each term's range before and after scaling, and whether it needed scaling at all."""

from dataclasses import dataclass

import numpy as np

from engine import Problem
from engine.types import Array
from mvlr_gui.study.text.numbers import format_number

WIDEST = 10.0  # Ranges such as 0…3 and −2…0.5 are near enough to −1…1.
NARROWEST = 0.1


@dataclass(frozen=True, eq=False)
class Ranges:
    problem: Problem

    @property
    def before(self) -> Array:
        """A row of (low, high) for each term."""
        return np.column_stack([self.problem.reduction.low, self.problem.reduction.high])

    @property
    def after(self) -> Array:
        return self.problem.scaling.apply(self.before.T).T

    def need(self, term: int) -> str:
        low, high = self.problem.reduction.low[term], self.problem.reduction.high[term]
        if self.problem.reduction.flat[term]:
            return "no: constant"
        if high - low < NARROWEST:
            return "yes: too narrow"
        if max(-low, high) > WIDEST:
            return "yes: too wide" if high - low > WIDEST else "yes: far from zero"
        return "no"

    def formula(self, term: int) -> str:
        """With this term's own numbers: (x − 1,020) / 567."""
        offset, divisor = self.problem.scaling.offset[term], self.problem.scaling.divisor[term]
        shifted = f"x {'−' if offset > 0 else '+'} {format_number(abs(offset))}" if offset else "x"
        if divisor == 1:
            return shifted
        return f"{f'({shifted})' if offset else shifted} / {format_number(divisor)}"
