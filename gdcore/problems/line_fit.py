"""Fitting a linear model: a line, a polynomial, or a weighted sum of many columns."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from gdcore.analysis.curvature import Curvature
from gdcore.analysis.optimum import Split, best_coefficients, least_squares
from gdcore.analysis.reweighting import reweighted_coefficients
from gdcore.arrays import Array, frozen, round_within, triangular_root
from gdcore.data.dataset import Dataset
from gdcore.errors import InputError
from gdcore.models.fit import Fit
from gdcore.models.linear import LinearModel, coefficient_names
from gdcore.models.losses import Loss, loss_named
from gdcore.models.penalty import Penalty
from gdcore.models.scaling import Line, Scaling, scaling_named
from gdcore.models.terms import term_name, term_values, terms_up_to
from gdcore.parameters import position_of
from gdcore.problems.problem import Optimum, Problem

ROUNDING = 1e-13  # of y's size: anything smaller is the arithmetic's own noise
READABLE_CONDITION = 100.0  # past this ratio of curvatures, a bowl is a ravine
#: Parameters by name, each with its value or None for its best; or just the names.
Hold = Mapping[str, float | None] | Sequence[str]


class _Bowl(NamedTuple):
    """A squared loss is exactly this, which costs the same to evaluate for any number of rows."""

    bottom: Array
    lowest: float
    root: Array


class LineFit(Fit[LinearModel], Problem):
    """The loss of a linear model on a dataset.

    The parameters are a weight per term and then the intercept, without those that are held. They apply to the
    rescaled terms; `line` gives them in the data's own units. `ridge` and `lasso` never apply to the intercept.
    """

    #: How a boundary splits the classes, where that leaves them without a best fit.
    split: Split | None

    def __init__(
        self,
        data: Dataset,
        loss: str = "mse",
        scale: str = "auto",
        intercept: bool = True,
        huber_delta: float = 1.0,
        ridge: float = 0.0,
        lasso: float = 0.0,
        *,
        degree: int = 1,
        hold: Hold = (),
    ) -> None:
        if not isinstance(data, Dataset):
            raise InputError("LineFit takes a Dataset: make one with gdcore.load(table, x, y) or Dataset.of(x, y).")
        if not (0 <= ridge < np.inf and 0 <= lasso < np.inf):
            raise InputError("ridge and lasso must be numbers, zero or above.")
        scorer = loss_named(loss, huber_delta)
        self.data = data.with_classes() if scorer.shape == "logistic" else data
        self.ridge, self.lasso, self.degree, self.has_intercept = ridge, lasso, degree, intercept
        terms = terms_up_to(degree, data.x)
        self.term_names = tuple(term_name(term, data.x_names) for term in terms)
        given, at_best = self._held(hold)
        values = term_values(terms, data.x)
        for scaling in _scalings(scale, values, intercept, np.isnan(given) & ~at_best, fixed=~np.isnan(given)):
            model = LinearModel(terms, scaling, intercept, given)
            self._solve(model, scorer)
            if at_best.any():
                self._solve(
                    replace(model, held=np.where(at_best, model.coefficients(self.optimum.params), given)), scorer
                )
            # Only the rows near a boundary bend the logistic loss, so its valley can be far narrower than x's.
            if not self.optimum.exists or self.bottom_curvature.condition < 4 * READABLE_CONDITION:
                break

    @property
    def scaling(self) -> Scaling:
        return self.model.scaling

    def line(self, params: ArrayLike) -> Line:
        """The fit that `params` stand for, in the data's own units."""
        return self.model.line(np.asarray(params, dtype=float))

    def under(self, loss: str) -> Self:
        """The same lines, scored by another loss. Only `value` and `gradient` are those of the new loss."""
        other = copy(self)
        Fit.__init__(other, self.model, self.data, loss_named(loss), self.penalty)
        other._bowl = None
        return other

    def varied(self, **changes: Any) -> "LineFit":
        """The same fit with other settings. Parameters stay held at their present values."""
        held = {
            name: value
            for name, value in zip(self.model.coefficient_names, self.model.held.tolist(), strict=True)
            if not np.isnan(value)
        }
        own = {
            "loss": self.loss.name,
            "scale": self.scaling.name,
            "intercept": self.has_intercept,
            "huber_delta": self.loss.delta,
            "ridge": self.ridge,
            "lasso": self.lasso,
            "degree": self.degree,
            "hold": held,
        }
        return LineFit(self.data, **own | changes)  # type: ignore[arg-type]

    def standardised(self) -> "LineFit | None":
        """None where it already is, or where that would make it another model."""
        same_model = self.has_intercept and self.size == len(self.model.held) and not self.penalty
        return self.varied(scale="standard") if same_model and self.scaling.name != "standard" else None

    def optimum_with(self, ridge: float = 0.0, lasso: float = 0.0) -> Array:
        """The best parameters under another penalty."""
        penalty = _penalty(self.model, ridge, lasso)
        return reweighted_coefficients(self._columns, self.data.y, self._offset, self.loss, penalty)

    def value(self, params: ArrayLike) -> Array:
        if not self._bowl:
            return super().value(params)
        points = np.asarray(params, dtype=float)
        offset = (points - self._bowl.bottom) @ self._bowl.root.T
        loss = self._bowl.lowest + np.vecdot(offset, offset) / 2
        return loss + self.penalty.value(points) if self.ridge or self.lasso else loss

    def gradient(self, params: ArrayLike) -> Array:
        if not self._bowl:
            return super().gradient(params)
        points = np.asarray(params, dtype=float)
        gradient = (points - self._bowl.bottom) @ self._bowl.root.T @ self._bowl.root
        return gradient + self.penalty.gradient(points) if self.ridge or self.lasso else gradient

    def value_and_gradient(self, point: Array, rows: np.ndarray | None = None) -> tuple[float, Array]:
        if self._bowl and rows is None:
            return float(self.value(point)), self.gradient(point)
        return super().value_and_gradient(point, rows)

    def ending_at(self, point: Array) -> Self:
        """An absolute loss can be equally low over a whole patch."""
        loss = float(self.value(point))
        level = not self.smooth and np.abs(self.gradient(point)) @ self.axis_reach <= 1e-12 * loss
        if not level or (np.abs(point - self.optimum.params) <= self.resolution(self.optimum.params)).all():
            return self
        other = copy(self)
        other.optimum = Optimum(frozen(point), loss)
        return other

    def minimum_near(self, point: Array) -> Optimum | None:
        return self.ending_at(point).optimum if self.optimum.exists else None

    def steady_lr(self, batch_size: int) -> float:
        if self.loss.shape != "squared":
            return np.inf
        lengths = np.einsum("ij,ij->i", self._columns, self._columns)  # a row's own curvature goes with this
        return float(
            1 / (self.loss.pull_factor * self.loss.row_weight(batch_size) * (lengths @ lengths) / lengths.sum())
        )

    def other_names(self) -> dict[str, int]:
        moving = self.model.moving.tolist()
        by_term = {name: moving.index(index) for index, name in enumerate(self.term_names) if index in moving}
        as_axes = {"x": 0, "y": 1, "w2": 1, "a2": 1, "theta2": 1} if self.names == ("w", "b") else {}
        return by_term | as_axes

    @cached_property
    def bottom_curvature(self) -> Curvature:
        if self.loss.shape != "logistic":
            return self.curvature
        sure = self.predictions(self.optimum.params)
        return self._curvature_with(triangular_root(self._columns, np.sqrt(np.maximum(sure * (1 - sure), 1e-12))))

    @property
    def _columns(self) -> Array:
        """What the parameters multiply."""
        return self.inputs if self.size == self.inputs.shape[1] else self.inputs[:, self.model.moving]

    @property
    def _offset(self) -> Array:
        """What the held coefficients add to each score."""
        return self.scores(np.zeros(self.size))

    def _held(self, hold: Hold) -> tuple[Array, np.ndarray]:
        """Each coefficient's given value or NaN, and whether it is held at its best."""
        names = coefficient_names(len(self.term_names), self.has_intercept)
        by_term = {name: index for index, name in enumerate(self.term_names)}
        given, at_best = np.full(len(names), np.nan), np.zeros(len(names), dtype=bool)
        wanted = hold if isinstance(hold, Mapping) else dict.fromkeys([hold] if isinstance(hold, str) else hold)
        for name, value in wanted.items():
            index = position_of(name, names, by_term)
            if at_best[index] or not np.isnan(given[index]):
                raise InputError(f"hold names {names[index]} twice.")
            if value is not None and not abs(value) <= 1e50:
                raise InputError(f"Cannot hold {name} at {value}: give a number up to 1e50.")
            given[index], at_best[index] = np.nan if value is None else value, value is None
        if len(wanted) == len(names):
            raise InputError("hold leaves no parameter to move.")
        return given, at_best

    def _solve(self, model: LinearModel, loss: Loss) -> None:
        Fit.__init__(self, model, self.data, loss, _penalty(model, self.ridge, self.lasso))
        vars(self).pop("bottom_curvature", None)
        columns, y, offset = self._columns, self.data.y, self._offset
        root = triangular_root(columns, beside=y - offset)
        if not self.ridge:
            self._check_independent(root[:, :-1])
        best, self.split = best_coefficients(columns, root, y, offset, loss, self.penalty)
        noise = ROUNDING * np.abs(y).max()
        sizes = np.maximum(np.linalg.norm(root[:, :-1], axis=0) / np.sqrt(self.rows), 1e-100)
        best = np.array([round_within(*pair) for pair in zip(best, noise / 100 / sizes, strict=True)])
        self._bowl = None
        if loss.shape == "squared":
            bottom = least_squares(root) if self.penalty else best
            errors = self.errors(bottom)
            lowest = 0.0 if np.abs(errors).max() <= noise else self.row_weight * loss.factor * float(errors @ errors)
            self._bowl = _Bowl(frozen(bottom), lowest, np.sqrt(self.row_weight * loss.pull_factor) * root[:-1, :-1])
            self.effort = 1 + self.size**2 // 200
        self.optimum = Optimum(frozen(best), float(self.value(best)), exists=self.split is None)
        self._measure_shape(root[:-1, :-1])

    def _check_independent(self, root: Array) -> None:
        way_out = (
            "Leave a column out, or add a penalty with --ridge."
            if self.degree == 1
            else ("Lower the degree, or add a penalty with --ridge.")
        )
        if self.rows < self.size:
            raise InputError(f"{self.size} parameters need at least as many rows, and there are {self.rows}. {way_out}")
        # With the intercept first, it is a term that takes the blame.
        order = np.roll(np.arange(self.size), int(self.names[-1] == "b"))
        own_part = np.abs(np.diag(np.linalg.qr(root[:, order], mode="r")))
        for index in order[own_part <= 1e-11 * np.linalg.norm(root[:, order], axis=0)]:
            name = self.term_names[self.model.moving[index]]
            raise InputError(
                f"{name!r} follows exactly, or all but, from the terms before it, so no fit is best. {way_out}"
            )

    def _measure_shape(self, root: Array) -> None:
        y = self.data.y
        if self.loss.shape == "logistic":
            sure = self.predictions(self.optimum.params)
            bent = triangular_root(self._columns, np.sqrt(np.maximum(sure * (1 - sure), 0.02)))
            bad_score = float(np.clip(0.9 * self.scores(self.optimum.params).std(), 2.0, 6.0))
        else:
            bad_score = 2 * (float(y.std() if np.ptp(y) else abs(y[0])) or 1.0)
            bent = np.sqrt(self.loss.pull_factor * self.loss.pull(np.array(bad_score)) / bad_score) * root
        self.curvature = self._curvature_with(bent)
        self.reach = float(bad_score * np.sqrt(self.rows) / np.linalg.norm(root, 2))
        self.smooth = self.loss.shape in ("squared", "logistic")
        self.max_stable_lr = 2 / self.curvature.highest if self._bowl else None
        # A drawn plane cannot show a start that is off in every direction, and every student's code starts here.
        self.usual_start = frozen(np.zeros(self.size)) if self.size > 2 else None

    def _curvature_with(self, root: Array) -> Curvature:
        return Curvature.of_root(np.vstack([np.sqrt(self.row_weight) * root, np.diag(np.sqrt(2 * self.penalty.ridge))]))


