"""Fitting a linear model, as an objective."""

from collections.abc import Callable
from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from gdcore.analysis.reweighting import Penalty, penalised_coefficients, separable
from gdcore.analysis.solvers import best_coefficients
from gdcore.arrays import Array, frozen, round_within
from gdcore.data.dataset import Dataset
from gdcore.errors import InputError
from gdcore.models.losses import loss_named
from gdcore.models.scaling import Line, moving_columns, scaling_named
from gdcore.objective import Curvature, Objective, Optimum

CELLS_AT_ONCE = 50_000  # points × rows: stays in the processor's cache
ROUNDING = 1e-13  # of y's size: anything smaller is the arithmetic's own noise
SURE_SCORE = 25.0  # a logistic fit that gets this sure of a row may be running off to infinity
Rows = slice | np.ndarray


class LineFit(Objective):
    """The loss of a linear model on a dataset, over two parameters.

    With one x column they are (slope, intercept). With two they are the two weights, and the intercept is
    held at its optimal value, or at zero where `intercept` is false. Parameters apply to the rescaled x;
    `line` gives them in the data's own units. `ridge` and `lasso` never apply to the intercept.
    """

    rows: int

    def __init__(
        self,
        data: Dataset,
        loss: str = "mse",
        scale: str = "auto",
        intercept: bool = True,
        huber_delta: float = 1.0,
        ridge: float = 0.0,
        lasso: float = 0.0,
    ) -> None:
        if not isinstance(data, Dataset):
            raise InputError("LineFit takes a Dataset: make one with gdcore.load(table, x, y) or Dataset.of(x, y).")
        if not intercept and data.columns == 1:
            raise InputError("A fit without an intercept needs two x columns, so that two parameters move.")
        if not (0 <= ridge < np.inf and 0 <= lasso < np.inf):
            raise InputError("ridge and lasso must be numbers, zero or above.")
        self.loss = loss_named(loss, huber_delta)
        self.data = data = data.with_classes() if self.loss.shape == "logistic" else data
        self.rows, self.has_intercept = data.rows, intercept
        self.scaling = scaling_named(scale, data.x, intercept)
        self.inputs = frozen(moving_columns(self.scaling.apply(data.x)))
        self.row_weight = self.loss.row_weight(data.rows)
        self.ridge, self.lasso = ridge, lasso
        self.penalty = self._penalty(ridge, lasso, 2)
        self.shrinkage = self.penalty.lasso if lasso else None
        self._bowl: tuple[Array, float, Array] | None = None
        self._find_optimum()
        self._measure_shape()

    def scores(self, params: ArrayLike, rows: Rows = slice(None)) -> Array:
        return np.asarray(params, dtype=float) @ self.inputs[rows].T + self.held_intercept

    def predictions(self, params: ArrayLike, rows: Rows = slice(None)) -> Array:
        return self.loss.prediction(self.scores(params, rows))

    def errors(self, params: ArrayLike, rows: Rows = slice(None)) -> Array:
        return self.predictions(params, rows) - self.data.y[rows]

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
        other.row_weight, other.effort, other._bowl = other.loss.row_weight(self.rows), self.rows, None
        return other

    def optimum_with(self, ridge: float = 0.0, lasso: float = 0.0) -> Array:
        """The best parameters under another penalty, with a held intercept kept where it is."""
        penalty = self._penalty(ridge, lasso, 2)
        return penalised_coefficients(self.inputs, self.data.y, self.loss, penalty, self.held_intercept)

    def value(self, params: ArrayLike) -> Array:
        points = np.asarray(params, dtype=float)
        if self._bowl:
            bottom, lowest, root = self._bowl
            offset = (points - bottom) @ root.T
            loss = lowest + np.vecdot(offset, offset) / 2
        else:
            loss = self._over_rows(points, self._loss_from)
        return loss + self.penalty.value(points) if self.ridge or self.lasso else loss

    def gradient(self, params: ArrayLike) -> Array:
        points = np.asarray(params, dtype=float)
        if self._bowl:
            bottom, _, root = self._bowl
            gradient = (points - bottom) @ root.T @ root
        else:
            gradient = self._over_rows(points, self._gradient_from)
        return gradient + self.penalty.gradient(points) if self.ridge or self.lasso else gradient

    def value_and_gradient(self, point: Array, rows: np.ndarray | None = None) -> tuple[float, Array]:
        if rows is not None:
            gradient = self._gradient_from(self.scores(point, rows), rows)
            return float(self.value(point)), gradient + self.penalty.gradient(point)
        if self._bowl:
            return float(self.value(point)), self.gradient(point)
        scores = self.scores(point)
        loss = self._loss_from(scores) + self.penalty.value(point)
        return float(loss), self._gradient_from(scores) + self.penalty.gradient(point)

    def _loss_from(self, scores: Array) -> Array:
        return self.row_weight * self.loss.cost(scores, self.data.y).sum(axis=-1)

    def _gradient_from(self, scores: Array, rows: Rows = slice(None)) -> Array:
        pulls = self.loss.pull(self.loss.prediction(scores) - self.data.y[rows])
        return self.loss.row_weight(scores.shape[-1]) * self.loss.pull_factor * (pulls @ self.inputs[rows])

    def _over_rows(self, points: Array, reduce: Callable[[Array], Array]) -> Array:
        flat, batch = points.reshape(-1, 2), max(1, CELLS_AT_ONCE // self.rows)
        starts = range(0, max(len(flat), 1), batch)
        results = np.concatenate([reduce(self.scores(flat[i : i + batch])) for i in starts])
        return results.reshape(points.shape[:-1] + results.shape[1:])

    def _penalty(self, ridge: float, lasso: float, count: int) -> Penalty:
        is_weight = np.arange(count) < self.data.columns
        return Penalty(frozen(ridge * is_weight), frozen(lasso * is_weight))

    def _find_optimum(self) -> None:
        y, logistic = self.data.y, self.loss.shape == "logistic"
        holds_intercept = self.has_intercept and self.data.columns == 2
        columns = np.column_stack([self.inputs, np.ones(self.rows)]) if holds_intercept else self.inputs
        if self.rows < columns.shape[1]:
            raise InputError("Two x columns and an intercept need at least 3 rows.")
        penalty, exists = self._penalty(self.ridge, self.lasso, columns.shape[1]), True
        best = best_coefficients(columns, y, loss_named("mse") if penalty or logistic else self.loss)
        if penalty or logistic:
            best = penalised_coefficients(columns, y, self.loss, penalty)
        if logistic and not penalty and np.abs(columns @ best).max() > SURE_SCORE and separable(columns, y):
            gentle = Penalty(2e-3 * columns.var(axis=0), penalty.lasso)
            best, exists = penalised_coefficients(columns, y, self.loss, gentle), False
        noise = ROUNDING * np.abs(y).max()
        best = np.array(
            [round_within(*pair) for pair in zip(best, noise / 50 / np.abs(columns).max(axis=0), strict=True)]
        )
        self.held_intercept = float(best[2]) if holds_intercept else 0.0

        if self.loss.shape == "squared":
            # A squared loss is exactly a bowl, which costs the same to evaluate for any number of rows.
            bottom = best_coefficients(self.inputs, y - self.held_intercept, self.loss) if penalty else best[:2]
            perfect = np.abs(self.errors(bottom)).max() <= noise
            root = np.sqrt(self.row_weight * self.loss.pull_factor) * np.linalg.qr(self.inputs, mode="r")
            self._bowl = (frozen(bottom), 0.0 if perfect else float(self._loss_from(self.scores(bottom))), root)
        self.optimum = Optimum(frozen(best[:2]), float(self.value(best[:2])), exists)

    def _measure_shape(self) -> None:
        y, inputs = self.data.y, self.inputs
        if self.loss.shape == "logistic":
            sure = self.predictions(self.optimum.params)
            bends = np.maximum(sure * (1 - sure), 0.02)[:, None]
            bad_score = float(np.clip(0.9 * self.scores(self.optimum.params).std(), 2.0, 6.0))
        else:
            bad_score = 2 * (float(y.std() if np.ptp(y) else abs(y[0])) or 1.0)
            bends = self.loss.pull_factor * self.loss.pull(np.full((1, 1), bad_score)) / bad_score
        root = np.linalg.qr(np.sqrt(self.row_weight * bends) * inputs, mode="r")
        self.curvature = Curvature.of_root(np.vstack([root, np.diag(np.sqrt(2 * self.penalty.ridge))]))
        self.reach = float(bad_score * np.sqrt(self.rows) / np.linalg.norm(np.linalg.qr(inputs, mode="r"), 2))
        self.smooth = self.loss.shape in ("squared", "logistic")
        self.max_stable_lr = 2 / self.curvature.highest if self._bowl else None
        self.effort = 1 if self._bowl else self.rows
