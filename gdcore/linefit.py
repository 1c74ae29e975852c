"""Fitting a straight line, as an objective."""

from collections.abc import Callable
from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, frozen
from gdcore.dataset import Dataset
from gdcore.errors import InputError
from gdcore.losses import loss_named
from gdcore.objective import Curvature, Objective, Optimum
from gdcore.scaling import Line, moving_columns, scaling_named
from gdcore.solvers import best_coefficients

CELLS_AT_ONCE = 200_000  # points × rows: stays in the processor's cache
ROUNDING = 1e-13  # of y's size: anything smaller is the arithmetic's own noise


class LineFit(Objective):
    """The loss of a line on a dataset, over two parameters.

    With one x column they are (slope, intercept). With two they are the two weights, and the intercept is
    held at its optimal value, or at zero where `intercept` is false. Parameters apply to the rescaled x;
    `line` gives them in the data's own units.
    """

    def __init__(
        self,
        data: Dataset,
        loss: str = "mse",
        scale: str = "auto",
        intercept: bool = True,
        huber_delta: float = 1.0,
    ) -> None:
        if not intercept and data.columns == 1:
            raise InputError("A fit without an intercept needs two x columns, so that two parameters move.")
        self.data = data
        self.loss = loss_named(loss, huber_delta)
        self.has_intercept = intercept
        self.scaling = scaling_named(scale, data.x, intercept)
        self.inputs = frozen(moving_columns(self.scaling.apply(data.x)))
        self.row_weight = self.loss.row_weight(data.rows)

        holds_intercept = intercept and data.columns == 2
        columns = np.column_stack([self.inputs, np.ones(data.rows)]) if holds_intercept else self.inputs
        if data.rows < columns.shape[1]:
            raise InputError("Two x columns and an intercept need at least 3 rows.")
        best = best_coefficients(columns, data.y, self.loss)
        noise = ROUNDING * np.abs(data.y).max()
        best[np.abs(best) * np.abs(columns).max(axis=0) < noise] = 0.0
        self.held_intercept = float(best[2]) if holds_intercept else 0.0
        errors = self.errors(best[:2])
        lowest = self.row_weight * self.loss.cost(errors).sum() if np.abs(errors).max() > noise else 0.0
        self.optimum = Optimum(frozen(best[:2]), float(lowest))

        spread = float(data.y.std() if np.ptp(data.y) else abs(data.y[0])) or 1.0
        bad_error = np.array(2 * spread)
        stiffness = self.row_weight * self.loss.pull_factor * float(self.loss.pull(bad_error) / bad_error)
        root = np.linalg.qr(self.inputs, mode="r")
        self._root = np.sqrt(stiffness) * root
        self.curvature = Curvature.of_root(self._root)
        self.reach = float(bad_error * np.sqrt(data.rows) / np.linalg.norm(root, 2))
        self._quadratic = self.loss.shape == "squared"
        self.max_stable_lr = 2 / self.curvature.highest if self._quadratic else None
        self.effort = 1 if self._quadratic else data.rows

    def predictions(self, params: ArrayLike, rows: slice | np.ndarray = slice(None)) -> Array:
        return np.asarray(params, dtype=float) @ self.inputs[rows].T + self.held_intercept

    def errors(self, params: ArrayLike) -> Array:
        return self.predictions(params) - self.data.y

    def line(self, params: ArrayLike) -> Line:
        """The fit that `params` stand for, in the data's own units."""
        point = np.asarray(params, dtype=float)
        if self.data.columns == 1:
            return self.scaling.in_data_units(Line(point[:1], float(point[1])))
        return self.scaling.in_data_units(Line(point, self.held_intercept))

    def under(self, loss: str) -> "LineFit":
        """The same lines, scored by another loss. Only `value` and `gradient` are those of the new loss."""
        other = copy(self)
        other.loss = loss_named(loss)
        other.row_weight, other.effort, other._quadratic = (
            other.loss.row_weight(self.data.rows),
            self.data.rows,
            False,
        )
        return other

    def value(self, params: ArrayLike) -> Array:
        if self._quadratic:
            return self._bowl_height(self._from_optimum(params))
        return self._over_rows(params, self._loss_from)

    def gradient(self, params: ArrayLike) -> Array:
        if self._quadratic:
            return self._from_optimum(params) @ self._root
        return self._over_rows(params, self._gradient_from)

    def value_and_gradient(self, point: Array) -> tuple[float, Array]:
        if self._quadratic:
            offset = self._from_optimum(point)
            return float(self._bowl_height(offset)), offset @ self._root
        errors = self.errors(point)
        return float(self._loss_from(errors)), self._gradient_from(errors)

    def _from_optimum(self, params: ArrayLike) -> Array:
        """A squared loss is exactly a bowl around its optimum, so it costs the same for any number of rows."""
        return (np.asarray(params, dtype=float) - self.optimum.params) @ self._root.T

    def _bowl_height(self, offset: Array) -> Array:
        return self.optimum.loss + np.vecdot(offset, offset) / 2

    def _loss_from(self, errors: Array) -> Array:
        return self.row_weight * self.loss.cost(errors).sum(axis=-1)

    def _gradient_from(self, errors: Array) -> Array:
        return self.row_weight * self.loss.pull_factor * (self.loss.pull(errors) @ self.inputs)

    def _over_rows(self, params: ArrayLike, reduce: Callable[[Array], Array]) -> Array:
        points = np.asarray(params, dtype=float)
        flat = points.reshape(-1, 2)
        batch = max(1, CELLS_AT_ONCE // self.data.rows)
        starts = range(0, max(len(flat), 1), batch)
        results = np.concatenate([reduce(self.errors(flat[i : i + batch])) for i in starts])
        return results.reshape(points.shape[:-1] + results.shape[1:])
