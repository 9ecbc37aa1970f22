"""What a starter asks for: each function, its solution, and a check against the engine's own numbers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from textwrap import indent

import numpy as np

from engine.types import Array
from mvlr_gui.files.exports.script_recipe import Recipe
from mvlr_gui.study.solvers.solvability import has_inverse
from mvlr_gui.study.text.notation import Notation

CHECKED = 4  # A check looks at this many of the first values.
WELL_CONDITIONED = 1e8
_NAMES = """
scale_features h f compute_cost compute_gradient update normal_equation check show start_log write_step
log_file X_raw predictions
"""
NAMES = _NAMES.split()


@dataclass(frozen=True)
class Function:
    name: str
    inputs: Sequence[str]
    outputs: Sequence[str]
    solution: Sequence[str]

    def call(self, **given: str) -> str:
        return f"{self.name}({', '.join(given.get(name, name) for name in self.inputs)})"

    def assignment(self, **given: str) -> str:
        return f"{', '.join(self.outputs)} = {self.call(**given)}"

    def source(self, solved: bool) -> str:
        blank = [
            "# Your code takes the place of the next line.",
            f'raise NotImplementedError("Write {self.name}.")',
        ]
        body = "\n".join([*(self.solution if solved else blank), f"return {', '.join(self.outputs)}"])
        return f"def {self.call()}:\n{indent(body, '    ')}"


@dataclass(frozen=True)
class Task:
    title: str
    brief: str
    """A sentence to a line."""
    code: Sequence[str]
    function: Function | None = None

    @property
    def comment(self) -> str:
        return indent(f"{self.title}\n{self.brief}", "# ")


@dataclass(frozen=True, eq=False)
class Tasks:
    recipe: Recipe
    notation: Notation

    def __iter__(self) -> Iterator[Task]:
        yield self._scale()
        yield from (self._hypothesis(), self._cost(), self._gradient(), self._update())
        yield from (self._descent(), self._normal_equation())

    @property
    def log_header(self) -> str:
        problem = self.recipe.results.problem
        if self.recipe.in_theta:
            names = [f"theta{place + (not problem.intercept)}" for place in range(problem.size)]
        else:
            names = [f"w{j + 1}" for j in range(problem.size - problem.intercept)]
        return ",".join(["step", "J", *names, *self._names[1:]])

    @property
    def _names(self) -> list[str]:
        return list(self.recipe.parameters)

    @property
    def _lam(self) -> list[str]:
        return ["lam"] if "lam" in self.recipe.constants else []

    @property
    def _trial(self) -> Array:
        """The θ of the checks."""
        return np.arange(1.0, self.recipe.results.problem.size + 1)

    @property
    def _first_rows(self) -> Array:
        results = self.recipe.results
        return results.problem.design(results.data.training.X[:CHECKED])

    def _set_trial(self) -> list[str]:
        apart = "b" in self._names
        values = self._trial[apart:].tolist()
        spaced = f"np.linspace({values[0]:.0f}, {values[-1]:.0f}, {len(values)})"
        vector = spaced if len(values) > CHECKED else f"np.array({values})"
        return [f"{self._names[0]} = {vector}", *(["b = 1.0"] if apart else [])]

    def _checks(self, title: str, names: Iterable[str], expected: Array) -> list[str]:
        """`expected` is in the order of θ."""
        if "b" not in self._names:
            return [_check(title, next(iter(names)), expected)]
        parts = zip(names, (expected[1:], expected[:1]), strict=True)
        return [_check(f"{title}, {name}", name, values) for name, values in parts]

    @property
    def _h(self) -> Function:
        solution = [f"predictions = {self.recipe.predictions('X')}"]
        return Function(self.notation.hypothesis, ["X", *self._names], ["predictions"], solution)

    @property
    def _errors(self) -> str:
        return f"error = {self._h.call()} - y"

    @property
    def _J(self) -> Function:
        solution = ["m = len(y)", self._errors, f"cost = {self.recipe.cost('error')}"]
        return Function("compute_cost", ["X", "y", *self._names, *self._lam], ["cost"], solution)

    @property
    def _slope(self) -> Function:
        count = [] if self.recipe.in_batches else ["m = len(y)"]
        solution = [*count, self._errors, *self.recipe.gradient("X")]
        return Function("compute_gradient", self._J.inputs, list(self.recipe.parameters.values()), solution)

    @property
    def _step(self) -> Function:
        recipe, solution = self.recipe, list(self.recipe.update())
        needed = [name for name in ("beta", "step") if any(name in line for line in solution)]
        inputs = [*self._names, *self._slope.outputs, "alpha", *needed, *recipe.memories]
        return Function("update", inputs, [*self._names, *recipe.memories], solution)

    def _scale(self) -> Task:
        recipe = self.recipe
        if not any(recipe.scaling):
            return Task("No scaling", "The features are used as they are.", ["X = X_raw", *recipe.add_ones()])
        remarks = [remark.rstrip(".") + "." for remark in recipe.scaling_remarks]
        if recipe.results.problem.reduction.flat.any():
            remarks.append("A column that never varies is divided by its own size, or by 1 if that is 0.")
        function = Function("scale_features", ["X"], ["X"], list(recipe.scale()))
        check = _check(function.name, "X", self._first_rows[:, int(recipe.intercept) :])
        code = [function.assignment(X="X_raw"), check, *recipe.add_ones()]
        return Task("Scale each column", "\n".join(remarks), code, function)

    def _hypothesis(self) -> Task:
        function, model = (
            self._h,
            self.notation.model if self.recipe.intercept or self.recipe.in_theta else "w·x",
        )
        code = [*self._set_trial(), _check(function.name, function.call(), self._first_rows @ self._trial)]
        return Task(
            "The model",
            f"{function.name}(x) = {model}, for every row of X: a vector with one value a row.",
            code,
            function,
        )

    def _cost(self) -> Task:
        penalty = " + λ/(2m) · Σⱼ θⱼ², over j ≥ 1" if self._lam else ""
        brief = self.notation.reword(f"J(θ) = 1/(2m) · Σ (h(x) − y)²{penalty}.")
        check = _check(self._J.name, self._J.call(), self.recipe.results.problem.cost(self._trial))
        return Task("The cost", brief, [*self._set_trial(), check], self._J)

    def _gradient(self) -> Task:
        function, penalty = self._slope, ", plus λ/m · θⱼ for j ≥ 1" if self._lam else ""
        brief = self.notation.reword(f"∂J/∂θⱼ = 1/m · Σ (h(x) − y) · xⱼ{penalty}.")
        if "b" in self._names:
            brief += "\n∂J/∂b is the mean of f(x) − y."
        if self.recipe.in_batches:
            brief += "\nIt is also called with a batch: take the mean over the rows that it is given."
        expected = self.recipe.results.problem.gradient(self._trial)
        checks = self._checks(function.name, function.outputs, expected)
        return Task("The gradient", brief, [*self._set_trial(), function.assignment(), *checks], function)

    def _update(self) -> Task:
        function, optimiser = self._step, self.recipe.results.run.optimiser
        slopes = {gradient: f"2 * {name}" for name, gradient in self.recipe.parameters.items()}
        expected = self._trial - 0.1 * optimiser.record.steering(optimiser.beta)(2 * self._trial)
        code = [
            *self._set_trial(),
            *self.recipe.forget(),
            function.assignment(alpha="0.1", step="0", **slopes),
        ]
        brief = f"{self.notation.reword(optimiser.record.formula)}, for every parameter at once."
        if optimiser.record.is_adaptive:
            brief += (
                " The running means keep 0.9 and 0.999, and are corrected for their start at 0; ε = 1e-8."
            )
        return Task("One step", brief, code + self._checks(function.name, self._names, expected), function)

    def _descent(self) -> Task:
        (X, y), values = self.recipe.rows, ", ".join([self._J.call(), *self._names])
        step = self._slope.assignment(X=X, y=y), self._step.assignment()
        code = [
            *self.recipe.set_up(),
            "\nlog_file = start_log()",
            f"write_step(log_file, 0, {values})",
            *self.recipe.loop(*step, f"write_step(log_file, step + 1, {values})"),
            "log_file.close()\n",
            f'show("J after descent", {self._J.call()})',
            *(f'show("{name} by descent", {name})' for name in self._names),
        ]
        brief = "This runs your functions, and writes each step to the log.\nOpen that in Compare ▸ My run."
        return Task("Descend", brief, code)

    def _normal_equation(self) -> Task:
        recipe, results = self.recipe, self.recipe.results
        apart = "b" in self._names
        vector = "solution" if apart else self._names[0]
        solution = ["X = np.column_stack([np.ones(len(y)), X])"] if apart else []
        brief = "Solve XᵀXθ = Xᵀy."
        if self._lam:
            brief = "Solve (XᵀX + λD)θ = Xᵀy, where D is the identity but for a 0 at any intercept."
            solution += ["D = np.eye(len(X.T @ y))", *(["D[0, 0] = 0"] if recipe.intercept else [])]
            solution.append(f"{vector} = np.linalg.solve(X.T @ X + lam * D, X.T @ y)")
        elif (
            has_inverse(results) and not recipe.constant and results.exact.condition_number < WELL_CONDITIONED
        ):
            solution.append(f"{vector} = np.linalg.solve(X.T @ X, X.T @ y)")
        else:
            brief += "\nHere XᵀX has no inverse that can be trusted, so use the pseudo-inverse of X."
            solution.append(f"{vector} = np.linalg.pinv(X) @ y")
        if apart:
            brief += "\nGive X a first column of ones: θ is then b, followed by w."
            solution += ["w = solution[1:]", "b = solution[0]"]
        elif not recipe.in_theta:
            brief = brief.replace("θ", "w")
        function = Function("normal_equation", ["X", "y", *self._lam], self._names, solution)
        exact = {name: f"{name}_exact" for name in self._names}
        code = [
            f"{', '.join(exact.values())} = {function.call()}",
            _check(function.name, self._h.call(**exact), self._first_rows @ results.exact.theta),
            *(f'show("{name} by the normal equation", {value})' for name, value in exact.items()),
        ]
        return Task("The normal equation", f"{brief}\nThe check is of its predictions.", code, function)


def _check(title: str, value: str, expected: Array | float) -> str:
    numbers = ", ".join(f"{number:.8g}" for number in np.ravel(expected)[:CHECKED])
    return f'check("{title}", {value}, [{numbers}])'
