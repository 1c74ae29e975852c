"""What a picture of a descent must hold."""

import numpy as np

from gdcore.arrays import Array
from gdcore.descent.trajectory import Trajectory
from gdcore.problems.problem import Problem

RUNAWAY = 4.5  # a diverging path is followed to this many times its first distance from the optimum


def landmarks(objective: Problem, start: Array) -> Array:
    """The corners of the region in which a descent from `start` stays at any stable rate.

    A window around them serves every such rate, so that two rates can be compared.
    """
    best, curvature = objective.optimum.params, objective.curvature
    if np.linalg.norm(start - best) <= 1e-9 * objective.reach:
        return best + objective.reach * np.array([[-1.0], [1.0]])
    across = curvature.steep * ((start - best) @ curvature.steep)
    if curvature.condition < 1.5:
        across = start - best
    return np.array([start, start - 2 * across, best, best - 0.35 * (start - across - best)])


def points_to_show(trajectory: Trajectory, *, corners: bool = True) -> Array:
    """The path and, with `corners`, its landmarks. Of a diverging path, enough to see it grow."""
    path, objective = trajectory.params, trajectory.objective
    if objective.home:
        return path[np.logical_and.accumulate(objective.home.holds(path))]
    if trajectory.stop == "diverged":
        distances = np.abs(path - objective.optimum.params).max(axis=1)
        excess = trajectory.losses - objective.optimum.loss
        near = (distances <= RUNAWAY * distances[0]) & (excess <= RUNAWAY**2 * excess[0])
        path = path[np.logical_and.accumulate(near)]
        if corners:
            path = np.vstack([path, landmarks(objective, path[-1])[1]])  # both walls, to the same height
    elif not objective.optimum.exists:
        path = path[np.abs(path - path[0]).max(axis=1) <= RUNAWAY * np.abs(objective.optimum.params - path[0]).max()]
    return np.vstack([landmarks(objective, trajectory.params[0]), path]) if corners else path


def axis_units(objective: Problem, tolerated: float) -> Array:
    """How much of each parameter to draw at the same length.

    (1, 1), unless the loss is over `tolerated` times more sensitive to one of them than to the other.
    """
    if objective.home:
        return np.ones(objective.size)
    sensitivity = np.sqrt(objective.curvature.along_axes)
    if sensitivity.max() <= tolerated * sensitivity.min():
        return np.ones(objective.size)
    return sensitivity.min() / sensitivity
