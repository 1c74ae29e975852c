"""The best coefficients of a linear model under each loss, found without descent.

Throughout, a row's score is `columns @ coefficients + offset`.
"""

from typing import Literal

import numpy as np

from gdcore.analysis.reweighting import reweighted_coefficients
from gdcore.arrays import Array, triangular_root
from gdcore.models.losses import Loss, loss_named
from gdcore.models.penalty import Penalty

#: Whether a boundary has every row on its right side, or every row but those that lie on it.
Split = Literal["perfect", "touching"]
ROWS_AT_ONCE = 4000  # for a linear programme


def best_coefficients(
    columns: Array, root: Array, y: Array, offset: Array | float, loss: Loss, penalty: Penalty
) -> tuple[Array, Split | None]:
    """`root` is R of the columns' QR, beside that of y − offset as a last column.

    Classes that a boundary splits have no best coefficients: those returned are then gently penalised.
    """
    if loss.shape == "squared" and not penalty:
        return least_squares(root), None
    if loss.shape != "logistic" and not penalty:
        return _robust(columns, root, y - offset, loss), None
    if loss.shape == "absolute" and not penalty.ridge.any():
        return _absolute_with_lasso(columns, y - offset, loss, penalty.lasso), None
    best = reweighted_coefficients(columns, y, offset, loss, penalty)
    split = None if loss.shape != "logistic" or penalty else _split(columns, root[:-1, :-1], y, offset, best)
    if split:
        gentle = Penalty(2e-3 * (columns.var(axis=0) if columns.var(axis=0).any() else np.ones(1)), penalty.lasso)
        best = reweighted_coefficients(columns, y, offset, loss, gentle)
    return best, split


def least_squares(root: Array) -> Array:
    """Of several that fit equally well, the smallest."""
    sizes = np.linalg.norm(root[:, :-1], axis=0)
    sizes[sizes == 0] = 1
    return np.linalg.lstsq(root[:, :-1] / sizes, root[:, -1], rcond=1e-14)[0] / sizes


def _split(columns: Array, root: Array, y: Array, offset: Array | float, best: Array) -> Split | None:
    """Whether the logistic loss falls for ever. `best` is as far as Newton's method got."""
    signs, scores = 2 * y - 1, columns @ best
    if (signs * scores > 0).all():
        return "perfect"
    # Newton's method settles at a true minimum, unless it is running off along a direction that only sure rows feel.
    to_basis = np.linalg.inv(root)
    _, felt, ways = np.linalg.svd(triangular_root(columns, np.where(np.abs(scores + offset) < 12, 1.0, 0.0)) @ to_basis)
    if felt[-1] > 1e-6:
        return None
    if len(y) > ROWS_AT_ONCE:  # only those directions need trying
        to_basis = to_basis @ ways[felt <= 1e-6].T
    sides = columns @ to_basis * (signs * np.sqrt(len(y)))[:, None]
    return _split_by_programme(np.unique(np.where(np.abs(sides) > 1e-9, sides, 0), axis=0))


def _split_by_programme(sides: Array) -> Split | None:
    """A direction puts a row on its right side where `sides @ direction` is positive."""
    from scipy.optimize import linprog

    none = np.zeros(len(sides))
    if -linprog(-sides.mean(axis=0), -sides, none, bounds=(-1, 1)).fun <= 1e-7:
        return None
    widest_margin = np.append(np.zeros(sides.shape[1]), -1)
    margin = -linprog(widest_margin, np.column_stack([-sides, none + 1]), none, bounds=(-1, 1)).fun
    return "perfect" if margin > 1e-7 else "touching"


def _robust(columns: Array, root: Array, y: Array, loss: Loss) -> Array:
    best = least_squares(root)
    left_over = y - columns @ best
    unit = float(np.abs(left_over).mean())
    if unit <= 1e-13 * np.abs(y).max():
        return best
    # In an orthonormal basis the solvers see the same well-scaled problem for any data.
    to_basis = np.linalg.inv(root[: len(best), :-1]) * np.sqrt(len(y))
    basis, left_over = columns @ to_basis, left_over / unit
    shift = _least_absolute(basis, left_over)
    if loss.shape == "huber":
        shift = _least_huber(basis, left_over, loss.delta / unit, shift)
    return best + unit * to_basis @ shift


def _absolute_with_lasso(columns: Array, y: Array, loss: Loss, lasso: Array) -> Array:
    """λ·|w| is the absolute error of one more row, which wants that weight to be zero."""
    sizes = np.abs(columns).sum(axis=0)
    extra = np.minimum(lasso * len(y), 2 * sizes)  # no rows can outpull more than this
    columns, y = np.vstack([columns, np.diag(extra)]), np.append(y, np.zeros(len(extra)))
    best = _robust(columns, triangular_root(columns, beside=y), y, loss)
    return np.where(np.abs(best) * sizes <= 1e-11 * np.abs(y).sum(), 0.0, best)


def _least_absolute(columns: Array, y: Array) -> Array:
    """Exact, from the dual linear programme, which has one constraint per coefficient.

    Of many rows, it takes only those near a rough fit: the rest are assumed to stay on their side, which is checked.
    """
    from scipy.optimize import linprog

    none, errors, count, rounds = np.zeros(columns.shape[1]), y, ROWS_AT_ONCE, 15
    lengths = np.sqrt(np.maximum(np.einsum("ij,ij->i", columns, columns), 1e-300))
    while True:
        if len(y) > count:
            errors = y - columns @ reweighted_coefficients(
                columns, y, 0.0, loss_named("mae"), Penalty(none, none), rounds
            )
        near, sides = np.argsort(np.abs(errors) / lengths)[:count], np.sign(errors)
        sides[near] = 0
        dual = linprog(-y[near], A_eq=columns[near].T, b_eq=-sides @ columns, bounds=(-1, 1), method="highs-ipm")
        if dual.success:
            best = -np.asarray(dual.eqlin.marginals)
            if (sides * (y - columns @ best) >= -1e-9).all():
                return best
        if count >= len(y):
            raise ArithmeticError(dual.message)
        count, rounds = 3 * count, 3 * rounds


def _least_huber(columns: Array, y: Array, delta: float, start: Array) -> Array:
    """Starts from the absolute-error fit, which is the answer as delta goes to zero."""
    from scipy.optimize import minimize

    huber = loss_named("huber", delta)
    weight = 1 / (len(y) * min(delta, 1.0))

    def value_and_gradient(coefficients: Array) -> tuple[float, Array]:
        scores = columns @ coefficients
        return weight * huber.cost(scores, y).sum(), weight * huber.pull(scores - y) @ columns

    return np.asarray(minimize(value_and_gradient, start, jac=True, options={"gtol": 1e-12}).x)
