"""One row of the data, singled out with its error."""

from collections.abc import Iterator, Mapping

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.layout import BODY
from gdmanim.engine.marks import Dots, Lines, Mark, circle, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import text
from gdmanim.parts.rows.plot import RowsPlot
from gdplan.language.phrases import Phrase
from gdplan.look import Role


def one_row(plot: RowsPlot, row: int, start: Array, labels: Mapping[str, Phrase]) -> Part:
    """The other rows dim. A ghost stays where the fit and the prediction were at `start`."""
    rows, box = np.array([row]), plot.axes.box
    plot.dots.shown.value = 0.35
    (before,) = plot.predicted_pixels(start, rows)
    ghost = plot.fit_paths(start)

    def draw() -> Iterator[Mark]:
        (actual,), (predicted,) = plot.actual_pixels(rows), plot.predicted_pixels(plot.params(), rows)
        if not np.array_equal(plot.params(), start):
            yield Lines(ghost, Role.PREDICTION, 2.5, dash=(8, 10), opacity=0.6)
            yield Lines([circle(before, 9)], Role.PREDICTION, 2.5)
        yield Lines([np.array([actual, predicted])], Role.ERROR, 8, halo=1.5, tag="error")
        yield Dots(actual, 12, Role.INK, Role.BACKGROUND, tag="row")
        yield Dots(predicted, 12, Role.PREDICTION, Role.BACKGROUND, tag="prediction")
        side = 1 if actual[0] < box.centre[0] else -1
        middle = np.clip((actual + predicted) / 2, box.padded(-30)[:2], box.padded(-30)[2:])
        yield label(text(labels["error"], BODY + 4), middle + np.array([30 * side, 0]), side < 0, plate=True)

    return Part(draw, clip=box.padded(16))
