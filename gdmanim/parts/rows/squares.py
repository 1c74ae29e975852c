"""The errors as squares, and their mean."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.dial import Dial, phase, smooth
from gdmanim.engine.layout import BODY
from gdmanim.engine.marks import FAR, Lines, Mark, Shapes, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import text
from gdmanim.parts.placing import along, beside
from gdmanim.parts.rows.cuboid import SQUARE
from gdmanim.parts.rows.plot import RowsPlot
from gdplan.language.phrases import Phrase
from gdplan.look import Role


class ErrorSquares(Part):
    """A square on each error: the first row's as `grown` reaches 1, the rest as it reaches 2.

    As `averaged` turns, they gather into one square with the mean area of all rows', which `mean_name` names.
    """

    def __init__(self, plot: RowsPlot, rows: np.ndarray, mean_name: Phrase | None) -> None:
        super().__init__(self._draw, clip=plot.axes.box)
        self.plot, self.rows, self.mean_name = plot, rows, mean_name
        self.grown, self.averaged = Dial(), Dial()
        plot.behind.add(self)
        self.mean = Part(self._draw_mean, clip=plot.axes.box)
        plot.over.add(self.mean)

    def _mean_square(self) -> Array:
        """In the corner where it covers fewest rows."""
        plot, window, room = self.plot, self.plot.axes.window, self.plot.axes.box.padded(-16)
        top = np.append(window.low[:-1], window.high[-1])
        unit = np.ptp(plot.axes.pixels([window.low, top])[:, 1]) / window.size[-1]
        side = min(unit * np.sqrt(np.mean(plot.fit.errors(plot.params()) ** 2)), FAR)
        busy = np.vstack([plot.busy_pixels(plot.params()), along((mark.box.corners for mark in plot.written), 2)])
        corners = [room.at(*corner) - side * corner for corner in SQUARE]
        origin = min(corners, key=lambda each: ((busy > each - 20) & (busy < each + side + 20)).all(axis=1).sum())
        return np.asarray(origin + side * SQUARE[[0, 1, 2, 3, 0]])

    def _draw(self) -> Iterator[Mark]:
        plot, gathered = self.plot, self.averaged() if self.mean_name else 0.0
        if not self.grown() or gathered == 1:
            return
        rows = self.rows if self.grown() > 1 else self.rows[:1]
        actual, predicted = plot.actual_pixels(rows), plot.predicted_pixels(plot.params(), rows)
        height = np.abs(actual - predicted)[:, 1]
        width = np.clip(self.grown() - (np.arange(len(rows)) > 0), 0, 1) * height
        left = np.where(actual[:, 0] < plot.axes.box.centre[0], actual[:, 0], actual[:, 0] - width)
        corners, sides = np.column_stack([left, np.minimum(actual, predicted)[:, 1]]), np.column_stack([width, height])
        outlines = corners[:, None] + sides[:, None] * SQUARE[[0, 1, 2, 3, 0]]
        if gathered:
            outlines += smooth(phase(gathered, 0, 0.8)) * (self._mean_square() - outlines)
        left_over = 1 - phase(gathered, 0.7, 1)
        yield Shapes(outlines[:1], Role.ERROR, opacity=0.35 * (1 - gathered))
        yield Shapes(outlines, Role.ERROR, opacity=0.15 * left_over)
        yield Lines(outlines, Role.ERROR, 2.5, opacity=0.8 * left_over, tag="squares")

    def _draw_mean(self) -> Iterator[Mark]:
        if self.mean_name and (shown := phase(self.averaged(), 0.65, 1) * self.shown()):
            outline, box, name = self._mean_square(), self.plot.axes.box, text(self.mean_name, BODY)
            yield Shapes([outline], Role.LOSS, opacity=0.3 * shown, tag="mean-square")
            yield Lines([outline], Role.LOSS, 4, opacity=shown)
            centre, side = np.clip(outline[:4], box[:2], box[2:]).mean(axis=0), np.ptp(outline[:, 0])
            if side < name.width + 30:
                centre[0] += np.sign(box.centre[0] - centre[0]) * ((side + name.width) / 2 + 22)
            inner = box.padded(-name.width / 2 - 14, -36)
            mark = label(name, np.clip(centre, inner[:2], inner[2:]), ink=Role.LOSS, plate=True)
            taken = [each.box.padded(8) for each in self.plot.written]
            if any(map(mark.box.overlaps, taken)):
                mark = beside(name, mark.box.centre, box, prefer=(0, 1), boxes=taken, ink=Role.LOSS)
            yield replace(mark, opacity=shown)
