"""Fitting a linear model: a line, a polynomial, or a weighted sum of many columns."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gdcore.analysis.curvature import Curvature
from gdcore.analysis.optimum import Split, best_coefficients, least_squares
from gdcore.analysis.reweighting import reweighted_coefficients
from gdcore.arrays import Array, frozen, round_within, triangular_root
from gdcore.data.dataset import Dataset
from gdcore.data.holding_out import Validation, training_and_validation
from gdcore.errors import InputError
from gdcore.models.bowl import Bowl
from gdcore.models.fit import Fit
from gdcore.models.holding import Hold, held_coefficients
from gdcore.models.linear import LinearModel
from gdcore.models.losses import Loss, loss_named
from gdcore.models.scaling import READABLE_CONDITION, Line, scalings_to_try
from gdcore.models.terms import term_name, term_values, terms_up_to
from gdcore.problems.problem import Optimum, Problem

JITTER = 0.02  # of a plainly bad loss: how far above the lowest an automatic rate lets batches hover
ROUNDING = 1e-13  # of y's size: anything smaller is the arithmetic's own noise


class LineFit(Fit[LinearModel], Problem):
    """The loss of a linear model on a dataset.

    The parameters are a weight per term and then the intercept, without those that are held. They apply to the
    rescaled terms; `line` gives them in the data's own units. `ridge` and `lasso` never apply to the intercept.
    `seed` chooses the validation rows.
    """

    #: How a boundary splits the classes, where that leaves them without a best fit.
    split: Split | None
    _bowl: Bowl | None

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
        validation: Validation = None,
        seed: int = 0,
    ) -> None:
        scorer = loss_named(loss, huber_delta)
        data, self.validation = training_and_validation(data, validation, seed, classes=bool(scorer.classes))
        if scorer.classes and data.class_count > 2:
            raise InputError(
                f"LineFit needs a y of two values, and {data.y_name!r} has {data.class_count}. SoftmaxFit takes more."
            )
        self.data = data
        self.ridge, self.lasso, self.degree, self.has_intercept = ridge, lasso, degree, intercept
        terms = terms_up_to(degree, data.x)
        self.term_names = tuple(term_name(term, data.x_names) for term in terms)
        given, at_best = held_coefficients(hold, self.term_names, intercept)
        if scale == "auto" and not (intercept and np.isnan(given).all()):
            scale = "none"  # shifting x would change the model, or what a held value means
        for scaling in scalings_to_try(scale, term_values(terms, data.x), moving=~at_best):
            model = LinearModel(terms, scaling, intercept, given)
            self._solve(model, scorer)
            if at_best.any():
                held = np.where(at_best, model.coefficients(self.optimum.params), given)
                self._solve(replace(model, held=held), scorer)
            # Only the rows near a boundary bend the logistic loss, so its valley can be far narrower than x's.
            if not self.optimum.exists or self.bottom_curvature.condition < 4 * READABLE_CONDITION:
                break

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
            "validation": self.validation,
        }
        return LineFit(self.data, **own | changes)  # type: ignore[arg-type]

    def standardised(self) -> "LineFit | None":
        """None where it already is, or where that would make it another model."""
        same_model = self.has_intercept and self.size == len(self.model.held) and not self.penalty
        return self.varied(scale="standard") if same_model and self.scaling.name != "standard" else None

    def optimum_with(self, ridge: float = 0.0, lasso: float = 0.0) -> Array:
        """The best parameters under another penalty."""
        penalty = self.model.penalty(ridge, lasso)
        return reweighted_coefficients(self._columns, self.data.y, self._offset, self.loss, penalty)

    def value(self, params: ArrayLike) -> Array:
        if not self._bowl:
            return super().value(params)
        points = np.asarray(params, dtype=float)
        loss = self._bowl.value(points)
        return loss + self.penalty.value(points) if self.ridge or self.lasso else loss

    def data_loss(self, params: ArrayLike) -> Array:
        return self._bowl.value(np.asarray(params, dtype=float)) if self._bowl else super().data_loss(params)

    def gradient(self, params: ArrayLike) -> Array:
        if not self._bowl:
            return super().gradient(params)
        points = np.asarray(params, dtype=float)
        gradient = self._bowl.gradient(points)
        return gradient + self.penalty.gradient(points) if self.ridge or self.lasso else gradient

    def value_and_gradient(self, point: Array) -> tuple[float, Array]:
        if self._bowl:
            return float(self.value(point)), self.gradient(point)
        return super().value_and_gradient(point)

    def ending_at(self, point: Array) -> Self:
        """An absolute loss can be equally low over a whole patch, in the parameters that no penalty pins down."""
        if self.smooth:
            return self
        best = self.optimum.params
        pinned = (self.penalty.ridge > 0) | ((self.penalty.lasso > 0) & (best == 0))
        way = np.where(pinned, 0, point - best)
        if (distance := float((np.abs(way) / self.resolution(best)).max())) <= 1:
            return self
        for inward in (0, 0.02, 0.9):  # in resolutions: under Huber's loss, a descent only closes in on the edge
            floor = best + (1 - inward / distance) * way if inward else np.where(pinned, best, point)
            if np.abs(self.gradient(floor)) @ np.where(pinned, 0, self.axis_reach) <= 1e-12 * self.optimum.loss:
                other = copy(self)
                other.optimum = Optimum(frozen(floor), float(self.value(floor)))
                return other
        return self

    def minimum_near(self, point: Array) -> Optimum | None:
        return self.ending_at(point).optimum if self.optimum.exists else None

    def steady_lr(self, batch_size: int) -> float:
        lengths = np.einsum("ij,ij->i", self._columns, self._columns)  # a row's own curvature goes with this
        weight, limits = self.loss.pull_factor * self.loss.row_weight(batch_size), [np.inf]
        if self.loss.shape == "squared":
            limits.append(lengths.sum() / (weight * (lengths @ lengths)))
        if self.size > 2:  # each parameter adds its own jitter, which together must stay low in the valley
            noise = self.loss.pull_factor * self.loss.pull(self.errors(self.optimum.params)) ** 2 @ lengths
            wall = self.curvature.highest * self.reach**2 / 2
            limits.append(4 * JITTER * wall / (weight * self.row_weight * noise or 1e-200))
        return float(min(limits))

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

    def _solve(self, model: LinearModel, loss: Loss) -> None:
        Fit.__init__(self, model, self.data, loss, model.penalty(self.ridge, self.lasso))
        vars(self).pop("bottom_curvature", None)
        columns, y, offset = self._columns, self.data.y, self._offset
        root = triangular_root(columns, beside=y - offset)
        if not self.ridge:
            self._check_independent(root[:, :-1])
        best, self.split = best_coefficients(columns, root, y, offset, loss, self.penalty)
        noise = ROUNDING * np.abs(y).max()
        sizes = np.maximum(np.linalg.norm(root[:, :-1], axis=0) / np.sqrt(self.rows), 1e-100)
        best = np.array([round_within(*pair) for pair in zip(best, noise / 100 / sizes, strict=True)])
        self._bowl = (
            self._as_bowl(root, least_squares(root) if self.penalty else best) if loss.shape == "squared" else None
        )
        if self._bowl:
            self.effort = 1 + self.size**2 // 200
        self.optimum = Optimum(frozen(best), float(self.value(best)), exists=self.split is None)
        self._measure_shape(root[:-1, :-1])

    def _as_bowl(self, root: Array, bottom: Array) -> Bowl:
        errors = self.errors(bottom)
        fits_exactly = np.abs(errors).max() <= ROUNDING * np.abs(self.data.y).max()
        lowest = 0.0 if fits_exactly else self.row_weight * self.loss.factor * float(errors @ errors)
        return Bowl(frozen(bottom), lowest, np.sqrt(self.row_weight * self.loss.pull_factor) * root[:-1, :-1])

    def _check_independent(self, root: Array) -> None:
        way_out = f"{'Leave a column out' if self.degree == 1 else 'Lower the degree'}, or add a penalty with --ridge."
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
            bad_score = max(bad_score, 1e-4 * float(np.abs(self._offset).max()))  # a held value can dwarf y
            bent = np.sqrt(self.loss.pull_factor * self.loss.pull(np.array(bad_score)) / bad_score) * root
        self.curvature = self._curvature_with(bent)
        self.reach = float(bad_score * np.sqrt(self.rows) / np.linalg.norm(root, 2))
        self.smooth = self.loss.shape in ("squared", "logistic")
        self.max_stable_lr = 2 / self.curvature.highest if self._bowl else None
        # A drawn plane cannot show a start that is off in every direction, and every student's code starts here.
        self.usual_start = frozen(np.zeros(self.size)) if self.size > 2 else None

    def _curvature_with(self, root: Array) -> Curvature:
        return Curvature.of_root(np.vstack([np.sqrt(self.row_weight) * root, np.diag(np.sqrt(2 * self.penalty.ridge))]))
