"""A loss along one or two parameters, with the window in which a question looks at it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gdcore import Objective, Window
from gdcore.arrays import Array, magnitude
from gdcore.models.penalty import Penalty
from gdplan.language.phrases import Phrase
from gdplan.worksheet.draw import Draw

MAP_SIZE = np.array([7.0, 6.0])  # of a fit's map, in parameters that are about 1
COARSE = 25  # samples along a side


class Slice(Objective):
    """These parameters move, and the others stay as they are at `through`."""

    def __init__(self, whole: Objective, axes: Sequence[int], through: Array) -> None:
        self.whole, self.axes, self.through = whole, list(axes), through
        self.names = tuple(whole.names[axis] for axis in axes)
        if whole.shrinkage is not None and whole.shrinkage[self.axes].any():
            self.shrinkage = whole.shrinkage[self.axes]

    def value(self, params: ArrayLike) -> Array:
        return self.whole.value(self._lifted(params))

    def gradient(self, params: ArrayLike) -> Array:
        return self.whole.gradient(self._lifted(params))[..., self.axes]

    def value_and_gradient(self, point: Array) -> tuple[float, Array]:
        value, gradient = self.whole.value_and_gradient(self._lifted(point))
        return value, gradient[self.axes]

    def step(self, point: Array, lr: float, direction: Array) -> Array:
        if self.shrinkage is None:
            return lr * direction
        return Penalty(np.zeros(self.size), self.shrinkage).shrinking_step(point, lr, direction)

    def _lifted(self, params: ArrayLike) -> Array:
        points = np.asarray(params, dtype=float)
        lifted = np.empty((*points.shape[:-1], len(self.through)))
        lifted[...] = self.through
        lifted[..., self.axes] = points
        return lifted


@dataclass(frozen=True, eq=False)
class Ground:
    loss: Slice
    window: Window
    symbols: tuple[Phrase, ...]

    @classmethod
    def around_its_bottom(cls, loss: Slice, symbols: tuple[Phrase, ...]) -> "Ground":
        """For a fit."""
        points = Window.centred(np.zeros(loss.size), np.full(loss.size, 8.0)).grid(9).reshape(-1, loss.size)
        lowest = points[(loss.value(points) + 0.01 * (points**2).sum(axis=1)).argmin()]
        return cls(loss, Window.centred(lowest, MAP_SIZE[: loss.size]), symbols)

    def along(self, axis: int, through: Array) -> "Ground":
        return Ground(Slice(self.loss, [axis], through), Window.of(self.window.span(axis)), (self.symbols[axis],))

    @cached_property
    def heights(self) -> Array:
        """From all over the window, where it is defined."""
        heights = self.loss.value(self.window.grid(COARSE))
        return np.asarray(heights[np.isfinite(heights)])

    @cached_property
    def spacing(self) -> Array:
        """Between round values of each parameter, of which the window has some dozens."""
        rough = self.window.size / (12 if self.loss.size == 2 else 50)
        return np.array([_round_below(each) for each in rough])

    def round_point(self, draw: Draw) -> Array:
        return tidy(self._round_points(draw, 1)[0])

    def high_point(self, draw: Draw) -> Array:
        """One from which there is a good way down."""
        points = self._round_points(draw, 30)
        heights, slopes = self.loss.value(points), np.abs(self.loss.gradient(points))
        usable = np.isfinite(heights + slopes.sum(axis=1)) & slopes.any(axis=1) & self.window.holds(points)
        draw.needs(usable.any())
        floor, middle, high = np.quantile(self.heights, [0, 0.45, 0.93])
        is_high = (min(middle, (floor + high) / 2) < heights) & (heights < high)
        good = usable & is_high & slopes.all(axis=1) & (slopes @ self.window.size > 0.8 * (heights - floor))
        return tidy(points[(good if good.any() else usable).argmax()])

    def _round_points(self, draw: Draw, count: int) -> Array:
        points = self.window.low + self.window.size * draw.random.uniform(0.08, 0.92, (count, self.loss.size))
        return np.round(points / self.spacing) * self.spacing


def tidy(values: ArrayLike) -> Array:
    """Without the noise of arithmetic in binary."""
    return np.array([float(f"{value:.11g}") + 0.0 for value in np.atleast_1d(np.asarray(values, dtype=float))])


def _round_below(value: float) -> float:
    power = 10.0 ** magnitude(value)
    return max(step * power for step in (1, 2, 5) if step * power <= value * 1.001)
