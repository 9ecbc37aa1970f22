"""One step of descent, typeset as rich text with this data's numbers. It holds none of the user's text."""

from dataclasses import dataclass

from engine.descent import one_at_a_time
from mvlr_gui.study.descent.worked_step import WorkedStep
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.text.notation import Notation
from mvlr_gui.study.text.numbers import format_number

WRITTEN_PARAMETERS = 4
_RULES = {
    "plain": "θⱼ := θⱼ − α · ∂J/∂θⱼ",
    "momentum": "vⱼ := β · vⱼ + ∂J/∂θⱼ, then θⱼ := θⱼ − α · vⱼ",
    "adam": "θⱼ := θⱼ − α · (mean of ∂J/∂θⱼ) / (its root mean square)",
}


@dataclass(frozen=True)
class Chalk:
    heading: str
    value: str
    lit: str
    wrong: str


def _factor(value: float) -> str:
    return f"({format_number(value)})" if value < 0 else format_number(value)


@dataclass(frozen=True)
class Blackboard:
    results: Results
    worked: WorkedStep
    notation: Notation
    chalk: Chalk
    lit: tuple[int, int] | None
    """(table position, place in θ or -1 for y) of the value to light. A link holds the same pair."""
    with_mistake: bool

    @property
    def places(self) -> list[int]:
        """The first few parameters, and the lit one."""
        lit = [self.lit[1]] if self.lit and 0 <= self.lit[1] < len(self.worked.gradient) else []
        return sorted({*range(min(self.results.problem.size, WRITTEN_PARAMETERS)), *lit})

    def html(self) -> str:
        step = self.worked.step
        sections = {
            f"Hypothesis, for row {self.worked.rows.positions[0] + 1:,}": self._hypothesis(),
            f"Cost at step {step:,}": self._cost(),
            "Gradient": self._gradient(),
            f"Update to step {step + 1:,}, all at once": self._update(),
        }
        blocks = (
            f'<p style="margin:7px 0 2px; color:{self.chalk.heading}">{title}</p>'
            + "".join(f'<p style="margin:2px 0 2px 26px; text-indent:-16px">{line}</p>' for line in lines)
            for title, lines in sections.items()
        )
        return "".join(blocks)

    def _symbol(self, place: int) -> str:
        return self.results.symbol(place, self.notation)

    def _linked(self, row: int, place: int, text: str) -> str:
        if place == 0 and self.results.problem.intercept:
            return text
        position = int(self.worked.rows.positions[row])
        lit = f"background:{self.chalk.lit};" if self.lit == (position, place) else ""
        style = f"color:{self.chalk.value}; text-decoration:none; {lit}"
        return f'<a href="{position},{place}" style="{style}">{text}</a>'

    def _x(self, row: int, place: int) -> str:
        return self._linked(row, place, _factor(self.worked.design[row, place]))

    def _sum(self, terms: list[str], of: int) -> str:
        return " + ".join(terms + ["…"] * (of > len(terms)))

    def _hypothesis(self) -> list[str]:
        worked, size, intercept = self.worked, self.results.problem.size, self.results.problem.intercept
        i = f"<sup>({worked.rows.positions[0] + 1})</sup>"
        weights = [place for place in self.places if place or not intercept]
        symbols = [
            self._symbol(j) + self._linked(0, j, f"x<sub>{j + (not intercept)}</sub>{i}") for j in weights
        ]
        numbers = [f"{_factor(worked.theta[j])}·{self._x(0, j)}" for j in weights]
        if intercept and self.notation.weight == "θ":
            symbols, numbers = [self._symbol(0), *symbols], [_factor(worked.theta[0]), *numbers]
        written = [
            self._sum(parts, size - (len(parts) == len(weights) and intercept))
            for parts in (symbols, numbers)
        ]
        if intercept and self.notation.weight != "θ":
            written = [f"{written[0]} + b", f"{written[1]} + {_factor(worked.theta[0])}"]
        h, y = f"{self.notation.hypothesis}(x{i})", self._linked(0, -1, _factor(worked.rows.y[0]))
        prediction, error = format_number(worked.predictions[0]), format_number(worked.errors[0])
        return [
            f"{h} = {written[0]}<br>= {written[1]} = <b>{prediction}</b>",
            f"{h} − {self._linked(0, -1, 'y' + i)} = {prediction} − {y} = <b>{error}</b>",
        ]

    def _cost(self) -> list[str]:
        problem, errors = self.results.problem, self.worked.errors
        squares = self._sum([f"({format_number(error)})²" for error in errors], problem.m)
        penalty = self.notation.reword(" + (λ/2m) Σ θⱼ²") if problem.ridge else ""
        formula = self.notation.reword("J(θ) = (1/2m) Σ (h(x<sup>(i)</sup>) − y<sup>(i)</sup>)²")
        numbers = f"[{squares}] / {2 * problem.m:,}{' + penalty' * bool(penalty)}"
        return [f"{formula}{penalty}<br>= {numbers} = <b>{format_number(self.worked.cost, 6)}</b>"]

    def _gradient(self) -> list[str]:
        problem, worked = self.results.problem, self.worked
        formula = "∂J/∂θⱼ = (1/m) Σ (h(x<sup>(i)</sup>) − y<sup>(i)</sup>) x<sub>j</sub><sup>(i)</sup>"
        lines = [self.notation.reword(formula + " + (λ/m) θⱼ" * bool(problem.ridge))]
        for j in self.places:
            products = [f"{_factor(error)}·{self._x(row, j)}" for row, error in enumerate(worked.errors)]
            pull = f" + {_factor(problem.penalty[j] * worked.theta[j])}" if problem.penalty[j] else ""
            numbers = f"[{self._sum(products, problem.m)}] / {problem.m:,}{pull}"
            lines.append(f"∂J/∂{self._symbol(j)} = {numbers} = <b>{format_number(worked.gradient[j])}</b>")
        return lines

    def _update(self) -> list[str]:
        worked, problem, optimiser = self.worked, self.results.problem, self.results.run.optimiser
        lines = [self.notation.reword(_RULES[optimiser.rule])]
        if not optimiser.uses_all_rows(problem):
            lines.append(f"This step takes its gradient from {optimiser.batch_size:,} of the rows alone.")
        if worked.following is None:
            return [*lines, "The run holds no step after this one."]
        is_textbook = optimiser.is_textbook(problem)
        mistaken = one_at_a_time(problem, worked.theta, worked.alpha) if self.with_mistake else None
        for j in self.places:
            if is_textbook:
                change = f"{format_number(worked.alpha)}·{_factor(worked.gradient[j])}"
            else:
                change = _factor(worked.theta[j] - worked.following[j])
            line = f"{self._symbol(j)} := {format_number(worked.theta[j])} − {change}"
            line += f" = <b>{format_number(worked.following[j], 5)}</b>"
            if mistaken is not None:
                wrong = f"one after another: {format_number(mistaken[j], 5)}"
                line += f' &nbsp; <span style="color:{self.chalk.wrong}">{wrong}</span>'
            lines.append(line)
        return lines
