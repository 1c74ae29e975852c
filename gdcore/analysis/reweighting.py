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
        unit = 1 / np.sqrt(np.maximum(np.diag(hessian), 1e-200))  # ridge can make one direction stiffer by far
        move = unit * _move_to_minimum(
            unit[:, None] * hessian * unit, unit * gradient, best / unit, unit * scaled.lasso
        )
        before = total(best)
        allowed = before + 1e-15 * abs(before)
        share = next((share for share in 0.5 ** np.arange(40) if total(best + share * move) <= allowed), 0.0)
        best = np.where(np.abs(best + share * move) <= 1e-14 * np.abs(best), 0.0, best + share * move)
        level = loss.shape == "logistic" and total(best) >= before * (1 - 1e-15)  # also where it would run off for ever
        if level or np.abs(share * move).max() <= 1e-11 * np.abs(best).max():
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
    """Of the quadratic with this gradient and Hessian at the point, plus Σ lasso·|w|. The diagonal is all ones."""
    charged, best = lasso > 0, point.copy()
    signs = np.sign(best)
    for _ in range(20 * len(point)):
        # With each weight's sign fixed, the penalty is linear, and one solve gives the minimum.
        free, slope = ~charged | (signs != 0), gradient + hessian @ (best - point)
        move, bends = np.zeros(len(point)), hessian[np.ix_(free, free)]
        move[free] = -np.linalg.solve(bends + 1e-15 * len(bends) * np.eye(len(bends)), (slope + lasso * signs)[free])
        crossing = np.flatnonzero(charged & (signs * (best + move) < 0))
        if len(crossing):  # go as far as the first weight that reaches zero, and leave that one there
            shares = -best[crossing] / move[crossing]
            best += shares.min() * move
            best[crossing[shares.argmin()]] = signs[crossing[shares.argmin()]] = 0
            continue
        best += move
        slope += hessian @ move
        excess = np.where(free, 0, np.abs(slope) - lasso * (1 + 1e-10))
        if excess.max() <= 0:
            break
        signs[excess.argmax()] = -np.sign(slope[excess.argmax()])  # the weight that is pulled hardest comes in
    return best - point
