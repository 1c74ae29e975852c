"""Where the best fit lies in a plot of the loss over one parameter."""

from collections.abc import Iterator

import numpy as np

from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Dots, Lines, Mark, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import shortened
from gdmanim.parts.curves.slice_plot import SlicePlot
from gdplan.language.phrases import Phrase
from gdplan.look import Role


def lowest_level(plot: SlicePlot, name: Phrase) -> Part:
    """Dashed like the best fit among the data, and named on its longer side. Hidden at first."""
    box, best = plot.axes.box, plot.objective.optimum
    words = shortened(name, SMALL, 0.6 * box.width)
    side = int(plot.axes.windows[-1].centre[0] > best.params[plot.axis])

    def draw() -> Iterator[Mark]:
        spot = plot.axes.pixels([best.params[plot.axis], best.loss])
        ends = np.array([[box.left, spot[1]], [box.right, spot[1]]])
        yield Lines([ends], Role.INK, 3, dash=(14, 12), tag="lowest")
        if box.padded(1).holds(spot):
            yield Dots(spot, 9, Role.INK, Role.BACKGROUND, tag="best-point")
        under = box.bottom - spot[1] > words.ink.height + 26  # where no curve passes
        yield label(words, ends[side] + (-16 if side else 16, 16 if under else -18), side, int(not under), plate=True)

    plot.behind.add(level := Part(draw).hidden())
    return level
