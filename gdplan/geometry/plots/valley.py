"""A convex loss over one parameter, with the others held: where its bottom is, and how much of it to show."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdcore import Problem, Window
from gdcore.arrays import Array, round_within

LEVEL = 1e-3  # of the steepness at the point: gentler ground than this is the bottom
HEADROOM = 1.6  # the top of the picture, in heights of the point


@dataclass(frozen=True, eq=False)
class Valley:
    problem: Problem
    point: Array
    axis: int

    @property
    def here(self) -> float:
        return float(self.point[self.axis])

    @cached_property
    def reach(self) -> float:
        """A move that makes a plain difference to the loss, however far off the point is."""
        reaches = self.problem.axis_reach
        far = np.abs(self.point - self.problem.optimum.params) / reaches
        return float(reaches[self.axis] * max(1.0, 0.01 * far.max()))

    def params_at(self, values: Array | float) -> Array:
        return np.where(np.arange(len(self.point)) == self.axis, np.asarray(values)[..., None], self.point)

    def loss_at(self, value: float) -> float:
        return float(self.problem.value(self.params_at(value)))

    @cached_property
    def bottom(self) -> float:
        """Where it has none, this is where it has all but levelled out."""
        way = 1.0 if self._fall(self.here, 1) >= self._fall(self.here, -1) else -1.0
        first = self._fall(self.here, way)
        if first <= 0:
            return self.here
        return _edge(lambda value: self._fall(value, way) > LEVEL * first, self.here, way * self.reach)

    @property
    def distance(self) -> float:
        return abs(self.bottom - self.here)

    @property
    def has_bottom(self) -> bool:
        """Whether it rises on both sides. With two classes it may only ever fall."""
        lowest, far = self.loss_at(self.bottom), 100 * (self.distance + self.reach)
        return min(self.loss_at(self.bottom - far), self.loss_at(self.bottom + far)) > lowest

    @property
    def top(self) -> float:
        """A loss that leaves room above the point, and shows both walls even from the bottom."""
        lowest = self.loss_at(self.bottom)
        wall = max(self.loss_at(self.bottom + side * self.reach / 3) for side in (-1, 1))
        least = 0.02 * self.problem.curvature.highest * self.problem.reach**2  # for ground that is level all round
        return HEADROOM * max(self.loss_at(self.here), wall if self.distance < self.reach / 3 else lowest, least)

    @property
    def is_low(self) -> bool:
        """Whether the point has no way down to speak of."""
        return self.distance < 0.1 * self.reach or self.loss_at(self.here) < 1e-3 * self.top

    def further_up(self) -> "Valley":
        """The same curve, from a round value well up its higher wall."""
        sides = self.bottom + 0.7 * self.reach * np.array([-1, 1]) if self.has_bottom else self.span_under(self.top)
        value = max(map(float, sides), key=self.loss_at)
        slack = 0.08 * (self.reach if self.has_bottom else self.problem.axis_reach[self.axis])
        return replace(self, point=self.params_at(round_within(value, slack)))

    def span_under(self, top: float) -> tuple[float, float]:
        """From wall to wall. A wall that is slow to rise is cut short."""
        walls = [
            abs(_edge(lambda value: self.loss_at(value) < top, self.bottom, side * self.reach) - self.bottom)
            for side in (-1, 1)
        ]
        longest = max(1.6 * min(walls), 1.25 * self.distance) if self.has_bottom else 0.0
        left, right = (each if each == min(walls) else min(each, longest) for each in walls)
        return min(self.bottom - left, self.here), max(self.bottom + right, self.here)

    def window(self, top: float, floor: float = 0.0) -> Window:
        low, high = self.span_under(top)
        return Window.of((low - 0.05 * (high - low), high + 0.05 * (high - low)), (floor, top))

    def _fall(self, value: float, way: float) -> float:
        stride = 1e-5 * (self.reach + abs(value - self.here))
        return (self.loss_at(value) - self.loss_at(value + way * stride)) / stride


def _edge(holds: Callable[[float], bool], origin: float, stride: float) -> float:
    """How far from `origin`, the way that `stride` points, it goes on holding."""
    inside = origin
    for _ in range(40):
        if not holds(origin + stride):
            break
        inside, stride = origin + stride, 2 * stride
    outside = origin + stride
    for _ in range(24):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return outside
