"""How a loss bends."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array
from gdcore.objective import Objective


@dataclass(frozen=True, eq=False)
class Curvature:
    """A Hessian's eigenvalues from the highest down, and their unit directions as rows."""

    values: Array
    directions: Array

    @classmethod
    def of_root(cls, root: Array) -> "Curvature":
        """From R, where the Hessian is RᵀR: forming the product would lose the small eigenvalues."""
        _, singular, directions = np.linalg.svd(root, full_matrices=False)
        return cls(np.maximum(singular, 1e-60 * singular[0]) ** 2, directions)

    @classmethod
    def as_bowl(cls, hessian: Array) -> "Curvature":
        """With every direction bending up, if only a little."""
        values, vectors = np.linalg.eigh(hessian)
        return cls.of_root(
            np.sqrt(np.maximum(np.abs(values), 1e-6 * (np.abs(values).max() or 1.0)))[:, None] * vectors.T
        )

    @property
    def root(self) -> Array:
        return np.sqrt(self.values)[:, None] * self.directions

    @property
    def highest(self) -> float:
        return float(self.values[0])

    @property
    def lowest(self) -> float:
        return float(self.values[-1])

    @property
    def steep(self) -> Array:
        return self.directions[0]

    @property
    def flat(self) -> Array:
        return self.directions[-1]

    @property
    def condition(self) -> float:
        return self.highest / self.lowest if self.lowest else np.inf

    @property
    def along_axes(self) -> Array:
        """The Hessian's diagonal."""
        return self.values @ self.directions**2


def hessian_at(objective: Objective, point: Array, step: float) -> Array:
    """From how the gradient changes over a short step along each parameter. Zero where it is undefined."""
    offsets = step * np.eye(objective.size)
    change = objective.gradient(point + offsets) - objective.gradient(point - offsets)
    return np.nan_to_num((change + change.T) / (4 * step))
