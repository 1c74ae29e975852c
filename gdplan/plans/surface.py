"""The ball on the 3D loss surface."""

from dataclasses import dataclass, replace

import numpy as np

from gdcore import Outcome
from gdcore.arrays import Array, distances_along
from gdcore.field import Field
from gdcore.window import landmarks
from gdplan.landscape import Landscape
from gdplan.plan import Descent, Plan, Planner
from gdplan.route import Route
from gdplan.run import Run
from gdplan.scatter import Scatter
from gdplan.terrain import Terrain, Viewpoint

GRID, MARGIN = 113, 0.3
TOLERANCE = 3.0  # the floor's ticks carry its scales, so it can be stretched sooner than a map


@dataclass(frozen=True, eq=False)
class SurfacePlan(Plan):
    descent: Descent
    scatter: Scatter
    terrain: Terrain
    levels: Array
    viewpoint: Viewpoint
    tour: Array  # the corners of a walk over the surface, ending at the start


def viewpoint_for(run: Run, tolerance: float, margin: float, aspect: float) -> Viewpoint:
    """Chosen on the reference descent, so that it does not depend on the learning rate."""
    landscape = Landscape.of(Run(run.lesson, run.fit, run.reference), tolerance, margin)
    terrain = Terrain.of(Field.sample(run.fit, landscape.window(aspect), 41), landscape.highest, aspect)
    route = Route.of(run.reference, terrain.window)
    travelled = distances_along(terrain.window.share(route.points))
    even = np.searchsorted(travelled, np.linspace(0, travelled[-1], 24)).clip(max=len(travelled) - 1)
    return terrain.best_viewpoint(route.points[even], route.losses[even])


def landscape_in_3d(run: Run) -> tuple[Terrain, Array, Viewpoint]:
    """The terrain, its contour levels, and where to stand."""
    landscape = Landscape.of(run, TOLERANCE, MARGIN)
    terrain = Terrain.of(Field.sample(run.fit, landscape.window(1.0), GRID), landscape.highest)
    viewpoint = viewpoint_for(run, TOLERANCE, MARGIN, 1.0)
    if run.lesson.levels == "path":  # too few to show a shape
        landscape = replace(landscape, levels=None)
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
    planner.say("lines")
    planner.say("start")
    if run.outcome != Outcome.RESTING:
        planner.say("rule")
        planner.say("descent", run.outcome)
    planner.say("result", run.outcome)
    scatter = Scatter.of(planner, tour)
    return SurfacePlan(planner.frame(), Descent.of(planner), scatter, terrain, levels, viewpoint, tour)
