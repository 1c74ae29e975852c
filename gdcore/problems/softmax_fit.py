"""Logistic regression for three or more classes: a network of one layer, whose loss has one valley."""

from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from gdcore.arrays import Array, frozen
from gdcore.data.dataset import Dataset
from gdcore.errors import InputError
from gdcore.problems.network_fit import NetworkFit
from gdcore.problems.problem import Optimum

NEWTON_STEPS = 40
NEWTON_EFFORT = 3e9  # rows × parameters², past which no optimum is looked for


class SoftmaxFit(NetworkFit):
    """A score per class, each a weighted sum of the terms. It starts at zero, where every class is equally likely.

    Adding one amount to every class's score changes nothing, so of the equally good fits `optimum` is the smallest.
    """

    def __init__(self, data: Dataset, scale: str = "auto", **settings: Any) -> None:
        """`settings` are `ridge`, `lasso`, `degree`, `validation` and `seed`, as for a network."""
        super().__init__(data, (), loss="logistic", scale=scale, **settings)
        if self.classes < 3:
            raise InputError('SoftmaxFit needs three or more classes. For two, use LineFit(data, loss="logistic").')

    def usual_start_for(self, seed: int) -> Array:
        return frozen(np.zeros(self.size))

    @cached_property
    def optimum(self) -> Optimum:  # type: ignore[override]
        affordable = self.rows * self.size**2 <= NEWTON_EFFORT and self.size <= 600 and not self.lasso
        best = self._newton() if affordable else None
        return self._low_point(np.zeros(self.size)) if best is None else Optimum(frozen(best), float(self.value(best)))

    def minimum_near(self, point: Array) -> Optimum | None:
        best = self.optimum
        return replace(best, params=frozen(best.params + self._idle_part(point - best.params))) if best.exists else None

    def ending_at(self, point: Array) -> Self:
        other = super().ending_at(point)
        other.optimum = self.minimum_near(point) or other.optimum
        return other

    def _idle_part(self, point: Array) -> Array:
        """What all classes have in common, and no penalty sees."""
        ((weights, biases),) = self.model.layers(point)
        shared = np.zeros(weights.shape[1]) if self.ridge else weights.mean(axis=0)
        return np.concatenate([np.tile(shared, self.classes), np.full(self.classes, biases.mean())])

    def _newton(self) -> Array | None:
        """None where it does not settle, as when a boundary splits one class from the others."""
        point = np.zeros(self.size)
        idle = 1 if self.ridge else self.model.widths[0] + 1  # directions in which the loss is level
        unit = np.sqrt(np.diag(self._hessian(point))) + 1e-300
        for _ in range(NEWTON_STEPS):
            loss, gradient = self.value_and_gradient(point)
            bends, ways = np.linalg.eigh(self._hessian(point) / unit / unit[:, None])
            if bends[idle] < 1e-11:
                return None
            step = ways[:, idle:] @ (gradient / unit @ ways[:, idle:] / bends[idle:]) / unit
            if np.abs(step * unit).max() < 1e-7:
                return point - step - self._idle_part(point - step)
            share = next((each for each in 0.5 ** np.arange(30) if self.value(point - each * step) <= loss + 1e-14), 0)
            point = point - share * step
        return None

    def _hessian(self, point: Array) -> Array:
        columns, chances = np.column_stack([self.inputs, np.ones(self.rows)]), self.predictions(point)
        count, width = self.classes, columns.shape[1]
        weighted = (chances[:, :, None] * columns[:, None, :]).reshape(self.rows, -1)
        hessian = -(weighted.T @ weighted)
        for first in range(0, self.size, width):
            hessian[first : first + width, first : first + width] += weighted[:, first : first + width].T @ columns
        by_class = np.arange(self.size).reshape(count, width)
        order = np.concatenate([by_class[:, :-1].ravel(), by_class[:, -1]])  # the biases come last
        return hessian[np.ix_(order, order)] / self.rows + np.diag(2 * self.penalty.ridge)
