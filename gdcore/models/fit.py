"""A model's loss on rows of data, as an objective."""

from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdcore.data.dataset import Dataset
from gdcore.models.losses import Loss
from gdcore.models.penalty import Penalty
from gdcore.objective import Objective

CELLS_AT_ONCE = 60_000  # this many numbers stay in the processor's cache
Rows = slice | np.ndarray
EVERY_ROW = slice(None)


class Model(Protocol):
    """Maps parameters and rows to scores, and passes derivatives back."""

    @property
    def names(self) -> tuple[str, ...]: ...

    def inputs(self, x: Array) -> Array: ...

    def scores(self, params: Array, inputs: Array) -> Array: ...

    def backward(self, params: Array, inputs: Array, by_score: Array) -> Array: ...


AnyModel = TypeVar("AnyModel", bound=Model)


class Fit(Objective, Generic[AnyModel]):
    rows: int

    def __init__(self, model: AnyModel, data: Dataset, loss: Loss, penalty: Penalty) -> None:
        self.model, self.data, self.loss, self.penalty = model, data, loss, penalty
        self.names, self.rows = model.names, data.rows
        self.inputs = model.inputs(data.x)
        self.inputs.setflags(write=False)
        self.effort = data.rows * (1 + self.size // 16)
        self.shrinkage = penalty.lasso if penalty.lasso.any() else None

    @property
    def row_weight(self) -> float:
        return self.loss.row_weight(self.rows)

    def scores(self, params: ArrayLike, rows: Rows = EVERY_ROW) -> Array:
        return self.model.scores(np.asarray(params, dtype=float), self.inputs[rows])

    def predictions(self, params: ArrayLike, rows: Rows = EVERY_ROW) -> Array:
        return self.loss.prediction(self.scores(params, rows))

    def errors(self, params: ArrayLike, rows: Rows = EVERY_ROW) -> Array:
        return self.predictions(params, rows) - self.data.y[rows]

    def predict(self, params: ArrayLike, x: Array) -> Array:
        """For new rows, in the data's own units."""
        return self.loss.prediction(self.model.scores(np.asarray(params, dtype=float), self.model.inputs(x)))

    def accuracy(self, params: ArrayLike) -> Array:
        """For two classes: the share of the rows that are told right. One half counts as class 1."""
        return np.asarray(((self.scores(params) >= 0) == self.data.y).mean(axis=-1))

    def value(self, params: ArrayLike) -> Array:
        points = np.asarray(params, dtype=float)
        costs = self._each(points, lambda some: self._cost(self.scores(some), EVERY_ROW))
        return self.row_weight * costs + self.penalty.value(points)

    def gradient(self, params: ArrayLike) -> Array:
        points = np.asarray(params, dtype=float)
        pulls = self._each(points, lambda some: self._pull(some, self.scores(some), EVERY_ROW))
        return self.row_weight * pulls + self.penalty.gradient(points)

    def value_and_gradient(self, point: Array, rows: np.ndarray | None = None) -> tuple[float, Array]:
        if rows is not None:
            pull = self.loss.row_weight(len(rows)) * self._pull(point, self.scores(point, rows), rows)
            return float(self.value(point)), pull + self.penalty.gradient(point)
        cost, pull, height = 0.0, np.zeros(self.size), max(2000, CELLS_AT_ONCE // self.size)
        for first in range(0, self.rows, height):  # in blocks, so that each row is fetched from memory once
            block = slice(first, first + height)
            scores = self.scores(point, block)
            cost += float(self._cost(scores, block))
            pull += self._pull(point, scores, block)
        loss = self.row_weight * cost + self.penalty.value(point)
        return float(loss), self.row_weight * pull + self.penalty.gradient(point)

    def step(self, point: Array, lr: float, direction: Array) -> Array:
        return lr * direction if self.shrinkage is None else self.penalty.shrinking_step(point, lr, direction)

    def _cost(self, scores: Array, rows: Rows) -> Array:
        return self.loss.cost(scores, self.data.y[rows]).sum(axis=-1)

    def _pull(self, params: Array, scores: Array, rows: Rows) -> Array:
        by_score = self.loss.pull(self.loss.prediction(scores) - self.data.y[rows])
        return self.loss.pull_factor * self.model.backward(params, self.inputs[rows], by_score)

    def _each(self, points: Array, work: Callable[[Array], Array]) -> Array:
        """For any array of points, a few at a time."""
        flat, count = points.reshape(-1, self.size), max(1, CELLS_AT_ONCE // self.rows, min(self.size // 4, 8))
        results = np.concatenate([work(flat[first : first + count]) for first in range(0, max(len(flat), 1), count)])
        return results.reshape(points.shape[:-1] + results.shape[1:])
