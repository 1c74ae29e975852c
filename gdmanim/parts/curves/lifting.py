"""Points on the axis that rise to the height of their loss."""

from collections.abc import Iterator

import numpy as np

from gdcore.landscape.field import loss_slice
from gdmanim.engine.dial import Dial
from gdmanim.engine.marks import Dots, Lines, Mark
from gdmanim.engine.part import Part
from gdmanim.parts.curves.slice_plot import SlicePlot
from gdplan.look import Role

POINTS = 25


def lifted_points(plot: SlicePlot, laid: Dial, risen: Dial) -> Part:
    box, window = plot.axes.box, plot.axes.windows[0]
    low, high = window.low[0] + window.size[0] * np.array([0.02, 0.98])
    points = loss_slice(plot.objective, plot.playhead.trajectory.params[0], plot.axis, (low, high), POINTS)
    tops = np.clip(plot.axes.pixels(points[np.isfinite(points[:, 1])], window), -1e3, 1e4)
    feet = np.column_stack([tops[:, 0], np.full(len(tops), box.bottom)])

    def draw() -> Iterator[Mark]:
        count, heads = round(laid() * len(feet)), feet + risen() * (tops - feet)
        stems = np.stack([feet, np.clip(heads, box[:2], box[2:])], axis=1)
        yield Lines(stems[:count], plot.role, 2, opacity=0.4)
        heads = heads[:count]
        yield Dots(heads[box.padded(1).holds(heads)], 8, plot.role, Role.BACKGROUND, tag="lifted")

    return Part(draw)
