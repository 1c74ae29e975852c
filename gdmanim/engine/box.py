"""Rectangles in design pixels: the frame is 1080 high at any resolution, and y runs down."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, Mask

FRAME_HEIGHT = 1080


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: ArrayLike) -> "Box":
        sides = np.asarray(points).reshape(-1, 2).T.copy()  # NumPy is far quicker along a row than down a column
        return cls(*sides.min(axis=1).tolist(), *sides.max(axis=1).tolist())

    @classmethod
    def centred(cls, centre: ArrayLike, width: float, height: float) -> "Box":
        x, y = np.asarray(centre).tolist()
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def union(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Array:
        return self.at(0.5, 0.5)

    @property
    def corners(self) -> Array:
        left, top, right, bottom = self
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])

    def at(self, across: float, down: float) -> Array:
        return np.array([self.left + across * self.width, self.top + down * self.height])

    def padded(self, across: float, down: float | None = None) -> "Box":
        down = across if down is None else down
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(self.left + left, self.top + top, self.right - right, self.bottom - bottom)

    def moved(self, x: float, y: float) -> "Box":
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def toward(self, other: "Box", share: float) -> "Box":
        return Box(*(own + share * (its - own) for own, its in zip(self, other, strict=True)))

    def within(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def contains(self, other: "Box") -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.top <= other.top
            and other.bottom <= self.bottom
        )

    def holds(self, points: Array) -> Mask:
        return np.asarray(((points >= self[:2]) & (points <= self[2:])).all(axis=-1))

    def columns(self, *shares: float, gap: float = 0) -> list["Box"]:
        return [self._replace(left=a, right=b) for a, b in _split(self.left, self.right, shares, gap)]

    def rows(self, *shares: float, gap: float = 0) -> list["Box"]:
        return [self._replace(top=a, bottom=b) for a, b in _split(self.top, self.bottom, shares, gap)]


def _split(start: float, end: float, shares: tuple[float, ...], gap: float) -> list[tuple[float, float]]:
    unit = (end - start - gap * (len(shares) - 1)) / sum(shares)
    starts = [start + unit * sum(shares[:i]) + gap * i for i in range(len(shares))]
    return [(begin, begin + unit * share) for begin, share in zip(starts, shares, strict=True)]