def _penalty(model: LinearModel, ridge: float, lasso: float) -> Penalty:
    whole = Penalty(np.where(model.is_weight, ridge, 0.0), np.where(model.is_weight, lasso, 0.0))
    held = float(whole.value(np.nan_to_num(model.held)))
    return Penalty(frozen(whole.ridge[model.moving]), frozen(whole.lasso[model.moving]), held)


def _scalings(name: str, terms: Array, intercept: bool, moving: np.ndarray, fixed: np.ndarray) -> list[Scaling]:
    """For auto: the mildest that leaves a bowl rather than a ravine, and then the strongest to fall back on."""
    if name != "auto":
        return [scaling_named(name, terms)]
    if not intercept or fixed.any():  # shifting x would change the model, or what a held value means
        return [scaling_named("none", terms)]
    standard = scaling_named("standard", terms)
    for mild in (scaling_named(each, terms) for each in (("none", "min-max") if terms.shape[1] == 1 else ("none",))):
        scaled = mild.apply(terms)
        sums = scaled.sum(axis=0)[None]
        moments = np.block([[scaled.T @ scaled, sums.T], [sums, np.full((1, 1), len(terms))]])
        values = np.linalg.eigvalsh(moments[np.ix_(moving, moving)])
        if values[-1] < READABLE_CONDITION * values[0]:
            return [mild, standard]
    return [standard]
