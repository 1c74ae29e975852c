"""The surface of a slice through the current point, which shifts as the other parameters move."""

import numpy as np

from gdcore import Problem, Trajectory, Window
from gdcore.arrays import Array, distances_along, round_within
from gdcore.landscape.field import GRID_EFFORT, Field
from gdcore.landscape.framing import points_to_show
from gdcore.landscape.plane import Shadow
from gdplan.geometry.maps.landscape import Landscape
from gdplan.geometry.route import Route
from gdplan.geometry.surface.relief import (
    HEADROOM,
    Relief,
    evened,
    floor_shape,
    relief_of,
    window_around,
)
from gdplan.geometry.surface.terrain import Terrain
from gdplan.geometry.surface.viewpoint import best_viewpoint
from gdplan.run import Run

GRID, FIRST_KEYS, LATER_KEYS = 81, 5, 10
COSTLY = 200_000  # an objective's effort, past which it gets fewer keys
MOST_SINKING = 0.6  # of the bowl's depth. Ground that sinks further is measured from its own lowest point.
STRIDES = np.append(0, np.geomspace(1 / 32, 32, 11))


def relief_under(run: Run) -> Relief:
    """The ground that the run's ball rests on: `relief_of`, unless that ground shifts."""
    shadow = run.trajectory
    if not (isinstance(shadow, Shadow) and shadow.follows and len(steps := _key_steps(shadow)) > 1):
        return relief_of(run)
    planes = [shadow.ground_at(step) for step in steps]
    bottoms = np.array([_bottom(plane, shadow.params[step]) for plane, step in zip(planes, steps, strict=True)])
    lows = np.array([plane.value(bottom) for plane, bottom in zip(planes, bottoms, strict=True)])
    # Deep enough to hold the ball, and to be wider than the way that it slides.
    rises = [*(shadow.losses[steps] - lows), *(planes[-1].value(bottoms) - lows[-1]), 1e-4 * abs(lows[0])]
    depth = HEADROOM * (max(rises) or 1.0)
    datums = lows if np.ptp(lows) > MOST_SINKING * depth else np.zeros(len(lows))
    ceiling = round_within((lows - datums).max() + depth, 0.1 * depth)

    effort = GRID_EFFORT / 4 / len(steps)
    rims = [
        window_around(plane, _seed(plane, bottom, depth), ceiling + datum, 40, effort)
        for plane, bottom, datum in zip(planes, bottoms, datums, strict=True)
    ]
    if not all(rims):  # a ravine: on a floor that reached its far end, it would be a hairline
        rims = [_seed(plane, shadow.params[step], 4 * depth) for plane, step in zip(planes, steps, strict=True)]
    window = Window.around([corner for rim in rims if rim for corner in (rim.low, rim.high)])
    if run.lesson.window:
        window = Landscape.of(run).window(1.0)
    fields = {
        float(step): Field(window, Field.sample(plane, window, GRID, effort).losses - datum)
        for step, plane, datum in zip(steps, planes, datums, strict=True)
    }
    last = fields[steps[-1]]
    ceiling = max(ceiling, last.span[0] + depth / 2)  # a chosen window may lie high on the wall
    terrain = Terrain.of(last, ceiling, floor_shape(window)).shifting(fields, datums)
    settled = terrain.at(steps[-1])
    rings = terrain.loss_at(np.linspace(0, 1, 9) ** 2)
    levels = np.unique([round_within(*pair) for pair in zip(rings[1:-1], 0.17 * np.diff(rings)[:-1], strict=True)])
    return Relief(terrain, evened(levels, terrain), best_viewpoint(settled, settled.on_ground(shadow.params[steps])))


def route_on(terrain: Terrain, run: Trajectory) -> Route:
    """On ground that shifts, it goes as far as the ground is known."""
    if not terrain.keys:
        return Route.of(run, terrain.window, terrain.ceiling)
    route = Route.of(run, terrain.window)
    count = route.count_until(terrain.keys[-1][0])
    leaves = bool(route.inside[:count].any() and (route.leaves or count < len(route.steps)))
    return Route(route.steps[:count], route.points[:count], route.losses[:count], route.inside[:count], leaves)


def _key_steps(shadow: Shadow) -> list[int]:
    """The first few, and then evenly along the whole path. Of a run that diverges, those near its start."""
    whole = shadow.whole
    path = points_to_show(whole, corners=False) if whole.stop == "diverged" else whole.params
    first, later = (FIRST_KEYS, LATER_KEYS) if whole.objective.effort < COSTLY else (2, 3)
    first = min(first, len(path))
    travelled = distances_along(path[first - 1 :] / whole.objective.axis_reach)
    rest = first - 1 + np.searchsorted(travelled, np.linspace(0, travelled[-1], later + 1)[:-1])
    return sorted({*range(first), *rest.tolist(), len(path) - 1})


def _bottom(plane: Problem, point: Array) -> Array:
    """Newton's steps, each of the best length: one is exact for a quadratic."""
    inverse = np.linalg.pinv(plane.curvature.root)
    for _ in range(5 if plane.optimum.exists else 1):
        choices = point - np.outer(STRIDES, inverse @ inverse.T @ plane.gradient(point))
        point = choices[np.argmin(plane.value(choices))]
    return point


def _seed(plane: Problem, bottom: Array, depth: float) -> Window:
    return Window.centred(bottom, 2 * np.sqrt(2 * depth / plane.curvature.along_axes))
