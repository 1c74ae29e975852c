"""Batch gradient descent: params ← params − lr · gradient."""

import math

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, frozen
from gdcore.automatic import automatic_lr, automatic_start, automatic_steps, automatic_tolerance
from gdcore.errors import InputError
from gdcore.objective import Objective
from gdcore.trajectory import Stop, Trajectory

MAX_STEPS = 1_000_000
BUDGET_WITH_TOLERANCE = 100_000
BLOWN_UP = 1e6  # times the starting loss
OVERFLOWING = 1e290


def descend(
    objective: Objective,
    lr: float | None = None,
    start: ArrayLike | None = None,
    steps: int | None = None,
    tolerance: float | None = None,
) -> Trajectory:
    """Runs the descent, choosing from the landscape whatever is left out.

    It stops, without taking it, at the first step whose absolute changes sum to less than `tolerance`.
    `steps` without a tolerance means exactly that many, unless the run diverges.
    """
    point = automatic_start(objective) if start is None else np.asarray(start, dtype=float)
    _check(objective, lr, point, steps, tolerance)
    rate = automatic_lr(objective, point) if lr is None else float(lr)
    if steps is None and tolerance is None:
        steps, tolerance = automatic_steps(objective, point), automatic_tolerance(objective, point, rate)
    budget = BUDGET_WITH_TOLERANCE if steps is None else steps
    params, losses, gradients, stop = _iterate(objective, rate, point, budget, tolerance or 0.0)
    limit = objective.max_stable_lr
    if stop == "max_steps" and limit and rate > limit * (1 + 1e-12) and losses[-1] > losses[-2]:
        stop = "diverged"  # slowly, but past the limit a rising loss rises for ever
    return Trajectory(
        objective, rate, frozen(params), frozen(losses), frozen(gradients), stop, budget, tolerance
    )


def _iterate(
    objective: Objective, lr: float, point: Array, budget: int, tolerance: float
) -> tuple[list[Array], list[float], list[Array], Stop]:
    loss, gradient = objective.value_and_gradient(point)
    params, losses, gradients = [point], [loss], [gradient]
    ceiling = BLOWN_UP * max(abs(loss), objective.curvature.highest * objective.reach**2)
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(budget):
            change = lr * gradient
            if abs(change[0]) + abs(change[1]) < tolerance:
                return params, losses, gradients, "converged"
            point = point - change
            loss, gradient = objective.value_and_gradient(point)
            if not abs(loss) + abs(gradient[0]) + abs(gradient[1]) < OVERFLOWING:
                return params, losses, gradients, "diverged"
            params.append(point)
            losses.append(loss)
            gradients.append(gradient)
            if loss > ceiling:
                return params, losses, gradients, "diverged"
    return params, losses, gradients, "max_steps"


def _check(
    objective: Objective, lr: float | None, start: Array, steps: int | None, tolerance: float | None
) -> None:
    for name, value in (("learning rate", lr), ("tolerance", tolerance)):
        if value is not None and not 0 < value < math.inf:
            raise InputError(f"The {name} must be a number above zero, not {value}.")
    if steps is not None and not 1 <= steps <= MAX_STEPS:
        raise InputError(f"steps must be between 1 and {MAX_STEPS:,}, not {steps}.")
    if start.shape != (2,) or not np.isfinite(start).all():
        raise InputError("The start must be two finite numbers.")
    with np.errstate(over="ignore", invalid="ignore"):
        if not abs(objective.value(start)) < 1e200:
            raise InputError("The loss at the start is too large to compute. Start nearer to the data.")
