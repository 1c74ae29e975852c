"""A model's loss on rows of data, as an objective."""

from collections.abc import Callable
from functools import cached_property
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, frozen
from gdcore.data.dataset import Dataset
from gdcore.errors import InputError
from gdcore.models.losses import Loss
from gdcore.models.penalty import Penalty
from gdcore.models.scaling import AS_IT_IS, Scaling
from gdcore.objective import Objective

#: Arrays of this many numbers stay in the processor's cache. For larger ones, the system clears fresh memory each time.
CELLS_AT_ONCE = 16_000
INPUTS_AT_ONCE = 60_000  # which are only read
Rows = slice | np.ndarray
EVERY_ROW = slice(None)


class Model(Protocol):
    """Maps parameters and rows to scores, and passes derivatives back."""

    @property
    def names(self) -> tuple[str, ...]: ...

    @property
    def scaling(self) -> Scaling: ...

    @property
    def cells_per_row(self) -> int:
        """How many numbers it works on at once, for each row."""

    def inputs(self, x: Array) -> Array: ...

    def scores(self, params: Array, inputs: Array) -> Array: ...

    def forward(self, params: Array, inputs: Array) -> tuple[Array, Callable[[Array], Array]]:
        """The scores, and the chain rule: from the derivative by each score, to the derivative by each parameter."""


AnyModel = TypeVar("AnyModel", bound=Model)


