"""The exact solution's equation in full, as text or LaTeX."""

from mvlr_gui.study.fit.analysis import Solution

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def _digits(solution: Solution) -> int:
    """Powers cancel each other, so their weights need more digits to give the same predictions."""
    return 6 if solution.data.reduction.basis.terms.is_linear else 12


def equation_text(solution: Solution) -> str:
    return solution.equation(solution.exact.model.parameters, _digits(solution), most=solution.problem.size)


def equation_latex(solution: Solution) -> str:
    data, digits = solution.data, _digits(solution)

    def factor(feature: int, power: int) -> str:
        formula, level = data.encoding.sources[feature]
        name = _text(data.encoding.names[feature])
        if level is not None or not isinstance(formula.root, str):
            name = f"({name})" if level is None else f"[{name}]"
        return rf" \cdot {name}" + f"^{{{power}}}" * (power > 1)

    terms = [()] * solution.problem.intercept + list(data.reduction.basis.terms.table)
    parts = []
    for weight, term in zip(solution.exact.model.parameters.tolist(), terms, strict=True):
        mantissa, _, power = f"{abs(weight):.{digits}g}".partition("e")
        size = mantissa + (rf" \times 10^{{{int(power)}}}" if power else "")
        parts.append(("- " if weight < 0 else "+ ") + size + "".join(factor(*pair) for pair in term))
    return f"{_text(data.target.name)} = {' '.join(parts).removeprefix('+ ')}"


def _text(name: str) -> str:
    return rf"\text{{{' '.join(name.split()).translate(_ESCAPES)}}}"
