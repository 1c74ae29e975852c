"""The two loss curves that cross at a run's start, as its surface holds them."""

from dataclasses import dataclass

import numpy as np

from gdcore import Trajectory, Window
from gdcore.arrays import Array
from gdplan.geometry.surface.terrain import Terrain

SAMPLES = 241


@dataclass(frozen=True, eq=False)
class Section:
    """The ground along one parameter, up to the rim."""

    points: Array
    losses: Array  # NaN where the surface is not drawn
    window: Window  # for a plot of it: the parameter across, and the loss up


def standing_at(point: Array, run: Trajectory) -> Trajectory:
    """A run of no steps, at this point of the ground that `run` starts on."""
    ground, at = run.ground_at(0), point[None]
    return Trajectory(ground, run.method, run.lr, at, ground.value(at), ground.gradient(at), "max_steps", 0, None)


def sections_through(point: Array, terrain: Terrain) -> list[Section]:
    """Both plots have one scale of losses."""
    ground = terrain.at(0)

    def cut(axis: int, span: tuple[float, float]) -> tuple[Array, Array]:
        points = np.tile(point, (SAMPLES, 1))
        points[:, axis] = np.linspace(*span, SAMPLES)
        shares = ground.share_under(ground.place(points, 0.0))
        return points, np.where(shares <= 1, ground.loss_at(shares) + terrain.datum_at(0), np.nan)

    cuts = []
    for axis in (0, 1):
        points, losses = cut(axis, terrain.window.span(axis))
        drawn = np.flatnonzero(np.isfinite(losses))
        if len(drawn):
            low, high = points[np.clip([drawn[0] - 1, drawn[-1] + 1], 0, SAMPLES - 1), axis]
            points, losses = cut(axis, (low, high))
        cuts.append((points, losses))
    met = np.concatenate([losses for _, losses in cuts])
    if not np.isfinite(met).any():
        met = np.array([terrain.base, terrain.ceiling]) + terrain.datum_at(0)
    low, high = float(np.nanmin(met)), float(np.nanmax(met))
    rise = high - low or abs(low) or 1.0
    heights = (0.0 if 0.05 * rise < low < rise else low - 0.1 * rise, low + rise)
    return [
        Section(points, losses, Window.of(Window.around(points, 0.0, terrain.window.size / 1e4).span(axis), heights))
        for axis, (points, losses) in enumerate(cuts)
    ]
