"""The loop of descent itself, with every setting given."""

import numpy as np

from gdcore.arrays import Array, frozen
from gdcore.descent.method import Method
from gdcore.descent.trajectory import Stop, Trajectory
from gdcore.objective import Objective
from gdcore.optimisers import State

BLOWN_UP = 1e6  # times the starting loss
OVERFLOWING = 1e290


def iterate(
    objective: Objective, method: Method, lr: float, start: Array, budget: int, tolerance: float | None = None
) -> Trajectory:
    update, batches, shrinkage = method.optimiser.update, method.batches, objective.shrinkage
    point, state = start, State()
    stop: Stop = "max_steps"
    ceiling = BLOWN_UP * max(abs(float(objective.value(start))), objective.curvature.highest * objective.reach**2)
    record = np.empty((budget + 1, 5))  # the parameters, the loss, the gradient
    step = 0
    with np.errstate(all="ignore"):
        for step in range(budget + 1):
            loss, gradient = objective.value_and_gradient(point, batches.at(step) if batches else None)
            across, up = gradient.tolist()
            if not abs(loss) + abs(across) + abs(up) < OVERFLOWING:
                step, stop = step - 1, "diverged"
                break
            record[step] = *point.tolist(), loss, across, up
            if abs(loss) > ceiling:
                stop = "diverged"
                break
            if shrinkage is None:
                direction, _, state = update(state, gradient)
                change = lr * direction
            else:  # the smooth part's step, then soft-thresholding
                moved = point - lr * (gradient - shrinkage * np.sign(point))
                change = point - np.sign(moved) * np.maximum(np.abs(moved) - lr * shrinkage, 0)
            if tolerance and step < budget and abs(change[0]) + abs(change[1]) < tolerance:
                stop = "converged"
                break
            point = point - change
    params, losses, gradients = (frozen(record[: step + 1, columns]) for columns in (slice(2), 2, slice(3, 5)))
    limit = method.max_stable_lr(objective)
    if stop == "max_steps" and limit and lr > limit * (1 + 1e-12) and losses[-1] > losses[-2]:
        stop = "diverged"  # slowly, but past the limit a rising loss rises for ever
    return Trajectory(objective, method, lr, params, losses, gradients, stop, budget, tolerance)
