"""A unit's own small picture: its output all over the data."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.marks import Card, Ink, Lines, Mark, Shapes, runs
from gdmanim.parts.network.marks import Shading
from gdmanim.parts.rows.tracing import tracer
from gdplan.geometry.network.probes import Probes, Response
from gdplan.look import Role
from gdplan.row_colours import class_role

OVERSHOOT = 0.1  # of a picture's range, for which it has room above and below


def rounding(box: Box) -> float:
    return min(0.13 * min(box.width, box.height), 18)


def picture(
    box: Box, probes: Probes, response: Response, ink: Ink = Role.PREDICTION, opacity: float = 1.0
) -> Iterator[Mark]:
    """A shaded map over two inputs, a curve over one, and a dot per row over more."""
    radius, stroke = rounding(box), float(np.clip(box.height / 36, 2, 6))
    if probes.kind == "map":
        levels = probes.as_grid(response.levels)
        yield Card(box.padded(2), Role.RULE, radius=radius + 2, opacity=opacity)
        creases = _creases(box, probes, response.crease)
        yield Shading(box, levels, ink, radius, creases, 0.6 * stroke, opacity=opacity, tag="unit-picture")
        return
    yield Card(box, Role.BACKGROUND, Role.RULE, 2, radius, opacity=opacity)
    points = _places(box, probes.across, response.levels)
    if probes.kind == "curve":
        floor = np.array([[points[-1, 0], box.bottom - 4], [points[0, 0], box.bottom - 4]])
        yield Shapes([np.vstack([points, floor])], ink, opacity=0.2 * opacity)
        inside = np.abs(response.levels - 0.5) <= 0.5 + OVERSHOOT
        yield Lines(runs(points, inside), ink, stroke, opacity=opacity, tag="unit-picture")
    else:
        bars = [[box.at(share, 0.06), box.at(share, 0.94)] for share in probes.dividers]
        yield Lines(np.array(bars), Role.RULE, 1.5, opacity=0.7 * opacity)
        dots, width = np.stack([points, points], axis=1), float(np.clip(box.height / 26, 3, 16))
        for value in np.unique(probes.classes) if probes.fit.classes else ():
            own = dots[probes.classes == value]
            yield Lines(own, class_role(value), width, opacity=opacity, tag="unit-picture")
        if not probes.fit.classes:
            yield Lines(dots, ink, width, opacity=opacity, tag="unit-picture")


def _places(box: Box, across: Array, up: Array) -> Array:
    inner, up = box.padded(-0.05 * box.width, -0.13 * box.height), np.clip(up, -OVERSHOOT, 1 + OVERSHOOT)
    return np.column_stack([inner.left + across * inner.width, inner.bottom - up * inner.height])


def _creases(box: Box, probes: Probes, sums: Array) -> list[Array]:
    """Where the sum is zero."""
    if not sums.min() < 0 < sums.max():
        return []
    grid = probes.as_grid(sums)
    lines = tracer(*_mesh(len(grid)), grid).lines(0)
    return [box[:2] + np.asarray(line) * (box.width, box.height) for line in lines]


@cache
def _mesh(count: int) -> tuple[Array, Array]:
    across, down = np.meshgrid(*[np.linspace(0, 1, count)] * 2)
    return across, down
