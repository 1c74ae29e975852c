"""The loss as a solid shape over a floor, and where to stand to see a path on it.

World units: the floor is one deep, centred on the origin, with z up.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdcore import Window
from gdcore.arrays import Array, Mask, round_within
from gdcore.landscape.field import Field
from gdplan.geometry.mesh import Mesh
from gdplan.language.numerals import compact, exact, ticks

LIFT, HEIGHT = 0.17, 0.36  # of the lowest point above the floor; of the rim above that
DRIFT = np.radians(10)  # to either side of the chosen azimuth
CLEARANCE = 0.006  # a point on the surface is not hidden by the surface at that point
RAY_SAMPLES = np.linspace(0, 1, 40)[1:] ** 1.5 * 1.6


@dataclass(frozen=True)
class Viewpoint:
    azimuth: float  # of the eye, anticlockwise from the first parameter's axis
    elevation: float

    @property
    def axes(self) -> Array:
        """Rows: the viewer's right, up, and toward the eye."""
        sin, cos = np.sin(self.azimuth), np.cos(self.azimuth)
        rise, run = np.sin(self.elevation), np.cos(self.elevation)
        return np.array([[-sin, cos, 0], [-rise * cos, -rise * sin, run], [run * cos, run * sin, rise]])

    def turned(self, angle: float) -> "Viewpoint":
        return Viewpoint(self.azimuth + angle, self.elevation)


@dataclass(frozen=True, eq=False)
class Terrain:
    """The surface is cut off at `ceiling`: the window's far corners would dwarf everything else."""

    field: Field
    base: float
    ceiling: float
    aspect: float = 1.0
    #: Where set, heights grow with the logarithm of the loss from this far above the base.
    knee: float | None = None

    @classmethod
    def of(cls, field: Field, highest: float, aspect: float = 1.0, compressible: bool = False) -> "Terrain":
        base, top = field.span
        rise = 1.55 * (highest - base) if highest > base else top - base
        # In a hairline ravine, go on up the walls until there is a surface to see.
        rise = max(rise, float(np.nanquantile(field.losses, 0.3)) - base)
        ceiling = min(round_within(base + rise, 0.12 * rise), top + 1e-9 * (top - base)) if top > base else base + 1
        low = float(np.quantile(field.losses[field.losses <= ceiling], 0.3)) - base
        skewed = compressible and 0 < low < 0.04 * (ceiling - base)
        return cls(field, base, ceiling, aspect, low / 3 if skewed else None)

    @property
    def window(self) -> Window:
        return self.field.window

    @property
    def is_cut(self) -> bool:
        return self.ceiling < self.field.span[1]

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
        if self.knee:
            rises = np.diff(self.loss_at(np.linspace(0, 1, 5)))
            values = [
                round_within(*pair)
                for pair in zip(self.loss_at(np.array([0, 0.3, 0.6, 0.9])), 0.2 * rises, strict=True)
            ]
            return dict(zip(values, map(compact if self.ceiling >= 1e5 else exact, values), strict=True))
        return ticks(max(self.base - 0.25 * (self.ceiling - self.base), min(self.base, 0.0)), self.ceiling, 5)

    def height(self, losses: Array | float) -> Array:
        return LIFT + HEIGHT * self.share(losses)

    def place(self, points: Array, heights: Array | float) -> Array:
        ground = (self.window.share(points) - 0.5) * (self.aspect, 1.0)
        return np.concatenate([ground, np.broadcast_to(heights, ground.shape[:-1])[..., None]], axis=-1)

    def mesh(self) -> Mesh:
        return Mesh.of(self.share(self.field.losses), rim=1.0)

    def hides(self, places: Array, viewpoint: Viewpoint) -> Mask:
        """Whether the surface stands between each place and the eye."""
        rays = places[:, None] + (0, 0, CLEARANCE) + RAY_SAMPLES[:, None] * viewpoint.axes[2]
        ground = np.moveaxis(rays[..., :2] / (self.aspect, 1.0), -1, 0)
        cells = (ground + 0.5) * (len(self._heights) - 1)
        above = rays[..., 2] - _bilinear(self._heights, cells)
        before, after = above[:, :-1], above[:, 1:]
        crosses = (before * after <= 0) & (before != after)  # never where the loss is undefined
        share = np.divide(before, before - after, out=np.zeros_like(before), where=crosses)[..., None]
        crossing = rays[:, :-1] + share * np.diff(rays, axis=1)
        over_floor = (np.abs(crossing[..., :2]) <= (self.aspect / 2, 0.5)).all(axis=-1)
        return np.asarray((crosses & over_floor & (crossing[..., 2] <= LIFT + HEIGHT)).any(axis=1))

    def best_viewpoint(self, points: Array, losses: Array) -> Viewpoint:
        """From which the path is least hidden, spreads out well, and comes toward the viewer."""
        path = self.place(points, self.height(losses))
        shadow = path * (1, 1, 0)
        stride = len(self._heights) // 8
        spots = self.place(self.field.points, self._heights)[::stride, ::stride].reshape(-1, 3)
        spots = spots[spots[:, 2] < LIFT + HEIGHT]

        def merit(viewpoint: Viewpoint) -> float:
            drift = (viewpoint.turned(-DRIFT), viewpoint.turned(DRIFT))
            hidden = sum(self.hides(path, end).mean() for end in drift)
            seen = path @ viewpoint.axes.T
            spread = np.linalg.norm(np.diff(seen[:, :2], axis=0), axis=1).sum()
            approach = (shadow[-1] - shadow[0]) @ viewpoint.axes[2]
            shadow_hidden = self.hides(shadow, viewpoint).mean()
            closed = np.mean([self.hides(spots, end).mean() for end in drift])
            blocked = (
                3 * hidden + sum(self.hides(path[-1:], end)[0] for end in drift) + 0.4 * shadow_hidden + 3 * closed
            )
            return float(0.4 * spread + 0.5 * approach - 1.3 * viewpoint.elevation - blocked)

        # Never along an edge of the floor, where an axis would have no room for its numbers.
        azimuths = [quarter + angle for quarter in range(0, 360, 90) for angle in (24, 34, 45, 56, 66)]
        choices = [Viewpoint(*np.radians([turn, up])) for turn in azimuths for up in (25, 33, 44, 56)]
        return max(choices, key=merit)

    @cached_property
    def _heights(self) -> Array:
        return self.height(self.field.losses)


def _bilinear(grid: Array, cells: Array) -> Array:
    """scipy has this, but importing it would take longer than planning a whole lecture."""
    inside = np.clip(cells, 0, len(grid) - 1.000001)
    (i, j), (across, up) = inside.astype(int), inside % 1
    near, far = (grid[row, j] + up * (grid[row, j + 1] - grid[row, j]) for row in (i, i + 1))
    return np.asarray(near + across * (far - near))
