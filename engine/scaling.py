"""Feature scaling. Every kind is (x - offset) / divisor, applied to each term and never to x₀ or y."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from engine.errors import InputError
from engine.types import Array, Mask


class ColumnFacts(Protocol):
    """What a scaling may know about the terms."""

    @property
    def count(self) -> int: ...
    @property
    def mean(self) -> Array: ...
    @property
    def sigma(self) -> Array: ...
    @property
    def low(self) -> Array: ...
    @property
    def high(self) -> Array: ...


@dataclass(frozen=True)
class ScalingRule:
    title: str
    formula: str
    offset: Callable[[ColumnFacts], Array | float]
    divisor: Callable[[ColumnFacts], Array | float]


SCALINGS = {
    "none": ScalingRule("None", "x", lambda x: 0.0, lambda x: 1.0),
    "max": ScalingRule("Divide by max", "x / max|x|", lambda x: 0.0, lambda x: np.maximum(x.high, -x.low)),
    "min-max": ScalingRule("Min-max", "(x − min) / (max − min)", lambda x: x.low, lambda x: x.high - x.low),
    "mean": ScalingRule(
        "Mean normalisation", "(x − μ) / (max − min)", lambda x: x.mean, lambda x: x.high - x.low
    ),
    "z-score": ScalingRule("Z-score", "(x − μ) / σ", lambda x: x.mean, lambda x: x.sigma),
    "z-score-sample": ScalingRule(
        "Z-score, sample σ",
        "(x − μ) / s, where s divides by m − 1",
        lambda x: x.mean,
        lambda x: x.sigma * (x.count / max(x.count - 1, 1)) ** 0.5,
    ),
}


@dataclass(frozen=True, eq=False)
class Scaling:
    name: str
    offset: Array
    divisor: Array

    @staticmethod
    def learn(name: str, facts: ColumnFacts, flat: Mask, intercept: bool) -> "Scaling":
        """`flat` marks the terms that never vary, and so have no spread to divide by."""
        if name not in SCALINGS:
            raise InputError(f"There is no scaling named “{name}”. Choose from {', '.join(SCALINGS)}.")
        rule = SCALINGS[name]
        divisor = np.where(flat, 1.0, rule.divisor(facts))
        if not intercept:
            if name != "none":  # A constant then does the work of x₀, so it is brought to the size of x₀.
                divisor = np.where(flat & (facts.mean != 0), np.abs(facts.mean), divisor)
            # Subtracting an offset would bring an intercept back in.
            return Scaling(name, np.zeros(len(flat)), divisor)
        return Scaling(name, np.where(flat, facts.mean, rule.offset(facts)), divisor)

    def apply(self, terms: Array) -> Array:
        return (terms - self.offset) / self.divisor
