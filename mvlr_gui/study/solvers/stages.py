"""The normal equation in the stages that a class goes through, each an equation between matrices."""

from collections.abc import Callable
from dataclasses import dataclass

from mvlr_gui.study.solvers.matrices import SINGLE, Matrix, NormalSystem
from mvlr_gui.study.solvers.solvability import has_inverse

LARGEST_INVERTED = 2_000  # Parameters. Inverting more would take many seconds, and cannot be cancelled.


@dataclass(frozen=True)
class MatrixEquation:
    parts: tuple[Matrix | str, ...]
    """Matrices, and between them signs in LaTeX. An empty sign is a gap."""
    remark: str

    @property
    def matrices(self) -> list[Matrix]:
        return [part for part in self.parts if isinstance(part, Matrix)]

    @property
    def latex(self) -> str:
        return r" \; ".join(part.latex if isinstance(part, Matrix) else part or "," for part in self.parts)


def _data(system: NormalSystem) -> MatrixEquation:
    X = system.design
    return MatrixEquation((X, "", system.target), f"X is {X.rows.count:,} × {X.columns.count:,}.")


def _system(system: NormalSystem, remark: str = "") -> MatrixEquation:
    size = f"{system.terms.count:,}"
    remark = remark or f"{system.gram.title} is {size} × {size}. Each row sets one slope of J to 0."
    return MatrixEquation((system.gram, system.parameters, "=", system.moments), remark)


def _inverse(system: NormalSystem) -> MatrixEquation:
    if system.terms.count > LARGEST_INVERTED:
        return _system(system, f"With over {LARGEST_INVERTED:,} parameters, only the system is shown.")
    if has_inverse(system.solution):
        return MatrixEquation((system.inverse(),), f"Multiplying by this undoes {system.gram.title}.")
    zero = Matrix("0", "0", system.terms, SINGLE)
    remark = "XᵀX is singular: it turns this v into 0, and nothing can undo that."
    return MatrixEquation((system.gram, system.null_vector(), "=", zero), remark)


def _solution(system: NormalSystem) -> MatrixEquation:
    if not has_inverse(system.solution):
        return _system(system, "XᵀX is singular, so the system has many solutions. This is one.")
    if system.terms.count > LARGEST_INVERTED:
        return _inverse(system)
    return MatrixEquation((system.parameters, "=", system.inverse(), system.moments), "No α, and no steps.")


EQUATIONS: dict[str, Callable[[NormalSystem], MatrixEquation]] = {
    "data": _data,
    "system": _system,
    "inverse": _inverse,
    "solution": _solution,
}
