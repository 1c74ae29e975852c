"""What is drawn on the data to explain a line: its intercept, its slope and one prediction."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from gdcore.arrays import Array, magnitude
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import BODY
from gdmanim.engine.marks import Dots, Label, Lines, Mark, circle, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import text
from gdmanim.parts.placing import along, beside
from gdmanim.parts.rows.plot import RowsPlot
from gdplan.language.numerals import exact
from gdplan.language.phrases import Phrase, number, words
from gdplan.look import Role


def _on_line(plot: RowsPlot, scaled_x: float) -> Array:
    x = plot.fit.scaling.offset + plot.fit.scaling.spread * scaled_x
    return plot.axes.pixels(np.append(x, plot.fit.predict(plot.params(), x[None])))


def intercept_guide(plot: RowsPlot, name: Phrase) -> Part:
    """Where a line crosses x = 0, if that is in view."""
    box = plot.axes.box

    def draw() -> Iterator[Mark]:
        if box.padded(-8).holds(point := _on_line(plot, 0)):
            yield Lines([np.array([[point[0], box.top], [point[0], box.bottom]])], Role.INTERCEPT, 2.5, dash=(6, 10))
            yield Dots(point, 12, Role.INTERCEPT, Role.BACKGROUND, tag="intercept")
            yield label(text(name, BODY + 12), np.maximum(point + np.array([38, -48]), (0, box.top + 30)), plate=True)

    return Part(draw if plot.scatter.kind == "line" else None).hidden()


def slope_guide(plot: RowsPlot, name: Phrase) -> Part:
    """One across a line and its slope up. Where a run of 1 is too short to see, or too long to fit, a multiple."""
    if plot.scatter.kind != "line":
        return Part().hidden()
    box, inputs = plot.axes.box, plot.fit.inputs[:, 0]
    low, high = inputs.min(), inputs.max()
    run = 1.0 if 0.999 <= high - low <= 7 or high == low else _round_below(0.35 * (high - low))
    start = float(max(run * np.round((low + high) / (2 * run) - 0.5), low))
    across = text(number(exact(run)), BODY)
    up = text(name if run == 1 else number(exact(run), Role.SLOPE) + name, BODY + 12)

    def draw() -> Iterator[Mark]:
        first, last = _on_line(plot, start), _on_line(plot, start + run)
        if box.holds(np.array([first, last])).all() and last[0] - first[0] > 28:
            corner, below = np.array([last[0], first[1]]), 1 if last[1] < first[1] else -1
            yield Lines([np.array([first, corner])], Role.INK, 3, dash=(6, 9), tag="run")
            yield Lines([np.array([corner, last])], Role.SLOPE, 7, halo=1.5, tag="rise")
            inner, aside = box.padded(-26), up.width / 2 + 22
            side = 1 if last[0] + 2 * aside < box.right else -1
            places = (first + corner) / 2 + (0, 36 * below), (corner + last) / 2 + (side * aside, 0)
            for written, place in zip((across, up), np.clip(places, inner[:2], inner[2:]), strict=True):
                yield label(written, place, plate=True)

    return Part(draw).hidden()


def _round_below(value: float) -> float:
    power = 10.0 ** magnitude(value)
    return next((unit * power for unit in (5, 2) if unit * power <= value), power)


def glowing_fit(plot: RowsPlot) -> Part:
    """The whole fit picked out, or the dots where they stand for it. Hidden at first."""

    def draw() -> Iterator[Mark]:
        yield Lines(plot.fit_paths(plot.params()), Role.PREDICTION, 30, opacity=0.3)
        if not plot.scatter.rows_stand_still:
            dots = plot.dot_pixels(plot.scatter.rows)
            yield Lines(np.stack([dots, dots], axis=1), Role.PREDICTION, 30, opacity=0.3)

    plot.behind.add(glow := Part(draw, clip=plot.axes.box).hidden())
    return glow


def glow_at(behind: Part, centre: Callable[[], Array]) -> Part:
    """The same light, on a point. Hidden at first."""
    behind.add(glow := Part(lambda: [Dots(centre(), 38, Role.PREDICTION, opacity=0.35)]).hidden())
    return glow


def question_mark(plot: RowsPlot, params: Array) -> Part:
    """By the fit of these parameters. Hidden at first."""

    def draw() -> Iterator[Mark]:
        box, spots = plot.axes.box, along(plot.fit_paths(params))
        spots = spots[box.holds(spots)]
        anchor = spots[len(spots) // 6] if len(spots) else box.centre
        busy, taken = np.vstack([spots, plot.busy_pixels(params)]), [mark.box for mark in plot.written]
        mark = text(words("?"), 96, bold=True)
        yield beside(mark, anchor, box, distance=36, points=busy, boxes=taken, ink=Role.PREDICTION)

    return Part(draw).hidden()


def row_ring(plot: RowsPlot, row: Callable[[], int]) -> Part:
    def draw() -> Iterator[Mark]:
        (centre,) = plot.actual_pixels(np.array([row()]))
        yield Dots(centre, plot.radius, Role.INK, opacity=float(row() not in plot.scatter.rows))
        yield Lines([circle(centre, plot.radius + 13)], Role.INK, 4, halo=2, tag="ring")

    return Part(draw).hidden()


def travelling_ring(plot: RowsPlot, rows: np.ndarray, turned: Dial) -> Part:
    """On the first of the rows, and on the last once the dial has turned. Hidden at first."""

    def draw() -> Iterator[Mark]:
        first, last = plot.dot_pixels(rows[[0, -1]])
        yield Lines([circle(first + turned() * (last - first), plot.radius + 17)], Role.INK, 5, halo=2, tag="ring")
        yield from plot.picked_out(rows[[-round(turned())]], abs(1 - 2 * turned()))

    return Part(draw).hidden()


class RowGuide(Part):
    """From a row's x up to the fit and across to its prediction; then the miss.

    `names` are written at the prediction, the actual value and the error, as the fit of `params` has them.
    """

    def __init__(self, plot: RowsPlot, row: int, names: Sequence[Phrase] = (), params: Array | None = None) -> None:
        super().__init__(self._draw, clip=plot.axes.box.padded(16))
        self.plot, self.rows = plot, np.array([row])
        self.reached, self.missed = Dial(), Dial()
        self.names: list[Label] = []
        if names and params is not None:
            self._place(names, params)
            self.add(Part(self._draw_names))

    def _place(self, names: Sequence[Phrase], params: Array) -> None:
        plot, box = self.plot, self.plot.axes.box
        ends = plot.predicted_pixels(params, self.rows)[0], plot.actual_pixels(self.rows)[0]
        predicted, actual = np.clip(ends, box[:2], box[2:])
        down = 1 if predicted[1] >= actual[1] else -1
        level = np.array([(box.left, predicted[1]), (box.right, predicted[1])])
        busy = along([*plot.drawn_paths(params), np.array(ends), level])
        if not plot.scatter.crowded:  # among many rows, a label would have to stand far from what it names
            busy = np.vstack([plot.dot_pixels(plot.scatter.rows), busy])
        places = (predicted, (0, down)), (actual, (0, -down)), ((predicted + actual) / 2, (1, 0))
        for name, (anchor, prefer) in zip(names, places, strict=True):
            taken = [mark.box.padded(6) for mark in (*plot.written, *self.names)]
            self.names.append(
                beside(text(name, BODY), anchor, box, distance=36, prefer=prefer, points=busy, boxes=taken)
            )

    def _draw_names(self) -> Iterator[Mark]:
        shares = phase(self.reached(), 0.5, 1), phase(self.missed(), 0, 0.5), phase(self.missed(), 0.5, 1)
        return (replace(mark, opacity=share) for mark, share in zip(self.names, shares, strict=True))

    def _draw(self) -> Iterator[Mark]:
        plot, box, reached = self.plot, self.plot.axes.box, self.reached()
        if not reached:
            return
        (actual,), (predicted,) = (plot.actual_pixels(self.rows), plot.predicted_pixels(plot.params(), self.rows))
        if plot.scatter.kind == "boundary":
            yield from plot.picked_out(self.rows, reached)
            yield Lines([circle(actual, 22)], Role.PREDICTION, 5, halo=1.5, opacity=reached)
            return
        foot, side = plot.foot_pixels(self.rows)[0], np.array([box.left, predicted[1]])
        up, across = phase(reached, 0, 0.5), phase(reached, 0.5, 1)
        legs = [np.array([foot, foot + up * (predicted - foot)])]
        if across and plot.scatter.kind != "plane":
            legs.append(np.array([predicted, predicted + across * (side - predicted)]))
        yield Lines(legs, Role.PREDICTION, 2.5, dash=(6, 9), opacity=1 - 0.5 * self.missed())
        if missed := self.missed():
            yield Lines([np.array([actual, actual + missed * (predicted - actual)])], Role.ERROR, 7, halo=1.5)
        ringed = 1.0 if plot.scatter.kind != "predicted" else missed  # whose row is the dot at its prediction
        yield from plot.picked_out(self.rows, min(ringed, 2 * up))
        yield Lines([circle(actual, 19)], Role.INK, 3, opacity=min(ringed, 2 * up))
        yield Dots(predicted, 11, Role.PREDICTION, Role.BACKGROUND, opacity=across)
