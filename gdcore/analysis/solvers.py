"""The best coefficients of a linear model under each loss, found without descent."""

import numpy as np

from gdcore.arrays import Array
from gdcore.errors import InputError
from gdcore.models.losses import Loss, loss_named


def best_coefficients(columns: Array, y: Array, loss: Loss) -> Array:
    """Without a penalty, for any loss but the logistic."""
    # In an orthonormal basis the solvers see the same well-scaled problem for any data.
    basis, root = np.linalg.qr(columns)
    if np.any(np.abs(np.diag(root)) <= 1e-12 * np.linalg.norm(columns, axis=0)):
        raise InputError("One x column follows exactly from the other, so no fit is best. Use just one.")
    best = basis.T @ y
    left_over = y - basis @ best
    unit = float(np.abs(left_over).mean())
    if loss.shape != "squared" and unit > 1e-13 * np.abs(y).max():
        size = np.sqrt(len(y))
        basis, left_over = basis * size, left_over / unit
        shift = _least_absolute(basis, left_over)
        if loss.shape == "huber":
            shift = _least_huber(basis, left_over, loss.delta / unit, shift)
        best = best + shift * size * unit
    return np.linalg.solve(root, best)


def _least_absolute(columns: Array, y: Array) -> Array:
    """Exact, from the dual linear programme, which has one constraint per coefficient."""
    from scipy.optimize import linprog

    zeros = np.zeros(columns.shape[1])
    dual = linprog(-y, A_eq=columns.T, b_eq=zeros, bounds=(-1, 1), method="highs-ipm")
    return -np.asarray(dual.eqlin.marginals)


def _least_huber(columns: Array, y: Array, delta: float, start: Array) -> Array:
    """Starts from the absolute-error fit, which is the answer as delta goes to zero."""
    from scipy.optimize import minimize

    huber = loss_named("huber", delta)
    weight = 1 / (len(y) * min(delta, 1.0))

    def value_and_gradient(coefficients: Array) -> tuple[float, Array]:
        scores = columns @ coefficients
        return weight * huber.cost(scores, y).sum(), weight * huber.pull(scores - y) @ columns

    return np.asarray(minimize(value_and_gradient, start, jac=True, options={"gtol": 1e-12}).x)
