"""The slice through a descent's current point, which shifts as the other parameters move."""

from collections.abc import Sequence

import numpy as np

from gdcore import Trajectory, Window
from gdcore.landscape.field import Field
from gdcore.landscape.plane import Shadow
from gdplan.geometry.route import Route

GRID, EFFORT, LATER_KEYS = 101, 2e6, 10


def shifts(run: Trajectory) -> bool:
    return isinstance(run, Shadow) and run.follows


class ShiftingGround:
    """True at the `rests` and at some later steps, and blended between them. It stops where the path leaves `whole`."""

    def __init__(self, run: Trajectory, whole: Window, rests: Sequence[int] = range(4)) -> None:
        route = Route.of(run, whole)
        self.run, self.whole = run, whole
        self.last = int(route.steps[route.last_inside]) if route.leaves else run.steps
        later = np.geomspace(max([1, *rests]), max(self.last, 1), LATER_KEYS).round()
        self.keys = np.unique(np.minimum([0, *rests, *later], self.last)).astype(int)
        self._sampled: dict[tuple[Window, int], Field] = {}

    def field(self, window: Window, step: float) -> Field:
        place = float(np.interp(step, self.keys, np.arange(len(self.keys))))
        before, share = self._key(window, int(place)), place % 1
        if not share:
            return before
        return Field(window, before.losses + share * (self._key(window, int(place) + 1).losses - before.losses))

    def bottom(self, step: float) -> float:
        return self.field(self.whole, step).span[0]

    def _key(self, window: Window, index: int) -> Field:
        if (window, index) not in self._sampled:
            self._sampled[window, index] = Field.sample(self.run.ground_at(self.keys[index]), window, GRID, EFFORT)
        return self._sampled[window, index]
