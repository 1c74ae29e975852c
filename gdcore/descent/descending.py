"""Gradient descent, with whatever is left out chosen from the landscape."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from gdcore.analysis.automatic import automatic_budget, automatic_lr, automatic_start, random_start
from gdcore.arrays import Array
from gdcore.descent.method import Batches, Method
from gdcore.descent.schedules import CosineDecay, Schedule, schedule_for
from gdcore.descent.trajectory import Trajectory
from gdcore.errors import LAST_SEED, InputError, unknown, whole_number
from gdcore.optimisers import Optimiser, optimiser_named
from gdcore.parameters import position_of
from gdcore.problems.problem import Problem

MAX_STEPS = 1_000_000
MAX_EFFORT = 2e10  # rows × steps, for a loss that visits every row: a few minutes
MAX_RECORD = 20_000_000  # parameters × steps
BUDGET_WITH_TOLERANCE = 100_000
#: A number per parameter, numbers by name, "zeros" or "random".
Start = ArrayLike | Mapping[str, float] | str


def descend(
    objective: Problem,
    lr: float | None = None,
    start: Start | None = None,
    steps: int | None = None,
    tolerance: float | None = None,
    optimizer: str | Optimiser = "gd",
    batch_size: int | None = None,
    seed: int = 0,
    *,
    schedule: str | Schedule | None = None,
    warmup: int = 0,
    epochs: int | None = None,
) -> Trajectory:
    """Runs the descent. `seed` fixes a random start, and the order in which batches take the rows.

    It stops, without taking it, at the first step whose absolute changes at the full rate sum to less than
    `tolerance`. `steps` or `epochs` without a tolerance means exactly that many, unless the run diverges.
    """
    if not isinstance(objective, Problem):
        raise InputError('descend takes a loss, such as gdcore.LineFit(data) or gdcore.Function("x^2").')
    seed = whole_number("seed", seed, 0, LAST_SEED)
    point = start_point(objective, start, seed)
    most = int(min(MAX_STEPS, MAX_EFFORT / objective.effort, MAX_RECORD / objective.size))
    method = method_for(objective, optimizer, batch_size, seed, schedule_for(schedule, warmup))
    if epochs is not None:
        steps = _steps_in(epochs, objective, method, steps, most)
    elif steps is not None:
        steps = whole_number("steps", steps, 1, MAX_STEPS)
    _check(objective, lr, point, steps, tolerance, most)
    rate = automatic_lr(objective, point, method) if lr is None else float(lr)
    if steps is None and tolerance is None:
        steps, tolerance = automatic_budget(objective, point, method, rate)
    elif steps is None and isinstance(method.schedule, CosineDecay):  # spread over the most steps, it would be level
        steps = automatic_budget(objective, point, method, rate).steps
    budget = min(steps or BUDGET_WITH_TOLERANCE, most)
    return Trajectory.of(objective, method, rate, point, budget, tolerance).concluded()


def start_point(problem: Problem, start: Start | None, seed: int = 0) -> Array:
    if start is None:
        return automatic_start(problem, seed)
    if isinstance(start, str):
        if start not in ("zeros", "random"):
            raise unknown("start", start, ("zeros", "random"))
        return np.zeros(problem.size) if start == "zeros" else random_start(problem, seed)
    return given_point(start, problem.names, problem.other_names())


def given_point(start: ArrayLike | Mapping[str, float], names: Sequence[str], others: Mapping[str, int]) -> Array:
    """An intercept that is left out starts at 0, and so does any of many parameters that is not named."""
    listed = ", ".join(names if len(names) < 6 else [*names[:2], "…", *names[-2:]])
    has_intercept = names[-1] == "b" and len(names) > 1
    if isinstance(start, Mapping):
        values = {position_of(name, names, others): value for name, value in start.items()}
        if len(values) < len(start) or (len(names) < 3 and not {*range(len(names) - has_intercept)} <= values.keys()):
            raise InputError(f"The start must name each parameter that moves, once: {listed}.")
        start = [values.get(index, 0.0) for index in range(len(names))]
    try:
        point = np.atleast_1d(np.asarray(start, dtype=float))
    except (TypeError, ValueError):
        point = np.empty(0)
    if point.shape == (len(names) - 1,) and has_intercept:
        point = np.append(point, 0.0)
    if point.shape != (len(names),) or not np.isfinite(point).all():
        raise InputError(f"The start needs a finite number for each parameter that moves ({listed}), or zeros.")
    return point


def method_for(
    problem: Problem, optimizer: str | Optimiser, batch_size: int | None, seed: int, schedule: Schedule | None = None
) -> Method:
    optimiser = optimizer if isinstance(optimizer, Optimiser) else optimiser_named(optimizer)
    if problem.shrinkage is not None and optimiser.name != "gd":
        raise InputError(f"lasso steps by soft-thresholding, which works with gd only, not {optimiser.name}.")
    batches = None
    if batch_size is not None:
        if problem.rows is None:
            raise InputError("batch_size needs data, and a formula has none.")
        size = whole_number("batch_size", batch_size, 1, 10**9)
        batches = Batches(problem.rows, size, seed) if size < problem.rows else None
    return Method(optimiser, batches, schedule or Schedule())


def _steps_in(epochs: int, problem: Problem, method: Method, steps: int | None, most: int) -> int:
    if steps is not None:
        raise InputError("Give steps or epochs, not both.")
    if problem.rows is None:
        raise InputError("An epoch is a pass through the data, and a formula has none. Give steps instead.")
    steps = whole_number("epochs", epochs, 1, MAX_STEPS) * method.steps_per_epoch
    if steps > most:
        raise InputError(f"{epochs:,} epochs make {steps:,} steps, and the limit here is {most:,} steps.")
    return steps


def _check(
    problem: Problem, lr: float | None, start: Array, steps: int | None, tolerance: float | None, most: int
) -> None:
    for name, value in (("learning rate", lr), ("tolerance", tolerance)):
        if value is not None and not (isinstance(value, Real) and 0 < value < math.inf):
            raise InputError(f"The {name} must be a number above zero, not {value!r}.")
    if steps and steps > most:
        raise InputError(f"With this loss and this many rows and parameters, the limit is {most:,} steps.")
    check_start(problem, start)


def check_start(problem: Problem, start: Array) -> None:
    with np.errstate(all="ignore"):
        size = np.abs(np.hstack(problem.value_and_gradient(start))).max()
        if not (size < 1e200 and np.abs(start).max() < 1e140):
            raise InputError("The loss at the start is undefined, or too large to compute. Start elsewhere.")
