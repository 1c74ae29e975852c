"""The loss surface of a run: where it is cut, its level lines and where to stand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gdcore import Problem, Trajectory, Window
from gdcore.arrays import Array, distances_along, round_within
from gdcore.landscape.field import GRID_EFFORT, Field
from gdcore.landscape.framing import points_to_show
from gdcore.landscape.survey import SurveyedPlane
from gdplan.geometry.maps.landscape import Landscape
from gdplan.geometry.route import Route
from gdplan.geometry.surface.hem import hemmed
from gdplan.geometry.surface.terrain import Terrain
from gdplan.geometry.surface.viewpoint import Viewpoint, best_viewpoint
from gdplan.language.numerals import ticks
from gdplan.run import Run

GRID, FINE_GRID, ROUGH_GRID, MARGIN = 113, 161, 41, 0.3
TOLERANCE = 3.0  # the floor's ticks carry its scales, so it can be stretched sooner than a map
HEADROOM = 1.3  # the rim's height over the path's
LEAST_FILL = 0.17  # a rim that covers less of its window is a hairline, and the valley is shown as a trough
LONGEST_FLOOR = 1.8  # at one scale; a longer one gets two


@dataclass(frozen=True, eq=False)
class Relief:
    terrain: Terrain
    levels: Array
    viewpoint: Viewpoint


def relief_of(run: Run, others: Sequence[Trajectory] = ()) -> Relief:
    landscape = Landscape.of(run, TOLERANCE, MARGIN, others)
    terrain = terrain_of(run, FINE_GRID if run.objective.home else GRID, others)
    if run.lesson.levels == "path":  # too few to show a shape
        landscape = replace(landscape, levels=None)
    levels = landscape.levels_in(terrain.field, 7, terrain.ceiling)
    return Relief(terrain, levels if landscape.levels else evened(levels, terrain), viewpoint_for(run))


def evened(levels: Array, terrain: Terrain) -> Array:
    """A bowl's level lines are its ruler, so up the wall they go in round, equal steps. The lowest show its shape."""
    if terrain.knee or not terrain.is_closed:
        return levels
    even = np.array(list(ticks(terrain.base, terrain.ceiling, 8)))
    even = even[(terrain.share(even) > 0.1) & (terrain.share(even) < 0.95)]
    return np.append(levels[terrain.share(levels) < 0.7 * terrain.share(even).min(initial=1)], even)


def viewpoint_for(run: Run) -> Viewpoint:
    """Chosen on the typical descent, so that it does not depend on the learning rate."""
    terrain = terrain_of(run.typical, ROUGH_GRID)
    route = Route.of(run.typical.trajectory, terrain.window)
    travelled = distances_along(terrain.window.share(route.points))
    even = np.searchsorted(travelled, np.linspace(0, travelled[-1], 16)).clip(max=len(travelled) - 1)
    path = terrain.place(route.points[even], terrain.height(route.losses[even]).clip(0, 1))
    if isinstance(run.objective, SurveyedPlane) and len(hollows := run.objective.hollows) > 1:
        behind = hollows[np.linalg.norm(hollows - route.points[-1], axis=1).argmax()]
        path = np.vstack([terrain.on_ground(np.linspace(behind, route.points[0], 12)), path])  # worth seeing too
    return best_viewpoint(terrain, path)


def terrain_of(run: Run, grid: int, others: Sequence[Trajectory] = ()) -> Terrain:
    """A bowl with a closed rim where the loss has one above the path, and otherwise a sheet cut by its window."""
    objective, landscape = run.objective, Landscape.of(run, TOLERANCE, MARGIN, others)
    home = objective.home
    if objective.optimum.exists and not run.lesson.window:
        rim = _rim_level(landscape, [run.trajectory, *others])
        if window := window_around(objective, landscape.core, rim, 1.7 if home else 40):
            return Terrain.of(Field.sample(objective, window, grid), rim, floor_shape(window), compressible=bool(home))
    aspect = float(np.clip(home.size[0] / home.size[1], 0.8, 1.35)) if home else 1.0
    field = Field.sample(objective, landscape.window(aspect), grid)
    field, points = hemmed(objective, field) if np.isnan(field.losses).any() else (field, None)
    base, top = field.span
    if isinstance(objective, SurveyedPlane):  # its walls are many times higher than all of the path's fall
        sheet = Terrain.of(field, top + 1e-9 * (top - base), aspect)
        return replace(sheet, knee=objective.knee if top - base > 30 * objective.knee else None, tall=0.3)
    # In a hairline ravine, go on up the walls until there is a surface to see.
    rise = max(HEADROOM * (landscape.highest - base), float(np.nanquantile(field.losses, 0.4 if home else 0.8)) - base)
    whole = Terrain.of(field, top + 1e-9 * (top - base), aspect, compressible=bool(home))
    # A sheet looks best with its four edges whole, unless its corners would dwarf the rest.
    if rise <= 0 or whole.share(base + rise) > 0.45:
        return replace(whole, points=points)
    cut = Terrain.of(field, round_within(base + rise, 0.12 * rise), aspect, compressible=bool(home))
    return replace(cut, points=points)


def floor_shape(window: Window) -> float:
    """The length of its first side over its second's."""
    shape = float(window.size[0] / window.size[1])
    return shape if 1 / LONGEST_FLOOR < shape < LONGEST_FLOOR else 1.0


def _rim_level(landscape: Landscape, paths: Sequence[Trajectory]) -> float:
    objective, highest = landscape.objective, landscape.highest
    if objective.home:
        # Over the passes between the wells, but not up the window's corners.
        points = np.vstack([paths[0].params[0], *map(points_to_show, paths)])
        usual = np.nanquantile(objective.value(objective.home.grid(31)), 0.5)
        highest = max(float(objective.value(points).max()), float(usual))
    rise = HEADROOM * (highest - objective.optimum.loss)
    return round_within(objective.optimum.loss + rise, 0.1 * rise) if rise > 0 else highest


def window_around(
    objective: Problem, seed: Window, level: float, most_growth: float, effort: float = GRID_EFFORT
) -> Window | None:
    """The window that just holds all the ground below `level`. None if that has no end, or is a hairline."""
    window, along = seed, np.linspace(0, 1, 33)
    borders = np.array([[np.roll([np.full(33, end), along], axis, axis=0).T for axis in (0, 1)] for end in (0, 1)])
    while (spills := (objective.value(window.low + borders * window.size) <= level).any(axis=-1)).any():
        growth = np.where(spills, (0.08 if objective.home else 0.4) * window.size, 0)
        window = Window(window.low - growth[0], window.high + growth[1])
        if (window.size > most_growth * seed.size).any():
            return None
    field = Field.sample(objective, window, ROUGH_GRID, effort)
    under = field.points[field.losses <= level]
    if len(under) < 12 or np.isnan(field.losses).any():
        return None
    cells = np.ptp(under, axis=0) / window.size * (ROUGH_GRID - 1) + 1
    if len(under) < LEAST_FILL * cells.prod():
        return None
    return Window.around(np.vstack(field.contour(level) or [under]), 0.04)
