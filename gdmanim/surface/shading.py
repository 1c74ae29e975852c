"""The colour of each vertex of the surface: lit on top, and glass from underneath."""

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.surface.lens import Lens
from gdmanim.surface.sheet import Sheet
from gdplan.geometry.surface.terrain import Terrain
from gdplan.look import Theme, ramp_colours

LAMP = np.array([-0.48, 0.3, 0.82])  # right, up and toward the viewer
RELIEF = 1.35  # slopes are lit as if this much steeper, which makes a shallow shape plain


def tint_of(terrain: Terrain, shares: Array) -> Array:
    """Where on a theme's ramp each share lies. Most of a bowl is low, so low shares get more of it."""
    return np.clip(np.nan_to_num(shares), 0, 1) ** (0.9 if terrain.knee else 0.6)


class Shading:
    def __init__(self, terrain: Terrain, theme: Theme) -> None:
        # The cells' diagonals must run along a valley. Across it, they would make its silhouette a saw.
        twist = np.diff(np.diff(np.where(terrain.shares <= 1, terrain.shares, np.nan), axis=0), axis=1)
        self.terrain, self.mirrored = terrain, bool(np.nansum(twist) > 0)
        order = np.s_[:, ::-1] if self.mirrored else np.s_[:, :]
        self.is_light, self.shares = theme.is_light, terrain.shares[order]
        tints = tint_of(terrain, self.shares).ravel()
        self.paint, self.map_paint = (
            _rows(255 * ramp_colours(ramp, tints)) for ramp in (theme.surface_ramp, theme.map_ramp)
        )
        self.slopes, self.places = _rows(np.dstack([*terrain.slopes])[order]), _rows(terrain.places[order])

    def sheet(self, lens: Lens, box: Box, levels: Array, *, ruled: float, mapped: float) -> Sheet:
        """`ruled` is the strength of its level lines. At `mapped` = 1 its colours are a map's."""
        seen = lens.matrix[:, :3] @ self.places + lens.matrix[:, 3:]
        vertices = np.vstack([seen[:2] / seen[2], self.shares.ravel()]).reshape(3, *self.shares.shape)
        eye = lens.eye[:2] / self.terrain.sides * (1, -1 if self.mirrored else 1)
        across, up = ((eye + 0.5) * (len(self.shares) - 1)).tolist()
        colours = self._colours(lens, mapped)
        return Sheet(vertices, colours, box, (across, up), self.mirrored, levels, (0.3 * ruled, 0.1 * ruled))

    def _colours(self, lens: Lens, mapped: float) -> np.ndarray:
        axes, tilt = lens.viewpoint.axes, self.slopes
        steepness = tilt[0] ** 2 + tilt[1] ** 2
        halfway = (LAMP + np.array([0, 0, 1])) / np.linalg.norm(LAMP + np.array([0, 0, 1]))
        ways = np.array([LAMP @ axes, halfway @ axes], np.float32)
        to_lamp, to_glint = (ways[:, 2:] - RELIEF * (ways[:, :1] * tilt[0] + ways[:, 1:2] * tilt[1])) / np.sqrt(
            1 + RELIEF**2 * steepness
        )
        sight = lens.eye.astype(np.float32)[:, None] - self.places
        facing = (sight[2] - sight[0] * tilt[0] - sight[1] * tilt[1]) / np.sqrt(
            (1 + steepness) * (sight[0] ** 2 + sight[1] ** 2 + sight[2] ** 2)
        )
        lit = np.clip(0.3 + 0.7 * to_lamp, 0, 1)
        glint = np.maximum(to_glint, 0.5) ** 28
        grazing = np.maximum(1 - 2.2 * np.abs(facing), 0) ** 2

        colours = np.empty((2, 4, len(lit)), np.float32)
        top, glass = colours
        light = 0.66 + 0.35 * lit if self.is_light else 0.34 + 0.74 * lit
        top[:3] = self.paint * light
        top[:3] += (255 - top[:3]) * (0.35 if self.is_light else 0.2) * glint
        if mapped:
            top[:3] += np.float32(mapped) * (self.map_paint - top[:3])
        top[3] = 255
        cover = 0.2 + 0.3 * grazing
        glass[:3] = (0.8 * self.paint if self.is_light else 0.8 * self.paint + 48 + 24 * grazing) * cover
        glass[3] = 255 * cover
        np.clip(colours[:, :3], 0, colours[:, 3:] - 2, out=colours[:, :3])
        return colours.reshape(2, 4, *self.shares.shape)


def _rows(grid: Array) -> np.ndarray:
    """A row for each of the last axis's entries, which is the quickest to compute on."""
    return np.ascontiguousarray(np.nan_to_num(grid).reshape(-1, grid.shape[-1]).T, np.float32)
