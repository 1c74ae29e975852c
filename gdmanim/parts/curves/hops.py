"""The steps of a descent, drawn on a loss curve."""

from collections.abc import Iterator

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.marks import FAR, Arrows, Dots, Ink, Lines, Mark
from gdmanim.engine.part import Part
from gdmanim.parts.curves.slice_plot import SlicePlot
from gdmanim.parts.playhead import Playhead
from gdplan.look import Role

MOST_HOPS = 40
SHORTEST_ARROW, SHORTEST_STAIR, SHORTEST_DOT = 70, 20, 9  # pixels


def hop_marks(stops: Array, box: Box, ink: Ink, width: float = 5) -> Iterator[Mark]:
    """An arrow from each stop in view to the next. Short hops leave a trail of dots."""
    seen = box.holds(stops[:-1])
    tails, leaps = stops[:-1][seen], np.diff(stops, axis=0)[seen]
    lengths = np.hypot(*leaps.T)
    # A leap far out of view keeps its direction.
    ends = np.stack([tails, tails + leaps * (4000 / np.maximum(lengths, 4000))[:, None]], axis=1)
    yield Lines(ends[lengths < SHORTEST_ARROW], ink, width)
    yield Arrows(ends[lengths >= SHORTEST_ARROW], ink, width, tag="hops")
    yield Dots(np.vstack([stops[:1], tails[lengths >= SHORTEST_DOT]]), width + 1, ink, Role.BACKGROUND)


def hops_of(plot: SlicePlot, playhead: Playhead, ink: Ink = Role.INK) -> Part:
    """The steps that have been completed, and a long one as it is being taken."""
    box, width = plot.axes.box, 5 if plot.large else 3.5

    def draw() -> Iterator[Mark]:
        yield from hop_marks(_stops(plot, playhead), box, ink, width)

    def draw_leap() -> Iterator[Mark]:
        step, share = divmod(playhead(), 1)
        if share and step < MOST_HOPS:
            tail, tip = plot.stops(playhead.trajectory, slice(int(step), int(step) + 2))
            if box.holds(tail) and SHORTEST_ARROW <= np.hypot(*(tip - tail)) < FAR:
                yield Lines([np.array([tail, tail + share * (tip - tail)])], ink, width)

    plot.behind.add(hops := Part(draw, Part(draw_leap, clip=box), clip=box))
    return hops


def stairs_of(plot: SlicePlot, playhead: Playhead) -> Part:
    """Each completed step as the move along the parameter, and the drop to the curve that it buys."""

    def draw() -> Iterator[Mark]:
        stops = _stops(plot, playhead)
        corners = np.column_stack([stops[1:, 0], stops[:-1, 1]])
        lengths = np.abs(np.diff(stops[:, 0]))
        clear = lengths >= SHORTEST_STAIR
        yield Lines(np.stack([corners, stops[1:]], axis=1)[clear], Role.MUTED, 2.5, dash=(6, 8))
        yield Arrows(np.stack([stops[:-1], corners], axis=1)[clear], plot.role, 6, tag="stairs")
        yield Dots(stops[:-1][lengths >= SHORTEST_DOT], 6, Role.INK, Role.BACKGROUND)

    plot.behind.add(stairs := Part(draw, clip=plot.axes.box))
    return stairs


def _stops(plot: SlicePlot, playhead: Playhead) -> Array:
    return plot.stops(playhead.trajectory, slice(min(playhead.step, MOST_HOPS) + 1))
