"""A loss along one or two directions. Landscape pictures take a plane, so they serve any number of parameters."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gdcore.analysis.curvature import Curvature
from gdcore.arrays import Array, distances_along, frozen
from gdcore.descent.trajectory import Trajectory
from gdcore.problems.problem import Optimum, Problem


class Plane(Problem):
    """The point with coordinates c is origin + c @ directions. The directions are unit vectors at right angles."""

    def __init__(self, whole: Problem, lowest: Array, directions: Array, names: Sequence[str], origin: Array) -> None:
        """`lowest` is the plane's lowest point, in the whole's parameters."""
        self.whole, self.origin, self.directions, self.names = whole, origin, directions, tuple(names)
        self.effort, self.smooth, self.convex = whole.effort, whole.smooth, whole.convex
        self.optimum = Optimum(frozen(self.coordinates(lowest)), float(whole.value(lowest)), whole.optimum.exists)
        self.curvature = Curvature.of_root(whole.curvature.root @ directions.T)
        self.reach = whole.reach * np.sqrt(whole.curvature.highest / self.curvature.highest)
        self.max_stable_lr = None if whole.max_stable_lr is None else 2 / self.curvature.highest

    @classmethod
    def along(cls, whole: Problem, axes: Sequence[int], through: Array) -> Self:
        """These parameters move, and the others are held. `through` is its lowest point."""
        directions = np.eye(whole.size)[list(axes)]
        names = [whole.names[axis] for axis in axes]
        return cls(whole, through, directions, names, through - through @ directions.T @ directions)

    def coordinates(self, params: Array) -> Array:
        """Of the nearest point in the plane."""
        return (params - self.origin) @ self.directions.T

    def point(self, coordinates: ArrayLike) -> Array:
        return self.origin + np.asarray(coordinates, dtype=float) @ self.directions

    def value(self, params: ArrayLike) -> Array:
        return self.whole.value(self.point(params))

    def gradient(self, params: ArrayLike) -> Array:
        return self.whole.gradient(self.point(params)) @ self.directions.T

    def moved_to(self, params: Array) -> "Plane":
        """The parallel plane through this point. Only its values and gradients are its own."""
        other = copy(self)
        other.origin = params - self.coordinates(params) @ self.directions
        return other

    def lifted(self, run: Trajectory) -> Trajectory:
        """A descent on the plane, in the whole's parameters."""
        gradients = frozen(run.gradients @ self.directions)
        return replace(run, objective=self.whole, params=frozen(self.point(run.params)), gradients=gradients)


@dataclass(frozen=True, eq=False)
class Shadow(Trajectory):
    """A descent as a plane shows it: its coordinates and its gradient's part in the plane, with its true losses."""

    objective: Plane
    source: Trajectory
    #: Whether the ground is the slice through the current point. If not it is fixed, and the path runs above it.
    follows: bool

    @classmethod
    def on(cls, plane: Plane, run: Trajectory, *, follows: bool) -> "Shadow":
        params, gradients = frozen(plane.coordinates(run.params)), frozen(run.gradients @ plane.directions.T)
        ending = run.stop, run.budget, run.tolerance
        return cls(plane, run.method, run.lr, params, run.losses, gradients, *ending, source=run, follows=follows)

    @property
    def max_stable_lr(self) -> float | None:
        return self.source.max_stable_lr

    @property
    def whole(self) -> Trajectory:
        return self.source

    def loss_at(self, step: float | Array) -> Array:
        return self.source.loss_at(step)

    def ground_at(self, step: float) -> Plane:
        return self.objective.moved_to(self.source.at(step)) if self.follows else self.objective

    @property
    def share_held(self) -> float:
        """Of the path's squared distances from the plane's lowest point, the share that lies in the plane."""
        anchor = self.objective.point(self.objective.optimum.params)
        offsets = _evenly_along(self.source, anchor) - anchor
        whole = np.sum(offsets**2)
        return float(np.sum((offsets @ self.objective.directions.T) ** 2) / whole) if whole > 1e-200 else 1.0


def busiest_axes(run: Trajectory) -> tuple[int, int]:
    """The two parameters whose way from the start to the optimum matters most to the loss, in their order."""
    problem = run.objective
    first, second = sorted(
        np.argsort(-np.abs(run.params[0] - problem.optimum.params) / problem.axis_reach, kind="stable")[:2]
    )
    return int(first), int(second)


def path_plane(run: Trajectory) -> Plane:
    """Through the optimum, along the path's two main directions."""
    best = run.objective.optimum.params
    return Plane(run.objective, best, path_directions(run, best), ("p", "q"), origin=best)


def path_directions(run: Trajectory, anchor: Array) -> Array:
    """The two main ones, as seen from `anchor`. The start is on the negative side of both."""
    offsets = _evenly_along(run, anchor) - anchor
    directions = np.linalg.svd(offsets / (np.abs(offsets).max() or 1.0), full_matrices=False)[2][:2]
    return directions * np.where(directions @ offsets[0] > 0, -1.0, 1.0)[:, None]


def _evenly_along(run: Trajectory, anchor: Array, count: int = 200) -> Array:
    """By length, since most steps are spent near the end. Of a run that diverges, the part near its start."""
    way = np.abs(run.params - anchor).max(axis=1)
    travelled = distances_along(run.params[np.logical_and.accumulate(way <= 5 * way[0])])
    return run.at(np.interp(np.linspace(0, travelled[-1], count), travelled, np.arange(len(travelled))))
