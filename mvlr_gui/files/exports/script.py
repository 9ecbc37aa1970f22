"""A NumPy script that repeats a run in the form that a course writes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np

from engine import SCALINGS
from engine.progress import Progress
from mvlr_gui.files.csv_writing import write_csv
from mvlr_gui.files.exports.script_data import ScriptData, listing
from mvlr_gui.files.writing import replacing
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.text.notation import Notation

_STEP_REMARKS = {
    "converged": "  # Enough to converge.",
    "step_limit": "  # Not enough to converge.",
    "diverged": "",
}

# The output of IDLE and of notebooks takes any letter, and cannot be reconfigured.
_ANY_NAME = """if hasattr(sys.stdout, "reconfigure"):  # A pipe on Windows lacks most letters.
    sys.stdout.reconfigure(errors="backslashreplace")
"""

_BATCHES = '''
def batches():
    """The rows of each step. Every pass over the data is shuffled anew."""
    random = np.random.default_rng({seed})
    while True:
        order = random.permutation(m)
        for first in range(0, m, batch_size):
            yield order[first : first + batch_size]

'''


def write_script(path: Path, results: Results, notation: Notation, progress: Progress) -> Path:
    """Gives the data file that it wrote beside the script. That takes a name which is not in use."""
    names = (f"{path.stem} data {n}.csv" if n > 1 else f"{path.stem} data.csv" for n in count(1))
    data_path = next(each for each in map(path.with_name, names) if not (each.exists() or each.is_symlink()))
    source = ScriptData(results.data)
    text = "\n".join(_Script(results, notation.weight == "θ").lines(source, data_path.name)) + "\n"
    with replacing(path) as stream:
        stream.write(text.encode())
        write_csv(data_path, source.columns, progress)
    return data_path


@dataclass(frozen=True, eq=False)
class _Script:
    results: Results
    in_theta: bool
    """Otherwise in w and b."""

    @property
    def intercept(self) -> bool:
        return self.results.problem.intercept

    @property
    def has_ones(self) -> bool:
        """Whether X gets the column x₀ = 1, so that θ starts with the intercept."""
        return self.in_theta and self.intercept

    @property
    def in_batches(self) -> bool:
        return not self.results.run.optimiser.uses_all_rows(self.results.problem)

    @property
    def parameters(self) -> dict[str, str]:
        """Each parameter's name, and that of its gradient."""
        if self.in_theta:
            return {"theta": "gradient"}
        return {"w": "dj_dw", "b": "dj_db"} if self.intercept else {"w": "dj_dw"}

    @property
    def weights(self) -> str:
        return "w" if not self.in_theta else "theta[1:]" if self.intercept else "theta"

    @property
    def scaling(self) -> tuple[str, str]:
        """The offset and the divisor in NumPy. Each is empty where there is none."""
        rule = SCALINGS[self.results.settings.scaling]
        return rule.offset.numpy if self.intercept else "", rule.divisor.numpy

    @property
    def constant(self) -> list[int]:
        return list(np.flatnonzero(self.results.problem.constant).tolist())

    def predictions(self, rows: str) -> str:
        return f"{rows} @ theta" if self.in_theta else f"{rows} @ w + b" if self.intercept else f"{rows} @ w"

    def lines(self, source: ScriptData, file_name: str) -> Iterator[str]:
        yield '"""Linear regression by gradient descent. It repeats a run of MVLR Lab, with NumPy alone."""\n'
        if source.is_block:
            yield "import csv"
        is_ascii = all(name.isascii() for name in self.results.data.term_names)
        if not is_ascii:
            yield "import sys"
        yield "from pathlib import Path\n\nimport numpy as np\n"
        if not is_ascii:
            yield _ANY_NAME
        yield from source.lines(file_name)
        yield from self._scale()
        yield from self._set_up()
        yield from self._loop()
        yield from self._report()

    def _scale(self) -> Iterator[str]:
        problem, (offset, divisor) = self.results.problem, self.scaling
        if self.constant:
            yield f"\nconstant = {listing(self.constant)}  # These terms never vary, and get no weight."
            yield "X[:, constant] = 0"
        if offset or divisor:
            rule = SCALINGS[problem.scaling.name]
            yield f"\n# {rule.title}: {rule.formula}"
            if not self.intercept and rule.offset.numpy:
                yield "# With no intercept nothing is subtracted, as that would bring one back in."
            if offset:
                yield f"offset = {offset}"
            yield f"scale = {divisor}" if divisor and problem.m > 1 else "scale = np.ones(n)"
            if self.constant:
                yield "scale[constant] = 1"
            if ones := np.flatnonzero(problem.reduction.flat & ~problem.constant).tolist():
                yield f"scale[{ones}] = np.abs(X[0, {ones}])  # A constant term does the work of x₀ = 1."
            yield "X = (X - offset) / scale" if offset else "X = X / scale"
        if self.has_ones:
            yield "\nX = np.column_stack([np.ones(m), X])  # x₀ = 1"

    def _set_up(self) -> Iterator[str]:
        run, ridge, optimiser = self.results.run, self.results.problem.ridge, self.results.run.optimiser
        yield f"\nalpha = {run.alphas[0]!r}"
        if changes := {int(step): float(alpha) for step, alpha in run.alphas.items() if step}:
            yield f"alpha_changes = {changes}  # α from a step onward"
        yield f"steps = {run.steps}{_STEP_REMARKS[run.status]}"
        if ridge:
            yield f"lam = {float(ridge)!r}  # λ, the ridge penalty"
            if self.has_ones:
                yield "penalised = np.append(0, np.ones(n))  # Every parameter but θ₀"
        if optimiser.record.uses_beta:
            yield f"beta = {float(optimiser.beta)!r}"
        if self.in_batches:
            yield f"batch_size = {optimiser.batch_size}\n"
            yield _BATCHES.format(seed=optimiser.seed)
        start, separate = run.thetas[0], "b" in self.parameters
        zeros = "np.zeros(n + 1)" if self.has_ones else "np.zeros(n)"
        vector = f"np.array({listing(start[separate:].tolist())})" if start[separate:].any() else zeros
        yield f"{next(iter(self.parameters))} = {vector}"
        if separate:
            yield f"b = {float(start[0])!r}"
        memories = optimiser.record.memory
        if names := [self._memory(kind, name) for name in self.parameters for kind in memories]:
            yield " = ".join([*names, "0"])

    def _memory(self, kind: str, parameter: str) -> str:
        return kind if len(self.parameters) == 1 else f"{kind}_{parameter}"

    def _loop(self) -> Iterator[str]:
        X, y, m = ("X[rows]", "y[rows]", "len(rows)") if self.in_batches else ("X", "y", "m")
        if self.in_batches:
            yield "for step, rows in zip(range(steps), batches()):"
        else:
            yield "for step in range(steps):"
        if len(self.results.run.alphas) > 1:
            yield "    alpha = alpha_changes.get(step, alpha)"
        yield f"    error = {self.predictions(X)} - {y}"
        for name, gradient in self.parameters.items():
            if name == "b":
                yield f"    {gradient} = error.sum() / {m}"
                continue
            penalised = "penalised * theta" if self.has_ones else name
            penalty = f" + lam / m * {penalised}" if self.results.problem.ridge else ""
            yield f"    {gradient} = {X}.T @ error / {m}{penalty}"
        for name, gradient in self.parameters.items():
            yield from (f"    {line}" for line in self._update(name, gradient))

    def _update(self, name: str, gradient: str) -> Iterator[str]:
        """The rule's own lines, in the names of this parameter."""
        rule = self.results.run.optimiser.record
        names = {"theta": name, "gradient": gradient} | {
            kind: self._memory(kind, name) for kind in rule.memory
        }
        return (
            re.sub(r"(?<![.\w])\w+", lambda word: names.get(word[0], word[0]), line) for line in rule.numpy
        )

    def _report(self) -> Iterator[str]:
        offset, divisor = self.scaling
        penalty = f" + lam / (2 * m) * np.sum({self.weights} ** 2)" if self.results.problem.ridge else ""
        yield f"\ncost = np.sum(({self.predictions('X')} - y) ** 2) / (2 * m){penalty}"
        yield 'print(f"J = {cost:.10g} after {steps} steps")'
        if self.results.run.status == "diverged":
            yield 'print("In MVLR Lab this run diverged, so what follows is no model. Try a smaller alpha.")'
        yield "\n# The model in the data's own units."
        yield f"weights = {self.weights}" + (
            " / scale" if offset or divisor else ".copy()" if self.constant else ""
        )
        if self.constant:
            yield "weights[constant] = 0"
        if self.intercept:
            first = "theta[0]" if self.in_theta else "b"
            yield f"intercept = {first} - offset @ weights" if offset else f"intercept = {first}"
            yield 'print(f"intercept: {intercept:.10g}")'
        yield "for name, value in zip(names, weights):"
        yield '    print(f"{name}: {value:.10g}")'
        if len(self.results.data.held_out):
            yield f"error = X_held @ weights{' + intercept' if self.intercept else ''} - y_held"
            yield 'print(f"RMSE on the held-out rows: {np.sqrt(np.mean(error**2)):.10g}")'
