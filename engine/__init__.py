"""Linear regression by gradient descent and by the normal equation, in NumPy alone."""

from engine.basics import Cancelled, InputError
from engine.convergence import automatic_alpha, fastest_alpha, forecast_steps
from engine.descent import Run, gradient_descent
from engine.landscape import Plane, Slice
from engine.model import Model
from engine.normal import Exact, normal_equation
from engine.optimisers import Optimiser
from engine.problem import Problem, prepare
from engine.scaling import SCALINGS

__all__ = [
    "SCALINGS",
    "Cancelled",
    "Exact",
    "InputError",
    "Model",
    "Optimiser",
    "Plane",
    "Problem",
    "Run",
    "Slice",
    "automatic_alpha",
    "fastest_alpha",
    "forecast_steps",
    "gradient_descent",
    "normal_equation",
    "prepare",
]
