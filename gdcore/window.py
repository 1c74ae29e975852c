"""Which part of the parameter plane to show."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, Mask, frozen
from gdcore.objective import Objective
from gdcore.trajectory import Trajectory

RUNAWAY = 4.5  # a diverging path is followed to this many times its first distance from the optimum


@dataclass(frozen=True, eq=False)
class Window:
    low: Array
    high: Array

    @classmethod
    def of(cls, first: ArrayLike, second: ArrayLike) -> "Window":
        """From each axis's (low, high)."""
        low, high = np.transpose(np.array([first, second], dtype=float))
        return cls(frozen(low), frozen(high))

    @classmethod
    def centred(cls, centre: Array, size: Array) -> "Window":
        return cls(frozen(centre - size / 2), frozen(centre + size / 2))

    @classmethod
    def around(cls, points: ArrayLike, margin: float = 0.0, at_least: ArrayLike = 0.0) -> "Window":
        """`margin` is added on each side, as a share of the points' extent."""
        low, high = np.min(points, axis=0), np.max(points, axis=0)
        return cls.centred((low + high) / 2, np.maximum((high - low) * (1 + 2 * margin), at_least))

    @property
    def size(self) -> Array:
        return self.high - self.low

    @property
    def centre(self) -> Array:
        return (self.low + self.high) / 2

    def span(self, axis: int) -> tuple[float, float]:
        return float(self.low[axis]), float(self.high[axis])

    def share(self, points: ArrayLike) -> Array:
        """Coordinates that run from 0 to 1 across the window."""
        return (np.asarray(points, dtype=float) - self.low) / self.size

    def holds(self, points: ArrayLike) -> Mask:
        return np.asarray((np.abs(self.share(points) - 0.5) <= 0.5 + 1e-9).all(axis=-1))

    def grown_to(self, proportions: ArrayLike) -> "Window":
        """The smallest window around this one whose sides are in these proportions."""
        shape = np.asarray(proportions, dtype=float)
        return Window.centred(self.centre, shape * (self.size / shape).max())

    def toward(self, other: "Window", share: float) -> "Window":
        """Part of a zoom at constant speed, about the point that both windows show in the same place."""
        size = self.size * (other.size / self.size) ** share
        change = other.size - self.size
        zooms = np.abs(change) > 1e-6 * self.size
        travelled = np.where(zooms, (size - self.size) / np.where(zooms, change, 1.0), share)
        return Window.centred(self.centre + travelled * (other.centre - self.centre), size)

    def share_inside(self, inside: Array, target: Array) -> float:
        """How much of the straight way from `inside` to `target` stays in the window."""
        move = target - inside
        room = np.where(move > 0, self.high, self.low) - inside
        leaves = np.abs(move) > np.abs(room)
        return float(np.min(room[leaves] / move[leaves], initial=1.0))


def landmarks(objective: Objective, start: Array) -> Array:
    """The corners of the region in which a descent from `start` stays at any stable rate.

    A window around them serves every such rate, so that two rates can be compared.
    """
    best, curvature = objective.optimum.params, objective.curvature
    if np.linalg.norm(start - best) <= 1e-9 * objective.reach:
        return best + objective.reach * np.array([[-1.0, -1.0], [1.0, 1.0]])
    across = curvature.steep * ((start - best) @ curvature.steep)
    if curvature.condition < 1.5:
        across = start - best
    return np.array([start, start - 2 * across, best, best - 0.35 * (start - across - best)])


def points_to_show(trajectory: Trajectory) -> Array:
    """The landmarks and the path; of a diverging path, enough to see it grow."""
    path, objective = trajectory.params, trajectory.objective
    if trajectory.stop == "diverged":
        distances = np.abs(path - objective.optimum.params).max(axis=1)
        excess = trajectory.losses - objective.optimum.loss
        near = (distances <= RUNAWAY * distances[0]) & (excess <= RUNAWAY**2 * excess[0])
        path = path[np.logical_and.accumulate(near)]
        path = np.vstack([path, landmarks(objective, path[-1])[1]])  # both walls, to the same height
    return np.vstack([landmarks(objective, trajectory.params[0]), path])


def axis_units(objective: Objective, tolerated: float) -> Array:
    """How much of each parameter to draw at the same length.

    (1, 1), unless the loss is over `tolerated` times more sensitive to one of them than to the other.
    """
    sensitivity = np.sqrt(objective.curvature.along_axes)
    if sensitivity.max() <= tolerated * sensitivity.min():
        return np.ones(2)
    return sensitivity.min() / sensitivity
