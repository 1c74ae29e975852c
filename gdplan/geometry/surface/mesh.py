"""A height field as triangles."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array


@dataclass(frozen=True, eq=False)
class Mesh:
    ground: Array  # vertices × 2, from 0 to 1 across the field
    shares: Array  # each vertex's height
    triangles: np.ndarray

    @classmethod
    def of(cls, shares: Array, rim: float = np.inf) -> "Mesh":
        """The part of the field below `rim`. Vertices just above it slide down onto it, so the cut is smooth."""
        count = len(shares)
        axis = np.linspace(0, 1, count)
        ground = np.stack(np.meshgrid(axis, axis, indexing="ij"), axis=-1).reshape(-1, 2)
        slopes = np.stack(list(np.gradient(shares, axis, axis, edge_order=2)), axis=-1).reshape(-1, 2)
        heights = shares.ravel().copy()
        corner = (np.arange(count - 1)[:, None] * count + np.arange(count - 1)).reshape(-1, 1)
        triangles = np.vstack([corner + np.array([0, count, count + 1]), corner + np.array([0, count + 1, 1])])
        usable = np.isfinite(heights) & np.isfinite(slopes).all(axis=1)
        triangles = triangles[(heights[triangles] < rim).any(axis=1) & usable[triangles].all(axis=1)]

        used, triangles = np.unique(triangles, return_inverse=True)
        ground, slopes, heights = ground[used], slopes[used], heights[used]
        over = heights > rim
        free = slopes[over] * ((ground[over] > 0) & (ground[over] < 1))  # a border vertex stays on the border
        slide = (heights[over] - rim)[:, None] * free / np.maximum(np.vecdot(free, free), 1e-12)[:, None]
        ground[over] = np.clip(ground[over] - np.clip(slide, -1.5 / count, 1.5 / count), 0, 1)
        heights[over] = rim
        return cls(ground, heights, triangles.reshape(-1, 3))
