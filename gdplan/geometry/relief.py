"""The loss surface of a run: its shape, its level lines and where to stand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gdcore import Trajectory
from gdcore.arrays import Array, distances_along
from gdcore.landscape.field import Field
from gdplan.geometry.landscape import Landscape
from gdplan.geometry.route import Route
from gdplan.geometry.terrain import Terrain, Viewpoint
from gdplan.run import Run

GRID, FINE_GRID, MARGIN = 113, 161, 0.3
TOLERANCE = 3.0  # the floor's ticks carry its scales, so it can be stretched sooner than a map


@dataclass(frozen=True, eq=False)
class Relief:
    terrain: Terrain
    levels: Array
    viewpoint: Viewpoint


def terrain_of(landscape: Landscape, aspect: float, grid: int) -> Terrain:
    field = Field.sample(landscape.objective, landscape.window(aspect), grid)
    return Terrain.of(field, landscape.highest, aspect, compressible=landscape.objective.home is not None)


def viewpoint_for(run: Run, tolerance: float, margin: float, aspect: float) -> Viewpoint:
    """Chosen on the typical descent, so that it does not depend on the learning rate."""
    terrain = terrain_of(Landscape.of(run.typical, tolerance, margin), aspect, 41)
    route = Route.of(run.typical.trajectory, terrain.window)
    travelled = distances_along(terrain.window.share(route.points))
    even = np.searchsorted(travelled, np.linspace(0, travelled[-1], 24)).clip(max=len(travelled) - 1)
    return terrain.best_viewpoint(route.points[even], route.losses[even])


def relief_of(run: Run, others: Sequence[Trajectory] = ()) -> Relief:
    landscape, home = Landscape.of(run, TOLERANCE, MARGIN, others), run.objective.home
    aspect = float(np.clip(home.size[0] / home.size[1], 0.8, 1.35)) if home else 1.0
    terrain = terrain_of(landscape, aspect, FINE_GRID if home else GRID)
    if run.lesson.levels == "path":  # too few to show a shape
        landscape = replace(landscape, levels=None)
    return Relief(
        terrain, landscape.levels_in(terrain.field, 8, terrain.ceiling), viewpoint_for(run, TOLERANCE, MARGIN, aspect)
    )
