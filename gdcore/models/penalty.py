"""What large weights cost."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array, Mask
from gdcore.errors import InputError


@dataclass(frozen=True, eq=False)
class Penalty:
    """Σ ridge · w² + Σ lasso · |w|, with a λ of each kind per parameter."""

    ridge: Array
    lasso: Array
    constant: float = 0.0  # what the held weights cost

    @classmethod
    def on(cls, weights: Mask, ridge: float, lasso: float) -> "Penalty":
        if not (0 <= ridge < np.inf and 0 <= lasso < np.inf):
            raise InputError("ridge and lasso must be numbers, zero or above.")
        return cls(np.where(weights, ridge, 0.0), np.where(weights, lasso, 0.0))

    def __bool__(self) -> bool:
        return bool(self.constant or self.ridge.any() or self.lasso.any())

    def value(self, params: Array) -> Array:
        return params**2 @ self.ridge + np.abs(params) @ self.lasso + self.constant

    def gradient(self, params: Array) -> Array:
        """At zero, where |w| has no derivative, lasso adds nothing."""
        return 2 * self.ridge * params + self.lasso * np.sign(params)

    def shrinking_step(self, point: Array, lr: float, gradient: Array) -> Array:
        """A step on the rest of the loss, then soft-thresholding: toward zero, but never past it."""
        moved = point - lr * (gradient - self.lasso * np.sign(point))
        return point - np.sign(moved) * np.maximum(np.abs(moved) - lr * self.lasso, 0)
