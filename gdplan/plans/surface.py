"""The ball on the 3D loss surface."""

from dataclasses import dataclass

import numpy as np

from gdcore import Outcome
from gdcore.arrays import Array
from gdcore.field import Field
from gdcore.window import landmarks
from gdplan.landscape import Landscape
from gdplan.plan import Descent, Plan, Planner, Scatter
from gdplan.route import Route
from gdplan.run import Run
from gdplan.terrain import Terrain, Viewpoint

GRID = 113
TOLERANCE = 3.0  # the floor's ticks carry its scales, so it can be stretched sooner than a map


@dataclass(frozen=True, eq=False)
class SurfacePlan(Plan):
    descent: Descent
    scatter: Scatter
    terrain: Terrain
    levels: Array
    viewpoint: Viewpoint
    tour: Array  # the corners of a walk over the surface, ending at the start


def landscape_in_3d(
    run: Run, tolerance: float = TOLERANCE, aspect: float = 1.0
) -> tuple[Terrain, Array, Viewpoint]:
    """The terrain, its contour levels, and a viewpoint that does not depend on the learning rate."""

    def terrain_of(shown: Run, grid: int) -> tuple[Landscape, Terrain]:
        landscape = Landscape.of(shown, tolerance, margin=0.3)
        field = Field.sample(run.fit, landscape.window(aspect), grid)
        return landscape, Terrain.of(field, landscape.highest, aspect)

    landscape, terrain = terrain_of(run, GRID)
    _, typical = terrain_of(Run(run.lesson, run.fit, run.reference), 41)
    route = Route.of(run.reference, typical.window)
    travelled = np.append(
        0, np.cumsum(np.linalg.norm(np.diff(typical.window.share(route.points), axis=0), axis=1))
    )
    even = np.searchsorted(travelled, np.linspace(0, travelled[-1], 24)).clip(max=len(travelled) - 1)
    viewpoint = typical.best_viewpoint(route.points[even], route.losses[even])
    return terrain, landscape.levels_in(terrain.field, 8, terrain.ceiling), viewpoint


def plan(planner: Planner) -> SurfacePlan:
    run = planner.run
    terrain, levels, viewpoint = landscape_in_3d(run)
    start = run.trajectory.params[0]
    best = run.fit.optimum.params
    across = best + 0.8 * (landmarks(run.fit, start)[1] - best)
    tour = np.clip([across, best, start], terrain.window.low, terrain.window.high)
    planner.say("floor")
    planner.say("rise")
    planner.say("lines", "two" if run.fit.data.columns == 2 else "")
    planner.say("start")
    if run.outcome != Outcome.RESTING:
        planner.say("rule")
        planner.say("descent", run.outcome)
    planner.say("result", run.outcome)
    scatter = Scatter.of(planner, tour)
    return SurfacePlan(planner.frame(), Descent.of(planner), scatter, terrain, levels, viewpoint, tour)
