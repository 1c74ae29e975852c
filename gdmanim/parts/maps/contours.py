"""Contours as lines and filled bands."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdcore.landscape.field import Field
from gdmanim.engine.marks import Lines, Mark, Shapes
from gdplan.look import Colour, Theme, ramp_colours

STRAY = 6e-5  # of a field's size: how far a drawn contour may be from the sampled one


class Contours:
    """One view's contours, in the parameters' own units. `shades` has one more colour than there are levels."""

    def __init__(self, field: Field, levels: Array, shades: Sequence[Colour]) -> None:
        self.field, self.levels, self.shades = field, levels, shades

    @cached_property
    def lines(self) -> list[list[Array]]:
        return [[_thinned(line, self.field.window) for line in self.field.contour(level)] for level in self.levels]

    @cached_property
    def regions(self) -> list[list[Array]]:
        field = self.field
        return [[_thinned(ring, field.window) for ring in field.region_below(level)] for level in (*self.levels, 1e308)]


def _thinned(line: Array, window: Window) -> Array:
    """Without the points at which it goes straight on, which cost time in every frame of a zoom."""
    moves = np.diff(line, axis=0) / window.size
    lengths = np.hypot(*moves.T)
    turns = np.abs((np.diff(np.arctan2(*moves.T)) + np.pi) % (2 * np.pi) - np.pi)
    # A chord strays from its arc by about the arc's length times its turn, over 8.
    spent = np.cumsum(np.sqrt(turns * lengths[1:] / STRAY) / 3) // 1
    kept = (np.diff(spent, prepend=0) > 0) | (turns > 0.1)
    return line[np.concatenate([[True], kept, [True]])] if len(line) > 2 else line


def band_marks(
    contours: Contours, pixels: Callable[[Array], Array], theme: Theme, opacity: float = 1.0
) -> Iterator[Mark]:
    # Each region covers those inside it, so they go from the highest down.
    for region, shade in zip(contours.regions[::-1], contours.shades[::-1], strict=True):
        yield Shapes([pixels(ring) for ring in region], shade, holes=True, opacity=opacity**2)
    for level, lines in zip(contours.levels, contours.lines, strict=True):
        yield Lines(
            [pixels(line) for line in lines],
            theme.contour_line,
            2,
            opacity=0.8 * opacity,
            tag=f"contour {float(level)}",
        )


def shades_of(theme: Theme, shares: Array) -> list[Colour]:
    return [(red, green, blue) for red, green, blue in ramp_colours(theme.map_ramp, shares).tolist()]
