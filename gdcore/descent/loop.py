"""Gradient descent itself: measure, take the gradient, step, and repeat."""

from typing import Literal

import numpy as np

from gdcore.arrays import Array, frozen
from gdcore.descent.method import Method
from gdcore.descent.watching import WATCHER
from gdcore.objective import Objective

Stop = Literal["converged", "max_steps", "diverged"]
OVERFLOWING, FURTHEST = 1e290, 1e150  # a loss or a gradient; a parameter, which must bear squaring


def iterate(
    objective: Objective,
    method: Method,
    lr: float,
    start: Array,
    budget: int,
    tolerance: float | None = None,
    ceiling: float = OVERFLOWING,
) -> tuple[Array, Array, Array, Stop]:
    """The parameters, loss and gradient at each step, and why it stopped. A loss past `ceiling` has diverged.

    The tolerance is held against the step at the full rate, since a small share of it makes any step short.
    """
    params, gradients = np.empty((budget + 1, objective.size)), np.empty((budget + 1, objective.size))
    losses = np.empty(budget + 1)
    point, state, count = start, method.optimiser.init(start), 0
    rates = (lr * method.schedule.shares(budget)).tolist() if method.schedule.varies else None
    stop: Stop = "max_steps"
    watcher = WATCHER.get()
    with np.errstate(all="ignore"):
        for step in range(budget + 1):
            if watcher:
                watcher()
            if method.batches:  # the steps need no loss, and it is far quicker to find them all together afterwards
                loss, gradient = 0.0, objective.batch_gradient(point, method.batches.at(step))
            else:
                loss, gradient = objective.value_and_gradient(point)
            if not (abs(loss) + _total(gradient) < OVERFLOWING and _total(point) < FURTHEST):
                stop = "diverged"
                break
            params[step], losses[step], gradients[step], count = point, loss, gradient, step + 1
            if abs(loss) > ceiling:
                stop = "diverged"
                break
            direction, _, state = method.optimiser.update(state, gradient)
            change = objective.step(point, lr, direction)
            if tolerance and step < budget and _total(change) < tolerance:
                stop = "converged"
                break
            point = point - (objective.step(point, rates[step], direction) if rates else change)
        if method.batches and count:
            losses = objective.value(params[:count])
            if len(beyond := np.flatnonzero(~(np.abs(losses) <= min(ceiling, OVERFLOWING)))):
                count, stop = int(beyond[0] + (abs(losses[beyond[0]]) < OVERFLOWING)), "diverged"
    return _first(params, count), frozen(losses[:count]), _first(gradients, count), stop


def _first(record: Array, count: int) -> Array:
    """Read-only. A record that is full, as a network's large one usually is, is not copied."""
    record.setflags(write=False)
    return record if count == len(record) else frozen(record[:count])


def _total(values: Array) -> float:
    """Of their sizes. For a few numbers, Python is several times quicker than NumPy."""
    return sum(map(abs, values.tolist())) if len(values) < 40 else float(np.abs(values).sum())
