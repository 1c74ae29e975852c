"""Gradient descent, with whatever is left out chosen from the landscape."""

import math

import numpy as np
from numpy.typing import ArrayLike

from gdcore.analysis.automatic import automatic_budget, automatic_lr, automatic_start
from gdcore.arrays import Array
from gdcore.descent.loop import iterate
from gdcore.descent.method import Batches, Method
from gdcore.descent.trajectory import Trajectory
from gdcore.errors import InputError
from gdcore.objective import Objective
from gdcore.optimisers import Optimiser, optimiser_named

MAX_STEPS = 1_000_000
MAX_EFFORT = 2e10  # rows × steps, for a loss that visits every row: about a minute
BUDGET_WITH_TOLERANCE = 100_000


def descend(
    objective: Objective,
    lr: float | None = None,
    start: ArrayLike | None = None,
    steps: int | None = None,
    tolerance: float | None = None,
    optimizer: str | Optimiser = "gd",
    batch_size: int | None = None,
    seed: int = 0,
) -> Trajectory:
    """Runs the descent. `seed` fixes the order in which batches take the rows.

    It stops, without taking it, at the first step whose absolute changes sum to less than `tolerance`.
    `steps` without a tolerance means exactly that many, unless the run diverges.
    """
    point = automatic_start(objective) if start is None else np.asarray(start, dtype=float)
    _check(objective, lr, point, steps, tolerance)
    method = method_for(objective, optimizer, batch_size, seed)
    rate = automatic_lr(objective, point, method) if lr is None else float(lr)
    if steps is None and tolerance is None:
        steps, tolerance = automatic_budget(objective, point, method, rate)
    budget = steps or int(min(BUDGET_WITH_TOLERANCE, MAX_EFFORT / objective.effort))
    return iterate(objective, method, rate, point, budget, tolerance)


def method_for(objective: Objective, optimizer: str | Optimiser, batch_size: int | None, seed: int) -> Method:
    optimiser = optimiser_named(optimizer) if isinstance(optimizer, str) else optimizer
    if objective.shrinkage is not None and optimiser.name != "gd":
        raise InputError(f"lasso steps by soft-thresholding, which works with gd only, not {optimiser.name}.")
    if batch_size is None:
        return Method(optimiser)
    if objective.rows is None or batch_size < 1:
        raise InputError("batch_size needs data, and must be at least 1.")
    return Method(optimiser, Batches(objective.rows, batch_size, seed) if batch_size < objective.rows else None)


def _check(objective: Objective, lr: float | None, start: Array, steps: int | None, tolerance: float | None) -> None:
    for name, value in (("learning rate", lr), ("tolerance", tolerance)):
        if value is not None and not 0 < value < math.inf:
            raise InputError(f"The {name} must be a number above zero, not {value}.")
    if steps is not None and not 1 <= steps <= MAX_STEPS:
        raise InputError(f"steps must be between 1 and {MAX_STEPS:,}, not {steps}.")
    if start.shape != (2,) or not np.isfinite(start).all():
        raise InputError("The start must be two finite numbers.")
    if steps and steps * objective.effort > MAX_EFFORT:
        raise InputError(
            f"With this loss and this many rows, the limit is {int(MAX_EFFORT / objective.effort):,} steps."
        )
    with np.errstate(all="ignore"):
        if not np.abs(np.hstack(objective.value_and_gradient(start))).max() < 1e200:
            raise InputError("The loss at the start is undefined, or too large to compute. Start elsewhere.")
