"""Fits compared: one that is gone, among the rows; and their losses, as bars."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase, smooth
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Label, Lines, Mark, Shapes, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import digits, shortened, text
from gdmanim.parts.placing import along, beside, leader
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.parts.rows.probabilities import StripsPlot
from gdplan.geometry.plots.chart import part_way
from gdplan.language.phrases import Phrase
from gdplan.look import Role
from gdplan.plans.overfitting import Score
from gdplan.row_colours import VALIDATION

BAR, TALLEST_ENTRY, CLEAR = 34, 150, 110


def fit_name(
    plot: RowsPlot, params: Array, paths: Sequence[Array], name: Phrase, ink: Role, others: Sequence[Array] = ()
) -> Part:
    """Beside these paths, where they stand clear of the rows and the `others`. Hidden at first."""
    box, spots = plot.axes.box, along(paths, 20)
    spots = spots[box.padded(-min(60, box.height / 8)).holds(spots)]
    if not len(spots):
        return Part().hidden()
    tables = filter(None, (plot.scatter.drawn, plot.scatter.held_out))
    busy = np.vstack([*(plot.places(each, lambda: params) for each in tables), along(others, 12)])
    clearance = np.linalg.norm(spots[:, None] - busy, axis=2).min(axis=1)
    spots = spots[clearance >= min(clearance.max(), CLEAR)]
    anchor = spots[np.linalg.norm(spots - box.centre, axis=1).argmin()]
    words, taken = shortened(name, SMALL, box.width - 50), [each.box.padded(10) for each in plot.written]
    mark = beside(words, anchor, box, distance=40, points=np.vstack([busy, along(paths)]), boxes=taken, ink=ink)
    plot.written.append(mark)
    return fixed(leader(mark, anchor), mark).hidden()


def as_training(plot: RowsPlot) -> Part:
    """The validation rows, drawn as the others are: before they have been set aside."""
    return Part(lambda: [plot.plain_marks(plot.scatter.held_out)] if plot.scatter.held_out else [])


def boundary_name(plot: RowsPlot, params: Array, name: Phrase) -> Part:
    if isinstance(plot, StripsPlot):  # clear of the probability's curve, which it would seem to name
        return fit_name(plot, params, plot.borders(params), name, Role.INK, plot.fit_paths(params))
    return fit_name(plot, params, plot.fit_paths(params), name, Role.INK)


def _telling_paths(plot: RowsPlot, params: Array) -> list[Array]:
    """A sheet's rim would say little."""
    return plot.fit_paths(params) if plot.scatter.kind in ("polynomial", "line", "curve", "boundary") else []


def present_fit(plot: RowsPlot, params: Array, name: Phrase, former: Array) -> Part:
    """Its name."""
    ink = Role.INK if plot.scatter.kind == "boundary" else Role.PREDICTION
    return fit_name(plot, params, _telling_paths(plot, params), name, ink, plot.fit_paths(former))


def former_fit(plot: RowsPlot, params: Array, name: Phrase, present: Array) -> Part:
    """Dashed, and named where it stands apart from the fit of `present`."""
    paths = _telling_paths(plot, params)
    line = fixed(Lines(paths, Role.MUTED, 3, dash=(10, 10), tag="former"), clip=plot.axes.box)
    named = fit_name(plot, params, paths, name, Role.MUTED, plot.fit_paths(present))
    named.shown.value = 1
    return Part(None, line, named).hidden()


class ScoreBars(Part):
    """A bar from zero for each fit's validation loss. They grow in turn, and the lowest is the brightest."""

    def __init__(self, room: Box, title: Phrase, scores: Sequence[Score]) -> None:
        super().__init__(self._draw)
        self.title, self.scores, self.grown = title, scores, Dial()
        height = min(TALLEST_ENTRY * len(scores) + 70, room.height)
        self.box = Box.centred(room.centre, room.width, height)

    def _draw(self) -> Iterator[Mark]:
        box, losses = self.box, [score.loss for score in self.scores]
        yield label(text(self.title, BODY, bold=True), box[:2], 0, 0, VALIDATION)
        numbers = [digits(score.written, BODY) for score in self.scores]
        unit = (box.width - max(each.width for each in numbers) - 20) / (max(losses) or 1.0)
        for index, line in enumerate(box.inset(top=70).rows(*[1] * len(losses))):
            share, lowest = smooth(phase(self.grown() * len(losses), index, index + 1)), losses[index] == min(losses)
            name = shortened(self.scores[index].name, SMALL, box.width)
            yield label(name, line.at(0, 0.1), 0, 0, Role.INK if lowest and share else Role.MUTED)
            top = line.at(0, 0.1)[1] + 42
            bar = Box(box.left, top, box.left + share * max(unit * losses[index], 3), top + BAR)
            yield Shapes([bar.corners], VALIDATION, opacity=1 if lowest else 0.5, tag="score")
            yield label(numbers[index], (bar.right + 16, bar.centre[1]), 0, ink=VALIDATION, opacity=share)


def weight_columns(room: Box, weights: Array, largest: Sequence[str], stage: Dial, name: Phrase) -> Part:
    """A column for each weight at this stage, over its shadow at the first, and under the size of the largest."""
    box, size = room.inset(top=60), np.abs(weights[0]).max() or 1.0
    edges = np.linspace(box.left, box.right, weights.shape[1] + 1)
    gap, level = 0.15 * (edges[1] - edges[0]), box.centre[1]
    widest = max(digits(each, SMALL).width for each in largest)
    words = shortened(name, SMALL, room.width - widest - 16)
    join = room.at(0.5, 0) + np.array([(words.width - widest) / 2, 28])

    def columns(heights: Array) -> list[Array]:
        tips = level - np.clip(heights / size, -1, 1) * box.height / 2
        return [
            Box(left + gap, level, right - gap, tip).corners
            for left, right, tip in zip(edges, edges[1:], tips, strict=False)
        ]

    def draw() -> Iterator[Mark]:
        yield Shapes(columns(weights[0]), Role.MUTED, opacity=0.18)
        yield Lines([np.array([box.at(0, 0.5), box.at(1, 0.5)])], Role.RULE, 2)
        yield Shapes(columns(part_way(weights, stage())), Role.SLOPE, tag="weights")
        yield Label(words, join - (words.width + 8, 0))
        yield Label(digits(largest[int(stage() + 1e-9)], SMALL), join + np.array([8, 0]), ink=Role.SLOPE, tag="largest")

    return Part(draw)
