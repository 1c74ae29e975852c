"""The camera: from world units to design pixels."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdplan.geometry.surface.terrain import Terrain
from gdplan.geometry.surface.viewpoint import DISTANCE, Viewpoint

WIDENING, DEEPENING = 1.4, 1.25  # a picture may be stretched this much to fill a wide room, or a tall one
FROM_ABOVE = Viewpoint(-np.pi / 2, np.pi / 2)


@dataclass(frozen=True, eq=False)
class Lens:
    viewpoint: Viewpoint
    scale: Array  # pixels per world unit, across and up
    origin: Array  # the pixel of the floor's middle
    perspective: float = 1.0  # 0 for none
    stretch: tuple[float, float] = (1.0, 1.0)  # of the floor along each parameter

    @classmethod
    def fitting(cls, viewpoint: Viewpoint, places: Array, room: Box, spread: float = 1.0) -> "Lens":
        """The largest picture of the places that the room holds. `spread` lets it be that much wider still."""
        seen = Box.around(viewpoint.see(places) * (1, -1))
        across, up = max(room.width, 1) / seen.width, max(room.height, 1) / seen.height
        scale = np.array([min(across, spread * WIDENING * up), min(DEEPENING * across, up)])
        return cls(viewpoint, scale, room.centre - scale * seen.centre)

    @classmethod
    def of_map(cls, terrain: Terrain, window: Window, box: Box) -> "Lens":
        """From straight above, with `window` exactly on `box`."""
        across, up = np.array([box.width, box.height]) / (window.size / terrain.window.size * terrain.sides)
        lens = cls(FROM_ABOVE, np.array([up, up]), np.zeros(2), 0.0, (across / up, 1.0))
        return replace(lens, origin=box.centre - lens(terrain.place(window.centre, 0.0)))

    def __call__(self, places: Array) -> Array:
        seen = places @ self.matrix[:, :3].T + self.matrix[:, 3]
        return seen[..., :2] / seen[..., 2:]

    @cached_property
    def matrix(self) -> Array:
        """Takes (x, y, z, 1) to a multiple of (across, down, 1)."""
        right, up, near = np.column_stack([self.viewpoint.axes * (*self.stretch, 1), np.zeros(3)])
        depth = np.array([0, 0, 0, 1]) - self.perspective / DISTANCE * near
        return np.array([self.scale[0] * right, -self.scale[1] * up, depth]) + np.outer([*self.origin, 0], depth)

    @property
    def eye(self) -> Array:
        return self.viewpoint.eye / (*self.stretch, 1) / max(self.perspective, 1e-6)

    def floor_under(self, pixels: Array) -> Array:
        """The (x, y) on the floor that shows at each pixel; far away, for one above the horizon."""
        floor = np.column_stack([pixels, np.ones(len(pixels))]) @ np.linalg.pinv(self.matrix[:, [0, 1, 3]]).T
        return floor[:, :2] / np.maximum(floor[:, 2:], 1e-3)

    def kept_in(self, room: Box, places: Array) -> "Lens":
        """Drawn back from the room's middle, as far as it takes to hold the places."""
        excess = max(1.0, float(np.max(2 * np.abs(self(places) - room.centre) / (room.width, room.height))))
        return replace(self, scale=self.scale / excess, origin=room.centre + (self.origin - room.centre) / excess)

    def holding(self, place: Array, pixel: Array) -> "Lens":
        """Moved sideways until the place shows at that pixel."""
        return replace(self, origin=self.origin + pixel - self(place))

    def toward(self, other: "Lens", share: float, pivot: Array) -> "Lens":
        """Part of the way to `other`, with `pivot` moving straight across the picture."""
        if share in (0, 1):
            return other if share else self
        here, there = self.viewpoint, other.viewpoint
        swing = (there.azimuth - here.azimuth + np.pi) % (2 * np.pi) - np.pi
        across, up = np.array(self.stretch) * np.divide(other.stretch, self.stretch) ** share
        lens = Lens(
            Viewpoint(here.azimuth + share * swing, here.elevation + share * (there.elevation - here.elevation)),
            self.scale * (other.scale / self.scale) ** share,
            self.origin,
            self.perspective + share * (other.perspective - self.perspective),
            (across, up),
        )
        return lens.holding(pivot, self(pivot) + share * (other(pivot) - self(pivot)))
