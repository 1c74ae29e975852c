"""A squared loss as the quadratic that it is, which costs the same to evaluate for any number of rows."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array


@dataclass(frozen=True, eq=False)
class Bowl:
    """lowest + ½ |root · (point − bottom)|²"""

    bottom: Array
    lowest: float
    root: Array

    def value(self, points: Array) -> Array:
        offset = (points - self.bottom) @ self.root.T
        return self.lowest + np.vecdot(offset, offset) / 2

    def gradient(self, points: Array) -> Array:
        return (points - self.bottom) @ self.root.T @ self.root
