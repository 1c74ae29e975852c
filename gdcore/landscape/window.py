"""A rectangle of the parameter plane, or a stretch of one parameter."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, Mask, frozen


@dataclass(frozen=True, eq=False)
class Window:
    low: Array
    high: Array

    @classmethod
    def of(cls, *spans: ArrayLike) -> "Window":
        """From each axis's (low, high)."""
        low, high = np.transpose(np.array(spans, dtype=float))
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

    def grid(self, count: int) -> Array:
        """`count` points along each axis; the first index runs along the first parameter."""
        return np.stack(np.meshgrid(*np.linspace(self.low, self.high, count).T, indexing="ij"), axis=-1)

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
