"""What is drawn on the data to explain a line: its intercept, its slope, one prediction, the squares."""

from collections.abc import Iterator

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Dots, Lines, Mark, Shapes, circle, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import text
from gdmanim.parts.rows.plot import RowsPlot
from gdplan.language.phrases import Phrase, words
from gdplan.look import Role


def _on_line(plot: RowsPlot, scaled_x: float) -> Array:
    scaling, (slope, intercept) = plot.fit.scaling, plot.params()
    return plot.axes.pixels([scaling.offset[0] + scaling.spread[0] * scaled_x, slope * scaled_x + intercept])


def intercept_guide(plot: RowsPlot, name: Phrase) -> Part:
    """Where the line crosses x = 0, if that is in view."""
    box = plot.axes.box

    def draw() -> Iterator[Mark]:
        if plot.scatter.kind == "line" and box.padded(-8).holds(point := _on_line(plot, 0)):
            yield Lines([np.array([[point[0], box.top], [point[0], box.bottom]])], Role.INTERCEPT, 2.5, dash=(6, 10))
            yield Dots(point, 12, Role.INTERCEPT, Role.BACKGROUND)
            yield label(text(name, BODY + 6), point + np.array([34, -44]), plate=True)

    return Part(draw).hidden()


def slope_guide(plot: RowsPlot, name: Phrase) -> Part:
    """One across and the slope up, if a run of 1 is in view and long enough to see."""
    box, inputs = plot.axes.box, plot.fit.inputs[:, 0]
    start = float(np.clip(np.round((inputs.min() + inputs.max()) / 2 - 0.5), inputs.min(), None))

    def draw() -> Iterator[Mark]:
        first, last = _on_line(plot, start), _on_line(plot, start + 1)
        if (
            plot.scatter.kind == "line"
            and box.padded(-8, -56).holds(np.array([first, last])).all()
            and last[0] - first[0] > 50
        ):
            corner = np.array([last[0], first[1]])
            yield Lines([np.array([first, corner])], Role.INK, 3, dash=(6, 9))
            yield Lines([np.array([corner, last])], Role.SLOPE, 6, halo=1.5)
            below = 1 if last[1] < first[1] else -1
            yield label(
                text(words("1"), BODY),
                np.minimum((first + corner) / 2 + (0, 36 * below), (np.inf, box.bottom - 24)),
                plate=True,
            )
            yield label(text(name, BODY + 6), (corner + last) / 2 + (38, 0), plate=True)

    return Part(draw).hidden()


class RowGuide(Part):
    """From a row's x up to the line and across to its prediction; then the miss."""

    def __init__(self, plot: RowsPlot, row: int) -> None:
        super().__init__(self._draw, clip=plot.axes.box.padded(16))
        self.plot, self.rows = plot, np.array([row])
        self.reached, self.missed = Dial(), Dial()

    def _draw(self) -> Iterator[Mark]:
        plot, box, reached = self.plot, self.plot.axes.box, self.reached()
        if not reached:
            return
        (actual,), (predicted,) = (plot.actual_pixels(self.rows), plot.predicted_pixels(plot.params(), self.rows))
        if plot.scatter.kind == "boundary":
            yield Lines([circle(actual, 19)], Role.PREDICTION, 4, halo=1.5, opacity=reached)
            return
        foot, side = np.array([predicted[0], box.bottom]), np.array([box.left, predicted[1]])
        up, across = phase(reached, 0, 0.5), phase(reached, 0.5, 1)
        legs = [np.array([foot, foot + up * (predicted - foot)])]
        legs += [np.array([predicted, predicted + across * (side - predicted)])] * (across > 0)
        yield Lines(legs, Role.PREDICTION, 2.5, dash=(6, 9), opacity=1 - 0.5 * self.missed())
        if missed := self.missed():
            yield Lines([np.array([actual, actual + missed * (predicted - actual)])], Role.ERROR, 7, halo=1.5)
            yield Lines([circle(actual, 17)], Role.INK, 3, opacity=missed)
            yield Dots(actual, 8, Role.INK)
        yield Dots(predicted, 11, Role.PREDICTION, Role.BACKGROUND, opacity=across)


class ErrorSquares(Part):
    """A square on each error: the first row's as `grown` reaches 1, the rest as it reaches 2.

    `mean` is the square of their mean area, over all rows, where it has a name.
    """

    def __init__(self, plot: RowsPlot, rows: np.ndarray, mean_name: Phrase | None) -> None:
        super().__init__(self._draw, clip=plot.axes.box)
        self.plot, self.rows, self.mean_name = plot, rows, mean_name
        self.grown, self.averaged = Dial(), Dial()
        self.mean = Part(self._draw_mean, clip=plot.axes.box)
        plot.behind.add(self)
        plot.add(self.mean)
        busy = np.vstack(
            [plot.actual_pixels(plot.scatter.rows), plot.predicted_pixels(plot.params(), plot.scatter.rows)]
        )
        corners = plot.axes.box.padded(-30).corners
        self.corner = corners[np.linalg.norm(busy[:, None] - corners, axis=2).min(axis=0).argmax()]

    def _draw(self) -> Iterator[Mark]:
        if not self.grown():
            return
        plot = self.plot
        actual, predicted = plot.actual_pixels(self.rows), plot.predicted_pixels(plot.params(), self.rows)
        inward = np.where(actual[:, :1] < plot.axes.box.centre[0], 1, -1) * (1, 0)
        grown = np.clip(self.grown() - (np.arange(len(self.rows)) > 0), 0, 1)[:, None]
        side = grown * np.abs(actual - predicted)[:, 1:] * inward
        outlines = np.stack([actual, predicted, predicted + side, actual + side, actual], axis=1)
        yield Shapes(outlines[:1], Role.ERROR, opacity=0.4 * (1 - self.averaged()))
        for outline in outlines:
            yield Shapes([outline], Role.ERROR, opacity=0.07)
        yield Lines(outlines, Role.ERROR, 1.5, opacity=0.55, tag="squares")

    def _draw_mean(self) -> Iterator[Mark]:
        if self.mean_name and (averaged := self.averaged()):
            plot, box = self.plot, self.plot.axes.box
            errors = plot.fit.errors(plot.params())
            side = averaged * np.sqrt(np.mean(errors**2)) * box.height / plot.axes.window.size[1]
            inward = np.sign(box.centre - self.corner)
            outline = self.corner + side * inward * np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
            yield Shapes([outline], Role.LOSS, opacity=0.35, tag="mean-square")
            yield Lines([outline], Role.LOSS, 4)
            beside = self.corner + inward * (side + 16 if side < box.width / 2 else 16, 24)
            yield label(
                text(self.mean_name, SMALL), beside, (1 - inward[0]) / 2, 0.5, Role.LOSS, plate=True, opacity=averaged
            )
