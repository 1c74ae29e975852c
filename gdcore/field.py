"""The loss sampled over a window: heights, contour levels and contour lines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from contourpy import ContourGenerator, contour_generator

from gdcore.arrays import Array, frozen, round_within
from gdcore.objective import Objective
from gdcore.window import Window

GRID_EFFORT = 3e8  # rows × points; past it, a coarser grid is interpolated
SLICE_EFFORT = 2e6  # a slice is redrawn on every frame


@dataclass(frozen=True, eq=False)
class Field:
    """`losses[i, j]` is the loss at `points[i, j]`: i runs along the first parameter."""

    window: Window
    losses: Array

    @classmethod
    def sample(cls, objective: Objective, window: Window, count: int) -> "Field":
        affordable = int(np.clip(np.sqrt(GRID_EFFORT / objective.effort), 24, count))
        losses = objective.value(_grid(window, affordable))
        return cls(window, frozen(_refined(_refined(losses, count).T, count).T))

    @property
    def points(self) -> Array:
        return _grid(self.window, len(self.losses))

    def contour(self, level: float) -> list[Array]:
        """The lines on which the loss equals `level`."""
        return [self._in_parameters(line) for line in self._contours.lines(level)]

    def region_below(self, level: float) -> list[Array]:
        """The outlines, to be filled even-odd, of where the loss is under `level`."""
        outlines, offsets = self._contours.filled(-np.inf, level)
        return [
            self._in_parameters(ring)
            for points, starts in zip(outlines, offsets, strict=True)
            for ring in np.split(np.asarray(points), np.asarray(starts)[1:-1])
        ]

    @cached_property
    def _contours(self) -> ContourGenerator:
        return contour_generator(z=self.losses.T, line_type="Separate", fill_type="OuterOffset")

    def _in_parameters(self, cells: object) -> Array:
        return self.window.low + np.asarray(cells) / (len(self.losses) - 1) * self.window.size


def loss_slice(
    objective: Objective, point: Array, axis: int, span: tuple[float, float], count: int = 97
) -> Array:
    """Rows of (parameter, loss) as one parameter sweeps `span` and the other is held at `point`."""
    affordable = int(np.clip(SLICE_EFFORT / objective.effort, 16, count))
    points = np.tile(point, (affordable, 1))
    points[:, axis] = np.linspace(*span, affordable)
    return np.column_stack([np.linspace(*span, count), _refined(objective.value(points), count)])


def spaced_levels(objective: Objective, low: float, high: float, count: int, crowding: float = 1.0) -> Array:
    """Round losses between `low` and `high` whose contours lie about evenly far apart.

    With `crowding` above 1 they gather toward `low`.
    """
    floor = objective.optimum.loss
    power = 2.0 if objective.max_stable_lr else 1.4
    nearest, furthest = (max(loss - floor, 0) ** (1 / power) for loss in (low, high))
    radii = nearest + (furthest - nearest) * np.linspace(0, 1, count + 2) ** crowding
    levels = floor + radii**power
    slack = 0.17 * np.diff(levels)[:-1]
    return np.unique([round_within(*pair) for pair in zip(levels[1:-1], slack, strict=True)])


def _grid(window: Window, count: int) -> Array:
    axes = np.linspace(window.low, window.high, count).T
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)


def _refined(values: Array, count: int) -> Array:
    """`count` samples along the first axis. A loss over that many rows is smooth enough for a spline."""
    if len(values) == count:
        return values
    from scipy.interpolate import CubicSpline

    return np.asarray(CubicSpline(np.linspace(0, 1, len(values)), values)(np.linspace(0, 1, count)))
