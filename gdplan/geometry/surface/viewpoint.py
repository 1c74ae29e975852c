"""Where to stand to see a terrain, and a path on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdcore.arrays import Array
from gdplan.geometry.surface.terrain import Terrain

DISTANCE = 2.6  # of the eye from the floor's middle, in world units
USUAL_SHAPE = 1.9  # the width over the height of the room that a surface usually has
#: Never along an edge of the floor, where an axis would have no room for its numbers.
AZIMUTHS = [quarter + angle for quarter in range(0, 360, 90) for angle in (18, 30, 45, 60, 72)]
MOST_APRON = 0.27  # of the picture's size: the floor that the axes may take below the surface
LEAST_WIDTH = 0.6  # of the picture's size: a narrower bowl is a cup, with an empty room around it
END_ON = 0.15  # a curve that looks narrower than this, in world units
ELEVATIONS = (28, 36, 45, 54, 61)


@dataclass(frozen=True)
class Viewpoint:
    azimuth: float  # of the eye, anticlockwise from the first parameter's axis
    elevation: float

    @cached_property
    def axes(self) -> Array:
        """Rows: the viewer's right, up, and toward the eye."""
        sin, cos = np.sin(self.azimuth), np.cos(self.azimuth)
        rise, run = np.sin(self.elevation), np.cos(self.elevation)
        return np.array([[-sin, cos, 0], [-rise * cos, -rise * sin, run], [run * cos, run * sin, rise]])

    @property
    def eye(self) -> Array:
        return DISTANCE * self.axes[2]

    def turned(self, around: float, up: float = 0.0) -> "Viewpoint":
        return Viewpoint(self.azimuth + around, min(self.elevation + up, np.pi / 2))

    def see(self, places: Array) -> Array:
        """Right and up, in perspective."""
        seen = places @ self.axes.T
        return seen[..., :2] / (1 - seen[..., 2:] / DISTANCE)


def best_viewpoint(terrain: Terrain, path: Array) -> Viewpoint:
    """From which the surface is wide and open, and the path is in plain sight and ends clear of the silhouette."""
    spots = terrain.outline[:: len(terrain.outline) // 60 + 1]
    normals, spot_normals = (np.array([terrain.normal_under(place) for place in each]) for each in (path, spots))
    every = slice(None, None, 2)
    drawn = terrain.places[every, every][terrain.shares[every, every] <= 1]

    def merit(viewpoint: Viewpoint) -> float:
        outline, seen = viewpoint.see(terrain.outline), viewpoint.see(path)
        width, height = np.ptp(outline, axis=0)
        size = max(width, USUAL_SHAPE * height)
        spread = np.linalg.norm(np.diff(seen, axis=0), axis=1).sum() / size
        hidden = terrain.hides(np.vstack([spots, path]), viewpoint.eye)
        blocked = 2 * hidden[: len(spots)].mean() + 2 * hidden[len(spots) :].mean() + hidden[-1]
        if not terrain.is_closed:  # a sheet's underside is no window into it, as a bowl's wall is
            blocked += 4 * np.mean(spot_normals @ viewpoint.axes[2] < 0.1)
        blocked += 0.8 * np.mean(normals @ viewpoint.axes[2] < 0)  # the path is seen from under the wall
        facing = np.minimum(normals @ viewpoint.axes[2], 0.45).mean()
        around = viewpoint.see(drawn) - seen[-1]
        ways = np.array([[0, -1], [0.4, -0.92], [-0.4, -0.92]])
        clearance = min((around @ ways.T).max(axis=0, initial=-1.0).min() / size, 0.024)
        tilt = (outline[outline[:, 0].argmax(), 1] - outline[outline[:, 0].argmin(), 1]) / size
        depth = min(terrain.tall * np.cos(viewpoint.elevation) / size, 0.19)
        shape = 1.6 * width / size + 6 * depth + 36 * clearance + 90 * min(clearance, 0.019)
        shape -= 3 * max(LEAST_WIDTH - width / size, 0)
        shape -= 8 * max((outline[:, 1].min() - _axes_corner(terrain, path, viewpoint)[1]) / size - MOST_APRON, 0)
        # A rim that is nearly level reads best. Rising a little to the right, it leaves the top left to the title.
        return float(shape - 2.5 * abs(tilt - 0.08) + 0.5 * spread + 1.5 * facing - blocked)

    return max((Viewpoint(*np.radians([turn, up])) for turn in AZIMUTHS for up in ELEVATIONS), key=merit)


def _axes_corner(terrain: Terrain, path: Array, viewpoint: Viewpoint) -> Array:
    """Where, in the picture, two axes meet that pass in front of the surface and of the floor under the path."""
    eye, outline = viewpoint.eye, terrain.outline
    behind = eye[:2] + (outline[:, :2] - eye[:2]) * eye[2] / (eye[2] - outline[:, 2:])
    toward = np.sign(eye[:2])
    return viewpoint.see(np.append(toward * (np.vstack([behind, path[:, :2]]) * toward).max(axis=0), 0))


def turn_to_corner(home: Viewpoint, terrain: Terrain, point: Array) -> float:
    """Toward the floor's near corner, if one of the two curves through `point` would be seen almost end-on."""
    lines = terrain.place(point, 0.0) + np.linspace(-1, 1, 201)[:, None, None] * np.eye(3)[:2]
    drawn = (terrain.share_under(lines) <= 1) & (np.abs(lines[..., :2]) <= terrain.sides / 2).all(axis=-1)
    widths = 2 * drawn.mean(axis=0) * np.abs(home.axes[0, :2])
    off = np.pi / 4 - home.azimuth % (np.pi / 2)
    return float(0.8 * off) if widths.min() < END_ON and abs(off) > np.radians(20) else 0.0


def swing_to_side(home: Viewpoint, way: Array) -> float:
    """The least turn after which a path that goes to and fro along `way` is seen from the side."""
    choices = np.append(home.azimuth, np.radians(AZIMUTHS))
    swings = (choices - home.azimuth + np.pi) % (2 * np.pi) - np.pi
    end_on = np.abs(np.sin(choices - np.arctan2(way[1], way[0]))) < 0.93
    other_corner = choices // (np.pi / 2) != home.azimuth // (np.pi / 2)
    return float(swings[np.argmin(np.abs(swings) + 10 * end_on + 0.5 * other_corner)])
