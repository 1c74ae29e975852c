"""A height field as triangles."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array


@dataclass(frozen=True, eq=False)
class Mesh:
    ground: Array  # vertices × 2, from 0 to 1 across the field
    shares: Array  # each vertex's height
    slopes: Array  # vertices × 2: the height's gradient over the ground
    triangles: np.ndarray
    edges: np.ndarray  # (vertex, vertex, triangle, other triangle or -1)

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
        triangles = triangles.reshape(-1, 3).astype(np.int32)
        return cls(ground, heights, slopes, triangles, _edges(triangles))


def _edges(triangles: np.ndarray) -> np.ndarray:
    ends = np.sort(np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=-1).reshape(-1, 2), axis=1)
    keys = ends[:, 0].astype(np.int64) << 32 | ends[:, 1]
    order = np.argsort(keys, kind="stable")
    _, first, uses = np.unique(keys[order], return_index=True, return_counts=True)
    other = np.where(uses > 1, order[np.minimum(first + 1, len(order) - 1)] // 3, -1)
    return np.column_stack([ends[order[first]], order[first] // 3, other]).astype(np.int32)
