"""Seeded rows in shapes that a line cannot fit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Array
from gdcore.data.dataset import Dataset
from gdcore.errors import unknown


class Shape(NamedTuple):
    #: From each row's place in 0 to 1, its class, and two more random numbers in −1 to 1: the row without noise.
    outline: Callable[[Array, Array, Array], Array]
    classes: int  # 0 where y is a number
    rows: int = 200
    noise: float = 0.15


def _on_circle(turns: Array) -> Array:
    return np.column_stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])


def _moons(place: Array, kind: Array, _: Array) -> Array:
    return (_on_circle(place / 2) - [0.5, 0.25]) * (1 - 2 * kind)[:, None]


def _xor(place: Array, kind: Array, spare: Array) -> Array:
    side = np.where(place < 0.5, -1.0, 1.0)
    return np.column_stack([side, side * (1 - 2 * kind)]) * (1 + 0.7 * spare)


def _circles(place: Array, kind: Array, _: Array) -> Array:
    return _on_circle(place) * (1.6 - kind)[:, None]


def _spiral(place: Array, kind: Array, _: Array) -> Array:
    return _on_circle(1.25 * np.sqrt(place) + kind / 2) * (0.2 + 1.8 * np.sqrt(place))[:, None]


def _blobs(_: Array, kind: Array, __: Array) -> Array:
    return 1.2 * _on_circle(kind / 3 + 0.3)


def _wave(place: Array, _: Array, __: Array) -> Array:
    return np.column_stack([2 * place - 1, np.sin(2 * np.pi * place)])


SHAPES = {
    "moons": Shape(_moons, 2),
    "xor": Shape(_xor, 2, noise=0.1),
    "circles": Shape(_circles, 2),
    "spiral": Shape(_spiral, 2, noise=0.08),
    "blobs": Shape(_blobs, 3, rows=150, noise=0.55),
    "wave": Shape(_wave, 0, rows=40, noise=0.25),
}


def sample(name: str, rows: int | None = None, noise: float | None = None, seed: int = 0) -> Dataset:
    """`noise` is the standard deviation that is added to y, or for classes to each x."""
    if name not in SHAPES:
        raise unknown("shape", name, SHAPES)
    shape, random = SHAPES[name], np.random.RandomState(seed)  # its stream is the same under every NumPy
    rows, noise = rows or shape.rows, shape.noise if noise is None else noise
    order = random.permutation(rows)
    place, kind = (order + random.uniform(size=rows)) / rows, (order % max(shape.classes, 1)).astype(float)
    points, jitter = shape.outline(place, kind, random.uniform(-1, 1, (rows, 2))), random.normal(0, noise, (rows, 2))
    if shape.classes:
        return Dataset.of(np.round(points + jitter, 2), kind, y_name="class")
    return Dataset.of(np.round(points[:, 0], 2), np.round(points[:, 1] + jitter[:, 1], 2))
