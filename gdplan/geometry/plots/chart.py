"""Quantities plotted over the stages of a sweep: its steps, its degrees, its penalties."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdplan.language.numerals import NumberStyle, numeral, power_ticks
from gdplan.language.phrases import Phrase

THREE_DIGITS = NumberStyle(0, 3, keeps_small=True)
LOG_FROM = 12  # the ratio of the highest value to the lowest


@dataclass(frozen=True, eq=False)
class Across:
    """Where each stage stands, with the axis's own ticks unless they are the places themselves."""

    places: Array
    title: Phrase
    ticks: dict[float, str] | None = None
    whole: bool = False

    @classmethod
    def by_powers(cls, values: Array, title: Phrase) -> "Across":
        """Logarithmic. A first value of zero stands a little before the rest."""
        powers = np.log10(values[values > 0])
        if not len(powers):
            return cls(values, title, whole=True)
        ticks = power_ticks(powers[0] - 1e-9, powers[-1] + 1e-9, 6)
        if values[0] > 0:
            return cls(powers, title, ticks)
        zero = float(powers[0] - max(0.12 * np.ptp(powers), 0.3))
        return cls(np.append(zero, powers), title, {zero: numeral(0)} | ticks)


@dataclass(frozen=True, eq=False)
class Chart:
    across: Across
    heights: Array  # a row for each curve, with a column for each stage; exponents where it `is_log`
    window: Window
    title: Phrase
    is_log: bool = False
    opening: Window | None = None  # a closer view, before the second curve is shown

    @classmethod
    def of(
        cls,
        across: Across,
        curves: Sequence[Array],
        title: Phrase,
        *,
        floor: float | None = None,
        ceiling: float = np.inf,
    ) -> "Chart":
        heights = np.array(curves, dtype=float)
        low, high = float(heights.min() if floor is None else floor), float(heights.max())
        size = high - low or abs(high) or 1.0
        span = (low - 0.08 * size * (floor is None), min(high + 0.12 * size, ceiling + 0.04 * size))
        return cls(across, heights, Window.of(_span_of(across), span), title)

    @classmethod
    def of_losses(cls, across: Across, curves: Sequence[Array], titles: tuple[Phrase, Phrase]) -> "Chart":
        """Logarithmic, under the second title, where the last curve would otherwise lie on the floor."""
        losses = np.array(curves)
        least = max(float(losses.min()), float(losses[-1].min()) / 100)
        if least <= 0 or losses.max() < LOG_FROM * losses[-1].min():
            return cls.of(across, curves, titles[0], floor=0)
        low, high = np.log10([least, losses.max()])
        span = (low - 0.08 * (high - low), high + 0.12 * (high - low))
        return cls(
            across, np.log10(np.maximum(losses, least / 1e3)), Window.of(_span_of(across), span), titles[1], True
        )

    def opening_on_first(self) -> "Chart":
        """Room above the first curve would tell how high the second is going to be."""
        low, high = self.window.span(1)
        top = float(self.heights[0].max())
        top += 0.15 * (top - low)
        return replace(self, opening=Window.of(self.window.span(0), (low, top))) if low < top < high else self


def _span_of(across: Across) -> tuple[float, float]:
    return Window.around(across.places[:, None], 0.04, at_least=0 if np.ptp(across.places) else 1).span(0)


def part_way(stages: Array, stage: float) -> Array:
    """Between two of them, where `stage` is fractional."""
    before, share = divmod(stage, 1)
    here, ahead = stages[int(before)], stages[min(int(before) + 1, len(stages) - 1)]
    return np.asarray(here + share * (ahead - here))
