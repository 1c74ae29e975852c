"""A smooth edge for a surface whose formula has no value beyond it."""

import numpy as np

from gdcore import Problem
from gdcore.arrays import Array
from gdcore.landscape.field import Field

#: The nearest come first.
NEIGHBOURS = ((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1))


def hemmed(objective: Problem, field: Field) -> tuple[Field, Array]:
    """Each point just outside the domain moves onto its edge. Returns the field, and where its points now lie."""
    points, losses, (low, high) = field.points, field.losses.copy(), field.span
    anchors = np.dstack([from_neighbours(np.where(np.isnan(losses), np.nan, points[..., axis])) for axis in (0, 1)])
    outside = np.isnan(losses) & np.isfinite(anchors).all(axis=-1)
    inner, outer = anchors[outside], points[outside]
    # Toward a pole the ground has no edge, and is cut level.
    floor, roof = low - 0.25 * (high - low), high + 0.25 * (high - low)
    for _ in range(24):
        middle = (inner + outer) / 2
        values = objective.value(middle)
        holds = ((floor <= values) & (values <= roof))[:, None]
        inner, outer = np.where(holds, middle, inner), np.where(holds, outer, middle)
    points[outside], losses[outside] = inner, np.clip(objective.value(inner), floor, roof)
    return Field(field.window, losses), points


def from_neighbours(grid: Array) -> Array:
    """Each gap that has a neighbour takes the nearest one's value."""
    around, filled, count = np.pad(grid, 1, constant_values=np.nan), grid, len(grid)
    for across, up in NEIGHBOURS if np.isnan(grid).any() else ():
        filled = np.where(np.isnan(filled), around[1 + across :, 1 + up :][:count, :count], filled)
    return filled
