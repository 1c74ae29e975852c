"""The ball on the 3D loss surface."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gdcore import Outcome, Trajectory
from gdcore.arrays import Array, distances_along
from gdcore.landscape.field import Field
from gdcore.landscape.framing import landmarks
from gdplan.geometry.landscape import Landscape, level_names
from gdplan.geometry.route import Route
from gdplan.geometry.scatter import Scatter
from gdplan.geometry.terrain import Terrain, Viewpoint
from gdplan.language.phrases import number
from gdplan.panel import Definition, Descent, subject_of
from gdplan.plan import Plan, Planner
from gdplan.run import Run

GRID, FINE_GRID, MARGIN = 113, 161, 0.3
TOLERANCE = 3.0  # the floor's ticks carry its scales, so it can be stretched sooner than a map


@dataclass(frozen=True, eq=False)
class Relief:
    terrain: Terrain
    levels: Array
    viewpoint: Viewpoint


@dataclass(frozen=True, eq=False)
class SurfacePlan(Plan):
    descent: Descent
    subject: Scatter | Definition
    relief: Relief
    tour: Array  # the corners of a walk over the surface, ending at the start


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


def label_heights(planner: Planner, terrain: Terrain) -> None:
    """Says how the heights are compressed or cut."""
    planner.label("height", "height.compressed" if terrain.knee else "label.loss")
    if terrain.is_cut:
        planner.label("cut", "height.cut", value=number(level_names(np.array([terrain.ceiling]))[0]))


def plan(planner: Planner) -> SurfacePlan:
    run = planner.run
    relief, tour = relief_of(run), run.start[None]
    planner.say("floor")
    planner.say("rise")
    if run.has_data:
        best, window = run.objective.optimum.params, relief.terrain.window
        across = best + 0.8 * (landmarks(run.objective, run.start)[1] - best)
        tour = np.clip([across, best, run.start], window.low, window.high)
        planner.say("lines")
    planner.say("start")
    if run.outcome != Outcome.RESTING and run.trajectory.steps:
        stride = np.linalg.norm(np.diff(relief.terrain.window.share(run.trajectory.params[:2]), axis=0).clip(-1, 1))
        planner.say("rule", "short" if stride < 0.035 else "")
        planner.say("descent", run.journey)
    planner.say("result", run.outcome)
    label_heights(planner, relief.terrain)
    return SurfacePlan(planner.frame(), Descent.of(planner), subject_of(planner, tour), relief, tour)
