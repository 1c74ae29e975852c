"""A short stretch of number line around a value, with a nudge on it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.dial import phase
from gdmanim.engine.layout import TICK
from gdmanim.engine.marks import Lines, Mark, label
from gdmanim.engine.typeset import digits
from gdmanim.parts.axes import ticks_along
from gdplan.look import Role


@dataclass(frozen=True, eq=False)
class NumberLine:
    """`value` is at `centre`, and the line runs `half` pixels to either side, which is `reach` before any zoom."""

    centre: Array
    half: float
    value: float
    reach: float

    def at(self, change: float, zoom: float = 0.0) -> Array:
        """`zoom` counts powers of ten."""
        return self.centre + np.array([change * 10**zoom / self.reach * self.half, 0])

    def marks(self, zoom: float) -> Iterator[Mark]:
        yield Lines([np.array([self.at(-self.reach), self.at(self.reach)])], Role.RULE, 3, tag="number-line")
        level, share = divmod(zoom, 1)
        yield from self._ticks(level, zoom, 1 - phase(share, 0.3, 0.6))
        if share > 0.7:
            yield from self._ticks(level + 1, zoom, phase(share, 0.8, 1))

    def _ticks(self, level: float, zoom: float, opacity: float) -> Iterator[Mark]:
        reach = self.reach / 10**level
        if reach < 1e-10 * abs(self.value):
            return
        for value, content in ticks_along((self.value - reach, self.value + reach), 2 * self.half, gap=40).items():
            foot, number = self.at(value - self.value, zoom), digits(content, TICK)
            if abs(foot[0] - self.centre[0]) + number.width / 2 <= self.half + 22:
                yield Lines([np.array([foot, foot + np.array([0, 13])])], Role.RULE, 2.5, opacity=opacity)
                yield label(
                    number,
                    foot + np.array([0, 24]),
                    0.5,
                    0,
                    Role.MUTED,
                    kind="tick" if zoom == level else "moving",
                    opacity=opacity,
                    tag="line-tick",
                )
