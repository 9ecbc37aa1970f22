"""Every choice that decides a result."""

from dataclasses import dataclass, replace
from typing import Any

from engine import Optimiser

OPTIMISER_TITLES = {"plain": "Plain", "momentum": "Momentum", "adam": "Adam"}
_AXES_OF_THETA = ("target", "features", "degree", "interactions", "intercept", "scaling")


@dataclass(frozen=True)
class Settings:
    target: str = ""
    features: tuple[str, ...] = ()
    """Each is a column's name, or else a formula."""
    degree: int = 1
    interactions: bool = False
    intercept: bool = True
    scaling: str = "z-score"
    ridge: float = 0.0
    holdout: float = 0.0
    """The share of rows kept out of the fit, to judge it by."""
    folds: int = 0
    """For cross-validation; 0 is none."""
    seed: int = 0
    alpha: float | None = None
    """None is automatic."""
    alpha_changes: tuple[tuple[int, float], ...] = ()
    """(step, α from that step onward)."""
    steps: int = 1500
    early_stop: bool = True
    start: tuple[float, ...] | None = None
    """θ at step 0, in scaled units. None is zero."""
    optimiser: str = "plain"
    beta: float = 0.9
    batch_size: int | None = None

    def changed(self, **changes: Any) -> "Settings":
        """As `replace`, but what was chosen for the old θ or the old α does not outlive it."""
        moved = {name for name, value in changes.items() if value != getattr(self, name)}
        if moved.intersection(_AXES_OF_THETA):
            changes = {"start": None, "alpha_changes": (), **changes}
        elif "alpha" in changes:
            changes = {"alpha_changes": (), **changes}
        return replace(self, **changes)

    @property
    def columns_key(self) -> tuple[object, ...]:
        """Settings that agree on this share one X and y."""
        return self.target, self.features, (self.holdout, self.seed) if self.holdout else None

    @property
    def rows_key(self) -> tuple[object, ...]:
        """Settings that agree on this share one pass over the rows."""
        return *self.columns_key, self.degree, self.interactions, self.intercept

    @property
    def surface_key(self) -> tuple[object, ...]:
        """Settings that agree on this share one cost surface."""
        return *self.rows_key, self.scaling, self.ridge

    @property
    def update_rule(self) -> Optimiser:
        return Optimiser(self.optimiser, self.beta, self.batch_size, self.seed)
