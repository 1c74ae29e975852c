"""Framing a bowl so that its contours close around the minimum."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile

import numpy as np

from gdcore import Trajectory, Window
from gdcore.analysis.curvature import Curvature
from gdcore.arrays import Array
from gdcore.landscape.field import Field
from gdcore.landscape.framing import points_to_show
from gdplan.geometry.maps.landscape import Landscape
from gdplan.run import Run

NARROW = 6.0  # a valley that is more times longer than wide is stripes at one scale
FINE_GRID = 241  # samples along each side of a large map
CRUMB = 24  # a piece of contour with fewer points is a few of the grid's cells


def ringed(run: Run, aspect: float, others: Sequence[Trajectory] = (), narrow: float = NARROW) -> Landscape:
    """For a map of about this shape. A `narrow` valley gets the scales at which its ellipses fill the map."""
    landscape, objective = Landscape.of(run, others=others), run.objective
    if objective.home or run.lesson.window or not objective.optimum.exists or objective.curvature.condition > 1e24:
        return landscape
    best, curvature = objective.optimum.params, objective.curvature
    points = np.vstack([run.start, best, *(points_to_show(each, corners=False) for each in (run.trajectory, *others))])
    extent = _extent(curvature)
    shape = extent[0] / extent[1]
    units = np.ones(2)
    if curvature.condition > narrow**2 and not 0.7 < shape < 2.5 * aspect:
        units = np.array([shape / (0.8 * aspect), 1.0])
    if run.trajectory.stop == "diverged" or np.allclose(points, best, rtol=0, atol=1e-9 * objective.reach):
        points = np.vstack([points, points_to_show(run.trajectory)])
    # Contours are whole within this share of the way to the start. Round ones are known by less.
    closed = 0.75 if curvature.condition > 4 else 0.5
    reaches = np.abs((points - best) / extent).max(axis=0)
    ring = extent * max(closed * reaches[(extent / (units * (aspect, 1))).argmax()], 0.3 * reaches.max())
    held = Window.around(np.vstack([points, best - ring, best + ring]))
    room = 0.1 * held.grown_to(units * (aspect, 1)).size[1] * units / units[1]
    core = Window.around(np.vstack([held.low, held.high, points - room, points + room]), 0.02)
    return replace(landscape, core=core, units=units, gathers=True)


def without_slivers(landscape: Landscape, run: Run, aspect: float) -> Landscape:
    """Without the lowest of a formula's levels where they are thinner than the map's grid, and so break into dashes."""
    objective, levels = landscape.objective, landscape.levels
    if not objective.home or not isinstance(levels, tuple) or run.lesson.levels is not None:
        return landscape
    field = Field.sample(objective, landscape.window(aspect), FINE_GRID)

    def is_broken(level: float) -> bool:
        return sum(len(line) < CRUMB for line in field.contour(level)) > len(objective.local_minima) + 1

    return replace(landscape, levels=(*dropwhile(is_broken, levels[:2]), *levels[2:]))


def _extent(curvature: Curvature) -> Array:
    """The proportions of the box around a contour."""
    return np.sqrt((1 / curvature.values) @ curvature.directions**2)