class Fit(Objective, Generic[AnyModel]):
    """Wherever it takes `params`, that may be one point or any array of points."""

    rows: int
    #: Rows that the descent never sees.
    validation: Dataset | None = None
    #: How y is rescaled before it is compared with a score.
    y_scaling: Scaling = AS_IT_IS

    def __init__(self, model: AnyModel, data: Dataset, loss: Loss, penalty: Penalty) -> None:
        self.model, self.data, self.loss, self.penalty = model, data, loss, penalty
        self.names, self.rows = model.names, data.rows
        self.inputs, self.targets = model.inputs(data.x), self._targets_of(data)
        self.inputs.setflags(write=False)
        self.effort = data.rows * (1 + self.size // 16)
        self.shrinkage = penalty.lasso if penalty.lasso.any() else None
        self._penalised = bool(penalty)
        vars(self).pop("_held_out", None)

    @property
    def scaling(self) -> Scaling:
        return self.model.scaling

    @property
    def classes(self) -> int:
        """How many it tells apart; 0 where y is a number."""
        return self.loss.classes

    @property
    def row_weight(self) -> float:
        return self.loss.row_weight(self.rows)

    def scores(self, params: ArrayLike, rows: Rows = EVERY_ROW) -> Array:
        return self.model.scores(np.asarray(params, dtype=float), self.inputs[rows])

    def predictions(self, params: ArrayLike, rows: Rows = EVERY_ROW) -> Array:
        """In the units of `targets`."""
        return self.loss.prediction(self.scores(params, rows))

    def errors(self, params: ArrayLike, rows: Rows = EVERY_ROW) -> Array:
        return self.predictions(params, rows) - self.targets[rows]

    def predict(self, params: ArrayLike, x: ArrayLike) -> Array:
        """For new rows, in the data's own units: y, the probability of class 1, or a probability per class."""
        return self.y_scaling.undo(self.loss.prediction(self._scores_at(params, x)))

    def predicted_classes(self, params: ArrayLike, x: ArrayLike) -> np.ndarray:
        return self.loss.likeliest(self._scores_at(params, x))

    def accuracy(self, params: ArrayLike) -> Array:
        """The share of the rows that are told right."""
        return self._accuracy(params, self.inputs, self.data.y)

    def validation_accuracy(self, params: ArrayLike) -> Array:
        held_out, inputs, _ = self._held_out
        return self._accuracy(params, inputs, held_out.y)

    def data_loss(self, params: ArrayLike) -> Array:
        """Without any penalty."""
        return self._loss_on(params, self.inputs, self.targets)

    def validation_loss(self, params: ArrayLike) -> Array:
        """The same loss on the validation rows, without any penalty."""
        return self._loss_on(params, *self._held_out[1:])

    def value(self, params: ArrayLike) -> Array:
        points = np.asarray(params, dtype=float)
        loss = self._loss_on(points, self.inputs, self.targets)
        return loss + self.penalty.value(points) if self._penalised else loss

    def gradient(self, params: ArrayLike) -> Array:
        points = np.asarray(params, dtype=float)
        pulls = self._summed(points, self.rows, lambda some, rows: self._scores_and_pull(some, rows)[1])
        return self.row_weight * pulls + self.penalty.gradient(points)

    def batch_gradient(self, point: Array, rows: np.ndarray) -> Array:
        pull = self.loss.row_weight(len(rows)) * self._scores_and_pull(point, rows)[1]
        return pull + self.penalty.gradient(point) if self._penalised else pull

    def value_and_gradient(self, point: Array) -> tuple[float, Array]:
        cost, pull, height = 0.0, np.zeros(self.size), self._block_height
        for first in range(0, self.rows, height):  # in blocks, so that each row is fetched from memory once
            block = slice(first, first + height)
            scores, own_pull = self._scores_and_pull(point, block)
            cost += float(self.loss.cost(scores, self.targets[block]).sum())
            pull += own_pull
        loss, gradient = self.row_weight * cost, self.row_weight * pull
        if self._penalised:
            return float(loss + self.penalty.value(point)), gradient + self.penalty.gradient(point)
        return loss, gradient

    def step(self, point: Array, lr: float, direction: Array) -> Array:
        return lr * direction if self.shrinkage is None else self.penalty.shrinking_step(point, lr, direction)

    @property
    def _block_height(self) -> int:
        """How many rows are worked on at once."""
        return max(500, min(CELLS_AT_ONCE // self.model.cells_per_row, INPUTS_AT_ONCE // self.inputs.shape[1]))

    @cached_property
    def _held_out(self) -> tuple[Dataset, Array, Array]:
        if self.validation is None:
            raise InputError("This fit has no validation rows.")
        return self.validation, self.model.inputs(self.validation.x), self._targets_of(self.validation)

    def _targets_of(self, data: Dataset) -> Array:
        """Of three or more classes, a row's target is 1 for its own class and 0 for the others."""
        if self.classes > 2:
            return frozen(np.eye(self.classes)[data.y.astype(int)])
        return data.y if self.y_scaling is AS_IT_IS else frozen(self.y_scaling.apply(data.y))

    def _scores_at(self, params: ArrayLike, x: ArrayLike) -> Array:
        """A flat list is one column, or else one row."""
        rows, columns = np.asarray(x, dtype=float), self.data.columns
        if rows.ndim < 2:
            rows = rows.reshape(-1, 1) if columns == 1 else rows.reshape(1, -1)
        if rows.shape[1:] != (columns,):
            raise InputError(f"Each row of x needs a value for each of the fit's columns, and it has {columns}.")
        return self.model.scores(np.asarray(params, dtype=float), self.model.inputs(rows))

    def _scores_and_pull(self, params: Array, rows: Rows) -> tuple[Array, Array]:
        scores, backward = self.model.forward(params, self.inputs[rows])
        by_score = self.loss.pull(self.loss.prediction(scores) - self.targets[rows])
        return scores, self.loss.pull_factor * backward(by_score)

    def _loss_on(self, params: ArrayLike, inputs: Array, targets: Array) -> Array:
        def cost(some: Array, rows: slice) -> Array:
            return self.loss.cost(self.model.scores(some, inputs[rows]), targets[rows]).sum(axis=-1)

        return self.loss.row_weight(len(inputs)) * self._summed(params, len(inputs), cost)

    def _accuracy(self, params: ArrayLike, inputs: Array, y: Array) -> Array:
        if not self.classes:
            raise InputError('Accuracy is for classes, and this fit predicts a number. Use loss="logistic".')

        def right(some: Array, rows: slice) -> Array:
            return (self.loss.likeliest(self.model.scores(some, inputs[rows])) == y[rows]).sum(axis=-1)

        return self._summed(params, len(y), right) / len(y)

    def _summed(self, params: ArrayLike, rows: int, work: Callable[[Array, slice], Array]) -> Array:
        """Over the rows, for any array of points: a few points and a block of rows at a time."""
        points, cells = np.asarray(params, dtype=float), self.model.cells_per_row
        height = min(rows, self._block_height)
        if points.ndim == 1 and height == rows:
            return np.asarray(work(points, EVERY_ROW))
        flat, blocks = points.reshape(-1, self.size), [slice(top, top + height) for top in range(0, rows, height)]
        count = max(1, CELLS_AT_ONCE // (height * cells), min(self.size // 4, 8) // cells)
        results = np.concatenate(
            [
                sum(work(flat[first : first + count], block) for block in blocks)
                for first in range(0, max(len(flat), 1), count)
            ]
        )
        return results.reshape(points.shape[:-1] + results.shape[1:])
