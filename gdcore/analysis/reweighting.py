"""Optima that have no closed form, by iteratively reweighted least squares. For the logistic loss it is Newton's."""

import numpy as np

from gdcore.arrays import Array
from gdcore.models.losses import Loss
from gdcore.models.penalty import Penalty

MOST_ROUNDS, EFFORT = 400, 2e10  # rounds × rows × columns²


def reweighted_coefficients(
    columns: Array, y: Array, offset: Array | float, loss: Loss, penalty: Penalty, rounds: int = MOST_ROUNDS
) -> Array:
    """`offset` is added to every score. A constant last column without a penalty is taken for an intercept."""
    centre = np.zeros(columns.shape[1])
    if np.ptp(columns[:, -1]) == 0 and columns[0, -1] and not penalty.ridge[-1] + penalty.lasso[-1]:
        centre[:-1] = columns[:, :-1].mean(axis=0)
    inputs = columns - centre
    size = np.sqrt(np.einsum("ij,ij->j", inputs, inputs) / len(y))
    size[size == 0] = 1
    inputs /= size
    scaled, weight = Penalty(penalty.ridge / size**2, penalty.lasso / size), loss.row_weight(len(y))

    def total(coefficients: Array) -> float:
        return float(weight * loss.cost(inputs @ coefficients + offset, y).sum() + scaled.value(coefficients))

    best = np.zeros(columns.shape[1])
    for _ in range(min(rounds, max(40, int(EFFORT / inputs.size / len(best))))):
        scores = inputs @ best
        if loss.shape == "logistic" and not penalty and ((2 * y - 1) * scores > 0).all():
            break  # every row is on its right side, so there is no end to it
        predictions = loss.prediction(scores + offset)
        bent = np.sqrt(weight * _bends(loss, predictions, y))[:, None] * inputs
        hessian = bent.T @ bent + 2 * np.diag(scaled.ridge)
        gradient = weight * loss.pull_factor * loss.pull(predictions - y) @ inputs + 2 * scaled.ridge * best
        move, before = _move_to_minimum(hessian, gradient, best, scaled.lasso), total(best)
        allowed = before + 1e-15 * abs(before)
        share = next((share for share in 0.5 ** np.arange(40) if total(best + share * move) <= allowed), 0.0)
        best = best + share * move
        if np.abs(share * move).max() <= 1e-11 * np.abs(best).max():
            break
    coefficients = best / size
    if centre.any():
        coefficients[-1] -= centre @ coefficients / columns[0, -1]
    return coefficients


def _bends(loss: Loss, predictions: Array, y: Array) -> Array:
    """The curvature of a parabola that stands in for each row's cost."""
    if loss.shape == "logistic":
        return np.maximum(predictions * (1 - predictions), 1e-12)
    errors = np.maximum(np.abs(predictions - y), 1e-9 * (np.abs(y).max() or 1.0))
    return loss.pull_factor * loss.pull(errors) / errors


def _move_to_minimum(hessian: Array, gradient: Array, point: Array, lasso: Array) -> Array:
    """Of the quadratic with this gradient and Hessian at the point, plus Σ lasso·|w|."""
    if not lasso.any():
        return np.asarray(-np.linalg.lstsq(hessian, gradient, rcond=1e-15)[0], dtype=float)
    from scipy.optimize import lsq_linear

    # Its dual is a least-squares problem in the penalty's pull on each weight, which lies within ±λ.
    values, vectors = np.linalg.eigh(hessian)
    whiten, target = (vectors / np.sqrt(np.maximum(values, 1e-15 * values[-1]))).T, hessian @ point - gradient
    charged, unit = lasso > 0, np.linalg.norm(whiten @ target) or 1.0
    dual = lsq_linear(whiten[:, charged] * lasso[charged] / unit, whiten @ target / unit, (-1, 1), "bvls", tol=1e-14)
    signs = np.zeros(len(point))
    signs[charged] = dual.active_mask
    free, best = ~charged | (signs != 0), np.zeros(len(point))
    best[free] = np.linalg.lstsq(hessian[np.ix_(free, free)], (target - lasso * signs)[free], rcond=1e-15)[0]
    return best - point
