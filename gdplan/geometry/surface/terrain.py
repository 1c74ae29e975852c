"""The loss as a solid shape over a floor.

World units: the shape is one unit across at its widest, over the origin, with z up.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gdcore import Window
from gdcore.arrays import Array, Mask, round_within
from gdcore.landscape.field import Field
from gdplan.geometry.surface.hem import from_neighbours
from gdplan.language.numerals import compact, exact, ticks

LIFT = 0.035  # of the lowest point above the floor, so that its shadow shows
TALL, NARROW = 0.32, 0.26  # a bowl's height; one narrower than this is shallower, or its walls would hide its bottom
CLEARANCE = 0.006  # a point on the surface is not hidden by the surface at that point
RAY_SAMPLES = np.linspace(0, 1, 32)[1:] ** 1.5
LEAST_SHIFT = 0.004  # of the height: about a pixel
HIGHEST_SHARE = 3.0  # what lies further above the rim is never drawn, and would reach the camera


@dataclass(frozen=True, eq=False)
class Terrain:
    """The surface is cut level at `ceiling`, which gives a bowl its rim."""

    field: Field
    base: float
    ceiling: float
    sides: Array  # of the window, in world units
    tall: float  # from the base to the ceiling, in world units
    #: Where set, heights grow with the logarithm of the loss from this far above the base.
    knee: float | None = None
    #: Where the ground shifts: the field at a few steps, in rising order. All have `field`'s window and grid.
    keys: tuple[tuple[float, Field], ...] = ()
    #: What has been taken off each key's losses, where the ground would otherwise sink out of the picture.
    datums: tuple[float, ...] = ()
    #: Where the field's points lie, if some have been moved onto the edge of a formula's domain.
    points: Array | None = None

    @classmethod
    def of(cls, field: Field, ceiling: float, aspect: float = 1.0, compressible: bool = False) -> "Terrain":
        """`aspect` is the length of the floor's first side over its second's."""
        base = field.span[0]
        ceiling = ceiling if ceiling > base else base + 1
        under = field.losses <= ceiling
        low = float(np.quantile(field.losses[under], 0.3)) - base
        skewed = compressible and 0 < low < 0.04 * (ceiling - base)
        angles = np.linspace(0, np.pi, 18, endpoint=False)
        footprint = field.window.share(field.points[under]) * (aspect, 1.0)
        widths = np.maximum(np.ptp(footprint @ np.array([np.cos(angles), np.sin(angles)]), axis=0), 0.05)
        tall = TALL * float(np.clip(widths.min() / widths.max() / NARROW, 0.6, 1))
        terrain = cls(field, base, ceiling, np.array([aspect, 1.0]) / widths.max(), tall, low / 3 if skewed else None)
        return terrain if terrain.is_closed else replace(terrain, tall=0.8 * tall)

    def shifting(self, fields: Mapping[float, Field], datums: Iterable[float] = ()) -> "Terrain":
        """Ground that is each field at its step, on one scale of heights that reaches down to the lowest of them."""
        keys = tuple(sorted(fields.items()))
        base = min(field.span[0] for field in fields.values())
        return replace(self, field=keys[0][1], base=base, keys=keys, datums=tuple(datums))

    def datum_at(self, step: float) -> float:
        """The loss that heights are measured from."""
        return float(np.interp(step, [key for key, _ in self.keys], self.datums)) if self.datums else 0.0

    def moment(self, step: float) -> float:
        """A step whose ground looks the same as this one's. Many steps share one."""
        steps = [key for key, _ in self.keys]
        shifted = LEAST_SHIFT * round(np.interp(step, steps, self._shifted) / LEAST_SHIFT)
        return float(np.interp(shifted, self._shifted, steps))

    @cached_property
    def _shifted(self) -> Array:
        """How far the ground has risen or sunk by each key, in shares."""
        shares = np.minimum([self.share(field.losses) for _, field in self.keys], 1.05)
        return np.append(0, np.cumsum(np.abs(np.diff(shares, axis=0)).max(axis=(1, 2)) + 1e-9))

    def at(self, step: float) -> "Terrain":
        """The ground as it stands at that step."""
        if not self.keys:
            return self
        index, share = divmod(np.interp(step, [key for key, _ in self.keys], range(len(self.keys))), 1)
        field = self.keys[int(index)][1]
        if share:
            field = Field(self.window, field.losses + share * (self.keys[int(index) + 1][1].losses - field.losses))
        return replace(self, field=field, keys=(), datums=())

    @property
    def window(self) -> Window:
        return self.field.window

    @property
    def is_cut(self) -> bool:
        return self.ceiling < self.field.span[1]

    @cached_property
    def is_closed(self) -> bool:
        """Whether the rim goes all the way round, so that the window's edge never cuts the surface."""
        if self.keys:
            return all(self.at(step).is_closed for step, _ in self.keys)
        losses = self.field.losses
        return bool((losses[[0, -1]] > self.ceiling).all() and (losses[:, [0, -1]] > self.ceiling).all())

    def share(self, losses: Array | float) -> Array:
        """0 at the lowest point and 1 at the rim."""
        rise, whole = np.asarray(losses) - self.base, self.ceiling - self.base
        return np.arcsinh(rise / self.knee) / np.arcsinh(whole / self.knee) if self.knee else rise / whole

    def loss_at(self, shares: Array) -> Array:
        whole = self.ceiling - self.base
        return self.base + (
            self.knee * np.sinh(shares * np.arcsinh(whole / self.knee)) if self.knee else shares * whole
        )

    def loss_ticks(self) -> dict[float, str]:
        """Round losses, about evenly far apart in height."""
        if not self.knee:
            return ticks(self.base, self.ceiling, 5)
        rises = np.diff(self.loss_at(np.linspace(0, 1, 5)))
        values = [
            round_within(*pair) for pair in zip(self.loss_at(np.array([0, 0.3, 0.6, 0.9])), 0.2 * rises, strict=True)
        ]
        return dict(zip(values, map(compact if self.ceiling >= 1e5 else exact, values), strict=True))

    def height(self, losses: Array | float) -> Array:
        return LIFT + self.tall * self.share(losses)

    def place(self, points: ArrayLike, heights: Array | float) -> Array:
        ground = (self.window.share(points) - 0.5) * self.sides
        return np.concatenate([ground, np.broadcast_to(heights, ground.shape[:-1])[..., None]], axis=-1)

    def on_ground(self, points: ArrayLike) -> Array:
        """The places on the drawn surface over these points."""
        places = self.place(points, 0.0)
        places[..., 2] = LIFT + self.tall * self.share_under(places)
        return places

    def share_under(self, places: Array) -> Array:
        return self._sampled(self.shares, places)

    def normal_under(self, place: Array) -> Array:
        normal = np.append([-self._sampled(slope, place) for slope in self.slopes], 1.0)
        return normal / np.linalg.norm(normal) if np.isfinite(normal).all() else np.array([0.0, 0.0, 1.0])

    @cached_property
    def shares(self) -> Array:
        """The field's grid of shares."""
        return np.minimum(self.share(self.field.losses), HIGHEST_SHARE)

    @cached_property
    def places(self) -> Array:
        """The field's grid of places."""
        return self.place(self.field.points if self.points is None else self.points, LIFT + self.tall * self.shares)

    @cached_property
    def slopes(self) -> Array:
        """Two grids: the rise per world unit along each side."""
        slopes = np.array(np.gradient(self.tall * self.shares, *self.sides / (len(self.shares) - 1)))
        return np.array([from_neighbours(from_neighbours(slope)) for slope in slopes])

    @cached_property
    def edges(self) -> list[Array]:
        """Lines of places where the surface is cut: its rim, and the window's edge. Not where it is undefined."""
        edges, top = [], LIFT + self.tall
        for ring in self.field.region_below(self.ceiling):
            places = self.on_ground(ring)
            at_border = (np.abs(self.window.share(ring) - 0.5) > 0.5 - 1e-9).any(axis=1)
            at_rim = ~at_border & (places[:, 2] > top - 0.1 * self.tall) & self.is_cut
            places[:, 2] = np.where(at_rim, top, np.minimum(places[:, 2], top))
            kept = (at_rim | at_border | self.is_closed) & np.isfinite(places[:, 2])
            stretches = np.split(np.arange(len(ring)), np.flatnonzero(np.diff(kept)) + 1)
            edges += [places[stretch] for stretch in stretches if kept[stretch[0]]]
        return edges

    @cached_property
    def outline(self) -> Array:
        """Enough places on the surface to tell how much of a picture it covers."""
        if self.keys:
            return np.vstack([self.at(step).outline for step, _ in self.keys])
        every = slice(None, None, max(len(self.shares) // 28, 1))
        inner = self.places[every, every][self.shares[every, every] <= 1]
        return np.vstack([inner, *(edge[:: len(edge) // 150 + 1] for edge in self.edges)])

    def hides(self, places: Array, eye: Array) -> Mask:
        """Whether a hill stands between each place and the eye. A wall that is seen from outside is glass."""
        ways = (eye - places) / np.linalg.norm(eye - places, axis=1, keepdims=True)
        rays = places[:, None] + (0, 0, CLEARANCE) + RAY_SAMPLES[:, None] * ways[:, None]
        above = rays[..., 2] - LIFT - self.tall * self.share_under(rays)
        before, after = above[:, :-1], above[:, 1:]
        surfaces = (before < 0) & (after >= 0)  # never where the loss is undefined
        share = np.divide(before, before - after, out=np.zeros_like(before), where=surfaces)[..., None]
        crossing = rays[:, :-1] + share * np.diff(rays, axis=1)
        over_floor = (np.abs(crossing[..., :2]) <= self.sides / 2).all(axis=-1)
        return np.asarray((surfaces & over_floor & (crossing[..., 2] <= LIFT + self.tall)).any(axis=1))

    def _sampled(self, grid: Array, places: Array) -> Array:
        """Bilinear. scipy has this, but importing it would take longer than planning a whole lecture."""
        cells = np.moveaxis(places[..., :2] / self.sides + 0.5, -1, 0) * (len(grid) - 1)
        inside = np.clip(cells, 0, len(grid) - 1.000001)
        (i, j), (across, up) = inside.astype(int), inside % 1
        near, far = (grid[row, j] + up * (grid[row, j + 1] - grid[row, j]) for row in (i, i + 1))
        return np.asarray(near + across * (far - near))
