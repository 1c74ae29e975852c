"""The starts on offer: round places, spread evenly over the landscape."""

import math
from itertools import product

import numpy as np

from gdcore import Window
from gdcore.arrays import Array, magnitude, round_significant
from gdlecture.pictures import Backdrop
from gdplan.run import Run

MOST_ON_A_CURVE = 15
SHAPE = 1.4  # of a map on a page
TOO_NEAR = 0.45  # of the grid's spacing, from the lecture's own start
ROUND_GAPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)


def area_of_starts(backdrop: Backdrop) -> Window:
    """A formula keeps to its own window."""
    landscape = backdrop.landscape
    return landscape.core if landscape.objective.home or landscape.objective.size == 1 else landscape.window(SHAPE)


def other_starts(run: Run, backdrop: Backdrop, area: Window, most: int) -> list[Array]:
    """Besides the lecture's own. On a slice, they differ from it only along the slice."""
    if not most:
        return []
    is_curve, rows = len(area.size) == 1, round(math.sqrt(most / SHAPE))
    counts = [min(most, MOST_ON_A_CURVE)] if is_curve else [most // rows, rows]
    axes = [_spread(*area.span(axis), count) for axis, count in enumerate(counts)]
    own, spacing = backdrop.place_of(run), area.size / counts
    places = [place for place in product(*axes) if np.abs((place - own) / spacing).max() > TOO_NEAR]
    if is_curve:  # which may leave the picture
        landscape = backdrop.landscape
        with np.errstate(all="ignore"):
            shown = landscape.profile()
            places = [place for place in places if shown.holds([*place, float(landscape.objective.value(place))])]
    return [backdrop.start_at(place, run.start) for place in places]


def _spread(low: float, high: float, count: int) -> list[float]:
    """Equally far apart, about the middle, and clear of the ends."""
    widest = (high - low) / max(count - 0.35, 1)
    unit = 10.0 ** magnitude(widest)
    gap = max((each for each in ROUND_GAPS if each * unit <= widest), default=1) * unit
    grain = unit / 10 if gap < 3 * unit else unit / 2
    first = round(((low + high) - (count - 1) * gap) / 2 / grain) * grain
    return [round_significant(round((first + index * gap) / grain) * grain, 14) for index in range(count)]
