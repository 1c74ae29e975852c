"""A loss over two parameters: everything that descent and the landscape pictures need."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array


@dataclass(frozen=True, eq=False)
class Optimum:
    params: Array
    loss: float


@dataclass(frozen=True, eq=False)
class Curvature:
    """A Hessian's eigenvalues, each with its unit direction."""

    lowest: float
    highest: float
    flat: Array
    steep: Array

    @classmethod
    def of_root(cls, root: Array) -> "Curvature":
        """From R, where the Hessian is RᵀR: forming the product would lose the small eigenvalue."""
        _, singular, directions = np.linalg.svd(root, full_matrices=False)
        return cls(float(singular[1] ** 2), float(singular[0] ** 2), directions[1], directions[0])

    @property
    def condition(self) -> float:
        return self.highest / self.lowest if self.lowest else np.inf

    @property
    def along_axes(self) -> Array:
        """The Hessian's diagonal."""
        return self.lowest * self.flat**2 + self.highest * self.steep**2


class Objective(ABC):
    optimum: Optimum
    #: Exact for a quadratic loss. For any other, that of the quadratic with the same valley.
    curvature: Curvature
    #: How far from the optimum, in the steep direction, the fit is plainly bad.
    reach: float
    #: Plain descent converges below this rate and diverges above it. None where there is no such limit.
    max_stable_lr: float | None = None
    #: The work of one evaluation, in rows.
    effort: int = 1

    @abstractmethod
    def value(self, params: ArrayLike) -> Array:
        """The loss at a point, or at each point of an array whose last axis holds the two parameters."""

    @abstractmethod
    def gradient(self, params: ArrayLike) -> Array:
        """The gradient, with the shape of `params`."""

    def value_and_gradient(self, point: Array) -> tuple[float, Array]:
        return float(self.value(point)), self.gradient(point)
