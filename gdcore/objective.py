"""All that gradient descent needs: a value and a gradient, over any number of parameters."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array


class Objective(ABC):
    #: Of the parameters, in their order.
    names: tuple[str, ...]
    #: How many rows a batch can be drawn from.
    rows: int | None = None
    #: The work of one evaluation, in rows.
    effort: int = 1
    #: Lasso's λ for each parameter, where there is such a penalty.
    shrinkage: Array | None = None

    @property
    def size(self) -> int:
        return len(self.names)

    @abstractmethod
    def value(self, params: ArrayLike) -> Array:
        """The loss at a point, or at each point of an array whose last axis holds the parameters."""

    @abstractmethod
    def gradient(self, params: ArrayLike) -> Array:
        """The gradient, with the shape of `params`."""

    def value_and_gradient(self, point: Array) -> tuple[float, Array]:
        """At one point. It is what each step asks for, so an objective may find the two together."""
        return float(self.value(point)), self.gradient(point)

    def batch_gradient(self, point: Array, rows: np.ndarray) -> Array:
        """What these rows alone take the gradient to be. Only an objective that has `rows` is asked."""
        raise NotImplementedError

    def step(self, point: Array, lr: float, direction: Array) -> Array:
        """What to subtract from the point, to go against a direction."""
        return lr * direction
