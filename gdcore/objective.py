"""A loss over two parameters: everything that descent and the landscape pictures need."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdcore.landscape.window import Window


@dataclass(frozen=True, eq=False)
class Optimum:
    params: Array
    loss: float
    #: False where the loss falls for ever. `params` is then only a low point for pictures to look at.
    exists: bool = True

    def ties(self, other: "Optimum") -> bool:
        return abs(self.loss - other.loss) <= 1e-8 * max(abs(other.loss), 1)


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
    #: How many rows a batch can be drawn from.
    rows: int | None = None
    #: False where the loss has a kink, or is nearly one, at its bottom.
    smooth: bool = True
    #: Lasso's λ for each parameter. Descent applies it by soft-thresholding.
    shrinkage: Array | None = None
    #: For a landscape that is more than one bowl: the window that shows it, a good start, and its minima.
    home: Window | None = None
    home_start: Array | None = None
    local_minima: tuple[Optimum, ...] = ()

    @property
    def axis_reach(self) -> Array:
        """How far each parameter alone must move to make the fit plainly bad."""
        return self.reach * np.sqrt(self.curvature.highest / self.curvature.along_axes)

    @property
    def lowest_points(self) -> Array:
        """Every point where the loss is lowest; just one, where a whole line of them is."""
        lowest = [each.params for each in self.local_minima if each.ties(self.optimum)]
        return np.reshape((lowest if 1 < len(lowest) < 9 else [self.optimum.params]) * self.optimum.exists, (-1, 2))

    @abstractmethod
    def value(self, params: ArrayLike) -> Array:
        """The loss at a point, or at each point of an array whose last axis holds the two parameters."""

    @abstractmethod
    def gradient(self, params: ArrayLike) -> Array:
        """The gradient, with the shape of `params`."""

    def value_and_gradient(self, point: Array, rows: np.ndarray | None = None) -> tuple[float, Array]:
        """The whole loss, and the gradient over these rows (by default all)."""
        return float(self.value(point)), self.gradient(point)
