"""The linear model: a weighted sum of terms, plus an intercept."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdcore.arrays import Array, Mask
from gdcore.models.penalty import Penalty
from gdcore.models.scaling import Line, Scaling
from gdcore.models.terms import Term, term_values


def coefficient_names(terms: int, intercept: bool) -> tuple[str, ...]:
    weights = ("w",) if terms == 1 else tuple(f"w{index + 1}" for index in range(terms))
    return (*weights, "b") if intercept else weights


@dataclass(frozen=True, eq=False)
class LinearModel:
    """Its coefficients are a weight per term and then the intercept. Those that are not held are its parameters."""

    terms: tuple[Term, ...]
    scaling: Scaling
    has_intercept: bool
    held: Array  # a value per coefficient; NaN for one that moves
    cells_per_row = 1

    @cached_property
    def moving(self) -> np.ndarray:
        """Which coefficient each parameter is."""
        return np.flatnonzero(np.isnan(self.held))

    @property
    def coefficient_names(self) -> tuple[str, ...]:
        return coefficient_names(len(self.terms), self.has_intercept)

    @property
    def names(self) -> tuple[str, ...]:
        names = self.coefficient_names
        return tuple(names[index] for index in self.moving)

    @property
    def is_weight(self) -> Mask:
        return np.arange(len(self.held)) < len(self.terms)

    def inputs(self, x: Array) -> Array:
        """What each coefficient multiplies in each row: the rescaled terms, and 1."""
        inputs = np.ones((len(x), len(self.held)), order="F" if len(self.held) < 8 else "C")  # whichever is quicker
        inputs[:, : len(self.terms)] = self.scaling.apply(term_values(self.terms, x))
        return inputs

    def coefficients(self, params: Array) -> Array:
        if len(self.moving) == len(self.held):
            return params
        coefficients = np.tile(self.held, (*params.shape[:-1], 1))
        coefficients[..., self.moving] = params
        return coefficients

    def scores(self, params: Array, inputs: Array) -> Array:
        return self.coefficients(params) @ inputs.T

    def forward(self, params: Array, inputs: Array) -> tuple[Array, Callable[[Array], Array]]:
        return self.scores(params, inputs), lambda by_score: (by_score @ inputs)[..., self.moving]

    def penalty(self, ridge: float, lasso: float) -> Penalty:
        """On the weights, and never on the intercept."""
        whole = Penalty.on(self.is_weight, ridge, lasso)
        return Penalty(whole.ridge[self.moving], whole.lasso[self.moving], float(whole.value(np.nan_to_num(self.held))))

    def line(self, params: Array) -> Line:
        """In the data's own units."""
        coefficients = self.coefficients(params)
        intercept = float(coefficients[-1]) if self.has_intercept else 0.0
        return self.scaling.in_data_units(Line(coefficients[: len(self.terms)], intercept))
