"""The loss sampled over a window: heights, contour levels and contour lines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from contourpy import ContourGenerator, contour_generator

from gdcore.arrays import Array, frozen, round_within
from gdcore.landscape.window import Window
from gdcore.problems.problem import Problem

GRID_EFFORT = 3e8  # rows × points; past it, a coarser grid is interpolated
QUICK_EFFORT = 3e7  # and past this one, if the ground is smooth enough for that
COARSE_GRIDS = (25, 49, 97)
SLICE_EFFORT = 2e6  # a slice is redrawn on every frame


@dataclass(frozen=True, eq=False)
class Field:
    """`losses[i, j]` is the loss at `points[i, j]`: i runs along the first parameter. NaN where undefined."""

    window: Window
    losses: Array

    @classmethod
    def sample(cls, objective: Problem, window: Window, count: int, effort: float = GRID_EFFORT) -> "Field":
        affordable = int(np.clip(np.sqrt(effort / objective.effort), min(24, count), count))
        is_slow = objective.effort * count**2 > QUICK_EFFORT
        for size in (*(each for each in COARSE_GRIDS if is_slow and each < 0.7 * affordable), affordable):
            losses = objective.value(window.grid(size))
            if size == affordable or _is_resolved(losses):
                break
        losses = _refined_grid(losses, count)
        if objective.home and objective.charted and np.isfinite(losses).any():
            # Cut off at a pole, so that the rest has some height left.
            low, middle = np.nanquantile(losses, [0.02, 0.6])
            deepest = min([low - 1.5 * (middle - low), *(each.loss for each in objective.local_minima)])
            losses = np.where(losses < deepest - 1e-9 * abs(middle - deepest), np.nan, losses)
        return cls(window, frozen(losses))

    def __getstate__(self) -> dict[str, object]:
        """Without the contour generator, which cannot be stored."""
        return {"window": self.window, "losses": self.losses}

    @property
    def span(self) -> tuple[float, float]:
        """The lowest loss and the highest."""
        return float(np.nanmin(self.losses)), float(np.nanmax(self.losses))

    @property
    def points(self) -> Array:
        return self.window.grid(len(self.losses))

    def at(self, points: Array) -> Array:
        """The losses between the samples, by a spline."""
        from scipy.ndimage import map_coordinates

        cells = np.moveaxis(self.window.share(points) * (len(self.losses) - 1), -1, 0)
        return np.asarray(map_coordinates(self.losses, cells, mode="nearest").clip(*self.span))

    def contour(self, level: float) -> list[Array]:
        """The lines on which the loss equals `level`."""
        return [self._in_parameters(line) for line in self._contours.lines(level)]

    def region_below(self, level: float) -> list[Array]:
        """The outlines, to be filled even-odd, of where the loss is under `level`."""
        outlines, offsets = self._contours.filled(-np.inf, level)[:2]
        return [
            self._in_parameters(ring)
            for points, starts in zip(outlines, offsets, strict=True)
            for ring in np.split(np.asarray(points), np.asarray(starts)[1:-1])
        ]

    @cached_property
    def _contours(self) -> ContourGenerator:
        return contour_generator(z=np.ma.masked_invalid(self.losses.T), line_type="Separate", fill_type="OuterOffset")

    def _in_parameters(self, cells: object) -> Array:
        return self.window.low + np.asarray(cells) / (len(self.losses) - 1) * self.window.size


def loss_slice(objective: Problem, point: Array, axis: int, span: tuple[float, float], count: int = 97) -> Array:
    """Rows of (parameter, loss) as one parameter sweeps `span` and the others are held at `point`."""
    affordable = int(np.clip(SLICE_EFFORT / objective.effort, 16, count))
    points = np.tile(point, (affordable, 1))
    points[:, axis] = np.linspace(*span, affordable)
    return np.column_stack([np.linspace(*span, count), _refined(objective.value(points), count)])


def trough(objective: Problem, point: Array, axis: int, reach: float) -> float:
    """Where one parameter gives the lowest loss, within `reach` of `point`."""
    lowest = float(point[axis])
    for width in (reach, reach / 40):
        curve = loss_slice(objective, point, axis, (lowest - width, lowest + width))
        lowest = float(curve[curve[:, 1].argmin(), 0])
    return lowest


def spaced_levels(objective: Problem, field: Field, count: int, ceiling: float = np.inf) -> Array:
    """Round losses, up to `ceiling`, whose contours lie about evenly far apart."""
    low, high = field.span[0], min(field.span[1], ceiling)
    shares = np.linspace(0, 1, count + 2)
    if objective.home:
        # Whichever power shares the area out most like a bowl's rings.
        high = min(high, float(np.nanquantile(field.losses, 0.99)))
        heights = np.sort(field.losses[field.losses <= high])
        choices = (low + (high - low) * shares**power for power in (1, 1.4, 2, 3, 4, 6))
        levels = min(
            choices, key=lambda each: np.abs(np.searchsorted(heights, each) / len(heights) - shares**1.25).sum()
        )
    else:
        # A whole map reaches far up the walls, where the path never goes: gather them near the bottom.
        crowding = 1.45 if ceiling == np.inf and field.window.holds(objective.optimum.params) else 1.0
        floor, power = min(objective.optimum.loss, low), 2.0 if objective.max_stable_lr else 1.4
        nearest, furthest = ((loss - floor) ** (1 / power) for loss in (low, high))
        levels = floor + (nearest + (furthest - nearest) * shares**crowding) ** power
    slack = 0.17 * np.diff(levels)[:-1]
    return np.unique([round_within(*pair) for pair in zip(levels[1:-1], slack, strict=True)])


def _is_resolved(losses: Array) -> bool:
    """Whether every other sample would all but do. A spline through all of them is then several times closer."""
    heights = losses - losses.min()
    errors = np.abs(_refined_grid(losses[::2, ::2], len(losses)) - losses)
    return bool((errors <= 0.01 * heights + 2e-4 * heights.max()).all())


def _refined_grid(losses: Array, count: int) -> Array:
    return _refined(_refined(losses, count).T, count).T


def _refined(values: Array, count: int) -> Array:
    """`count` samples along the first axis. A loss over that many rows is smooth enough for a spline."""
    if len(values) == count:
        return values
    from scipy.interpolate import CubicSpline

    return np.asarray(CubicSpline(np.linspace(0, 1, len(values)), values)(np.linspace(0, 1, count)))
