"""Other descents on a lesson's network, to set beside its own."""

import numpy as np

from gdcore import Trajectory
from gdcore.analysis.automatic import automatic_budget, automatic_lr
from gdcore.arrays import Array
from gdcore.descent.descending import MAX_RECORD


def lowest_point(trajectory: Trajectory) -> Array:
    return trajectory.params[int(np.argmin(trajectory.losses))]


def from_start(trajectory: Trajectory, start: Array) -> Trajectory:
    """With all else the same."""
    problem, method = trajectory.objective, trajectory.method
    return Trajectory.of(problem, method, trajectory.lr, start, trajectory.budget, trajectory.tolerance).concluded()


def at_automatic_rate(trajectory: Trajectory, start: Array) -> Trajectory:
    """By the same method, with the rate and the length that would be chosen for it."""
    problem, method = trajectory.objective, trajectory.method
    lr = automatic_lr(problem, start, method)
    steps = min(automatic_budget(problem, start, method, lr).steps, MAX_RECORD // problem.size)
    return Trajectory.of(problem, method, lr, start, steps).concluded()
