"""Optima that have no closed form, by iteratively reweighted least squares: logistic fits, and penalised ones."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from gdcore.arrays import Array
from gdcore.models.losses import Loss

MOST_ROUNDS = 400


@dataclass(frozen=True, eq=False)
class Penalty:
    """Σ ridge · w² + Σ lasso · |w|, with a λ of each kind per coefficient."""

    ridge: Array
    lasso: Array

    def __bool__(self) -> bool:
        return bool(self.ridge.any() or self.lasso.any())

    def value(self, params: Array) -> Array:
        return params**2 @ self.ridge + np.abs(params) @ self.lasso

    def gradient(self, params: Array) -> Array:
        """At zero, where |w| has no derivative, lasso adds nothing."""
        return 2 * self.ridge * params + self.lasso * np.sign(params)


def penalised_coefficients(columns: Array, y: Array, loss: Loss, penalty: Penalty, offset: float = 0.0) -> Array:
    """`offset` is added to every score. A constant last column is taken for an intercept."""
    centre = columns.mean(axis=0) * (np.ptp(columns[:, -1]) == 0)
    centre[-1] = 0
    size = np.sqrt(np.mean((columns - centre) ** 2, axis=0))
    inputs, scaled = (columns - centre) / size, Penalty(penalty.ridge / size**2, penalty.lasso / size)
    weight = loss.row_weight(len(y))

    def total(coefficients: Array) -> float:
        return float(weight * loss.cost(inputs @ coefficients + offset, y).sum() + scaled.value(coefficients))

    best = np.zeros(columns.shape[1])
    for _ in range(MOST_ROUNDS):
        predictions = loss.prediction(inputs @ best + offset)
        bends = weight * _bends(loss, predictions, y)
        hessian = inputs.T @ (bends[:, None] * inputs)
        gradient = weight * loss.pull_factor * loss.pull(predictions - y) @ inputs
        move = _quadratic_minimum(hessian + 2 * np.diag(scaled.ridge), hessian @ best - gradient, scaled.lasso) - best
        before = total(best)
        share = next((share for share in 0.5 ** np.arange(12) if total(best + share * move) <= before), 0.0)
        best = best + share * move
        if np.abs(share * move).max() <= 1e-11 * np.abs(best).max() or loss.shape == "squared":
            break
    coefficients = best / size
    coefficients[-1] -= centre @ coefficients
    return coefficients


def separable(columns: Array, y: Array) -> bool:
    """Whether some line has no row on its wrong side, so that the logistic loss falls for ever."""
    from scipy.optimize import linprog

    sides = np.linalg.qr(columns)[0] * (2 * y - 1)[:, None] * np.sqrt(len(y))
    return bool(-linprog(-sides.mean(axis=0), -sides, np.zeros(len(y)), bounds=(-1, 1)).fun > 1e-7)


def _bends(loss: Loss, predictions: Array, y: Array) -> Array:
    """The curvature of a parabola that stands in for each row's cost."""
    if loss.shape == "logistic":
        return np.maximum(predictions * (1 - predictions), 1e-12)
    errors = np.maximum(np.abs(predictions - y), 1e-9 * (np.abs(y).max() or 1.0))
    return loss.pull_factor * loss.pull(errors) / errors


def _quadratic_minimum(hessian: Array, target: Array, lasso: Array) -> Array:
    """Of ½wᵀHw − targetᵀw + Σ lasso·|w|. With so few coefficients, every pattern of signs can be tried."""
    candidates = []
    for signs in product(*((-1, 0, 1) if strength else (1,) for strength in lasso)):
        free, candidate = np.array(signs) != 0, np.zeros(len(target))
        candidate[free] = np.linalg.lstsq(hessian[np.ix_(free, free)], (target - lasso * signs)[free])[0]
        candidates.append(candidate)
    return min(candidates, key=lambda w: w @ hessian @ w / 2 - target @ w + lasso @ np.abs(w))
