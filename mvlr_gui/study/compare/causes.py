"""Why a cost surface is a valley: the condition number, split into its causes."""

from dataclasses import dataclass
from enum import Enum, auto
from math import inf

from engine import Exact, Problem
from engine.spectrum import Spectrum
from mvlr_gui.study.fit.diagnoses import LARGEST_EXAMINED

NOTICEABLE = 1.5  # A cause is named once it multiplies the condition number by this.
LOST = 1e-26  # Of the greatest curvature. Less is only rounding.


class Cause(Enum):
    WIDTHS = auto()
    OFF_CENTRE = auto()
    NARROW = auto()
    WIDE = auto()
    CORRELATION = auto()


CAUSE_WORDS = {
    Cause.WIDTHS: "unlike widths",
    Cause.OFF_CENTRE: "off centre",
    Cause.NARROW: "narrower than x₀",
    Cause.WIDE: "wider than x₀",
    Cause.CORRELATION: "correlation",
}


@dataclass(frozen=True)
class Causes:
    factors: dict[Cause, float]
    """Their product is the condition number. Empty where there are too many parameters to examine."""

    @staticmethod
    def of(exact: Exact) -> "Causes":
        """Takes the causes away in turn: centre the terms, leave x₀ out, then make their widths equal."""
        problem = exact.problem
        if problem.size > LARGEST_EXAMINED or exact.rank <= problem.intercept:
            return Causes({})
        steep, flat = _curvatures(problem, exact.rank)
        z_scored = Problem.of(problem.reduction, "z-score", problem.ridge)
        like_widths = _curvatures(z_scored, exact.rank)
        widths = _ratio(steep, flat) / _ratio(*like_widths)
        # Beside centred terms, x₀ adds a direction whose curvature is 1.
        constant = [1.0] if problem.intercept else []
        centred, correlation = _ratio(steep, flat, *constant), _ratio(*like_widths, *constant)
        return Causes(
            {
                Cause.WIDTHS: widths,
                Cause.OFF_CENTRE: exact.curvature_ratio / centred,
                Cause.NARROW if steep < 1 else Cause.WIDE: centred / widths / correlation,
                Cause.CORRELATION: correlation,
            }
        )

    @property
    def named(self) -> list[Cause]:
        """The two greatest. Correlation is the same under every scaling, so it counts only if first."""
        found = [cause for cause, factor in self.factors.items() if factor >= NOTICEABLE]
        ranked = sorted(found, key=self.factors.__getitem__, reverse=True)
        greatest = [*ranked[:1], *(cause for cause in ranked[1:] if cause is not Cause.CORRELATION)][:2]
        return [cause for cause in found if cause in greatest]

    @property
    def text(self) -> str:
        if not self.factors:
            return ""
        if self.named == [Cause.CORRELATION]:
            return "only correlation is left"
        return ", ".join(CAUSE_WORDS[cause] for cause in self.named) or "nearly round"


def _ratio(*curvatures: float) -> float:
    return max(curvatures) / min(curvatures) if min(curvatures) > 0 else inf


def _curvatures(problem: Problem, rank: int) -> tuple[float, float]:
    """The greatest and the least, of the centred terms without x₀."""
    terms = slice(problem.intercept, None)
    values = Spectrum.of(problem.A[1:, terms], problem.m, problem.penalty[terms]).eigenvalues
    # With no x₀, terms that add up to a constant lose a direction when they are centred.
    lost = not problem.intercept and values[min(rank, len(values)) - 1] < LOST * values[0]
    return float(values[0]), float(values[max(min(rank - problem.intercept, len(values)) - 1 - lost, 0)])
