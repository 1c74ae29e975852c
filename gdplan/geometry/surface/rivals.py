"""Descents that start beside a run's own start, and end in other hollows."""

import numpy as np

from gdcore import Trajectory
from gdcore.arrays import Array
from gdplan.geometry.surface.terrain import Terrain

DISTANCES, ARRIVED = (0.07, 0.14, 0.25, 0.4), 0.01  # shares of the window
ANGLES = np.radians(range(0, 360, 45))
MOST_RIVALS, MOST_STEPS = 3, 300


def rivals_of(run: Trajectory, hollows: Array, terrain: Terrain) -> list[Trajectory]:
    """With the run's own rule and rate, one for each hollow that it misses, from as near its start as will do."""
    window = terrain.window

    def gaps(points: Array) -> Array:
        return np.linalg.norm((points[..., None, :] - hollows) / window.size, axis=-1)

    def in_view(points: Array) -> bool:
        return bool(window.holds(points).all() and (terrain.share_under(terrain.place(points, 0.0)) < 1).all())

    ways = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]) * window.size
    found = {int(gaps(run.params[-1]).argmin()): run}
    for start in filter(in_view, run.params[0] + np.vstack([distance * ways for distance in DISTANCES])):
        rival = Trajectory.of(run.objective, run.method, run.lr, start, MOST_STEPS, 1e-5 * window.size.min())
        hollow = int(gaps(rival.params[-1]).argmin())
        away = gaps(rival.params)[:, hollow] > ARRIVED
        if hollow not in found and not away[-1] and away.any() and in_view(rival.params):
            found[hollow] = rival.until(int(np.flatnonzero(away)[-1]) + 11)  # the rest is too small a move to see
        if len(found) == min(len(hollows), MOST_RIVALS + 1):
            break
    return list(found.values())[1:]
