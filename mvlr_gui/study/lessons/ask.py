"""The kind of answer that a question takes, and how a right one is found from the step's figures."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal["text", "number", "choice", "point", "goal"]
KINDS: dict[Kind, str] = {
    "text": "Free text",
    "number": "A number",
    "choice": "A choice",
    "point": "A point on a plot",
    "goal": "A goal to reach",
}
USUAL_TOLERANCES: dict[Kind, str] = {"number": "1%", "point": "15%"}


@dataclass(frozen=True)
class Ask:
    kind: Kind = "text"
    marks: float = 1.0
    expected: tuple[str, ...] = ()
    """Formulas of figures, such as `100 * {weight 1}`: the number; the right choice, counted from 1; the
    point's two coordinates; or each condition of the goal. A student copy has none."""
    within: tuple[str, ...] = (USUAL_TOLERANCES["number"],)
    """A share of the expected value, or a formula. A point has one for its distance, or one for each axis."""
    choices: tuple[str, ...] = ()
    plot: str = "contours"
    """The panel on which a point is clicked. The point is in the units of its axes."""

    @property
    def is_judged(self) -> bool:
        return self.kind != "text" and bool(self.expected)
