import re
import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pytest

from mvlr_gui.files.exports.equation import equation_latex, equation_text
from mvlr_gui.study.data.table import Column, Table
from mvlr_gui.study.fit.analysis import solve
from mvlr_gui.study.fit.equation import AT_A_GLANCE, Equation
from mvlr_gui.study.project.settings import Settings

RANDOM = np.random.default_rng(5)
TICKS = np.arange(30.0)
TEMPERATURE = 20 + TICKS / 4 + TICKS**2 / 90 + RANDOM.normal(0, 0.15, 30)
OTHER = RANDOM.normal(50, 3, 30)
CLOCKS = {"logger": 19783.375 + TICKS / 4320, "unix": 1.7e9 + TICKS, "years": 1990 + TICKS, "plain": TICKS}


def fitted(columns, target, **settings):
    table = Table(tuple(Column(name, "number", values) for name, values in columns.items()))
    return solve(table, Settings(target, tuple(name for name in columns if name != target), **settings))


def from_text(text):
    raised = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: f"**({power[0].translate(raised)})", text)
    return text.translate(str.maketrans("−·×[]", "-**()", ","))


def from_latex(text):
    text = re.sub(r"\\cdot|\\times", "*", text.replace(r"\text", "").replace("^", "**"))
    return text.translate(str.maketrans("{}", "()"))


def worst_error(formula, solution, **columns):
    """As a part of the RMSE, with the written numbers taken exactly."""
    code = re.sub(r"[0-9.]+", r"Fraction('\g<0>')", formula.partition(" = ")[2])
    rows = [
        dict(zip(columns, map(Fraction, row), strict=True)) for row in zip(*columns.values(), strict=True)
    ]
    values = [float(eval(code, {"Fraction": Fraction}, row)) for row in rows]
    return np.abs(values - solution.exact.model.predict(solution.data.training.X)).max() / solution.exact.rmse


@pytest.mark.parametrize("clock", CLOCKS)
@pytest.mark.parametrize(("degree", "interactions"), [(1, False), (2, False), (3, True), (6, False)])
def test_the_equation_gives_the_fitted_values(clock, degree, interactions):
    inputs = {"t": CLOCKS[clock], "z": OTHER}
    solution = fitted({**inputs, "y": TEMPERATURE}, "y", degree=degree, interactions=interactions)
    assert worst_error(from_text(equation_text(solution)), solution, **inputs) < 0.002
    assert worst_error(from_latex(equation_latex(solution)), solution, **inputs) < 0.002
    if degree < 3:
        shown = Equation.of(solution, solution.exact.model, AT_A_GLANCE).text
        assert worst_error(from_text(shown), solution, **inputs) < 0.1


def test_a_category_stays_plain_beside_centred_powers():
    columns = Column("t", "number", CLOCKS["unix"]), Column("g", "category", TICKS % 2, ("a", "b"))
    table = Table((*columns, Column("y", "number", TEMPERATURE + 3 * (TICKS % 2))))
    solution = solve(table, Settings("y", ("t", "g"), degree=3))
    text = equation_text(solution)
    assert "(t − 1,700,000,014)³" in text
    assert worst_error(from_text(text.replace("g=b", "g")), solution, t=CLOCKS["unix"], g=TICKS % 2) < 0.002


def test_ordinary_weights_stay_short():
    solution = fitted({"x": TICKS, "y": TICKS / 3 + 2}, "y")
    assert Equation.of(solution, solution.exact.model, AT_A_GLANCE).text == "y = 2 + 0.3333·x"
    assert equation_text(fitted({"x": TICKS, "y": 2 * TICKS - 1}, "y")) == "y = −1 + 2·x"


def test_latex_spells_greek_and_scripts_and_keys_other_alphabets():
    latex = equation_latex(fitted({"CO₂": TICKS, "цена": OTHER, "ΔT": 1 + 2 * TICKS + 3 * OTHER}, "ΔT"))
    assert latex.splitlines() == [
        "% x_{2}: цена",
        r"{\Delta}\text{T} = 1 + 2 \cdot \text{CO}{}_{2} + 3 \cdot x_{2}",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_latex_compiles_for_any_name(tmp_path):
    codes = (*range(1, 0x180), *range(0x391, 0x3CA), *range(0x2010, 0x20B0), *range(0x2190, 0x2270))
    names = [f"a{chr(code)}{code}" for code in codes] + ["价格", "😀", "m²", "x₁²", "é", "%\n$", "^^M"]
    formulas = []
    for start in range(0, len(names), 12):
        columns = {name: RANDOM.normal(size=30) for name in names[start : start + 12]}
        formulas.append(equation_latex(fitted({**columns, "温度": TEMPERATURE}, "温度", degree=2)))
    body = "\n\n".join(f"${formula}$" for formula in formulas)
    page = rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "page.tex").write_text(page, encoding="utf-8")
    done = subprocess.run(["pdflatex", "-interaction=batchmode", "page"], cwd=tmp_path, capture_output=True)
    log = (tmp_path / "page.log").read_text(errors="replace")
    assert not re.findall(r"(?m)^(?:!|Missing character).*", log)
    assert done.returncode == 0
