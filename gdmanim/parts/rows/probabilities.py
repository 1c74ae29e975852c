"""Classes with a probability on one axis: over one x, or for more columns than can be drawn."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL, TICK
from gdmanim.engine.marks import Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import shortened, text
from gdmanim.parts.axes import Axes, Ticks
from gdmanim.parts.rows.classes import LEADS, ClassPlot, leads_of
from gdmanim.parts.rows.plot import CURVE_SAMPLES, PolynomialPlot
from gdplan.geometry.plots.scatter import Rows
from gdplan.language.numerals import ticks
from gdplan.look import Role
from gdplan.row_colours import class_role

STRIP_SAMPLES = 700
GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly between whole numbers


def probability_ticks() -> Ticks:
    return ticks(0, 1, 3) | {1.0: "1"}


class StripsPlot(ClassPlot):
    """The class that is predicted depends on the place across alone, so regions are upright strips."""

    crowded_errors = 0.5

    @cached_property
    def _line_across(self) -> Array:
        return np.linspace(*self.axes.window.span(0), STRIP_SAMPLES)

    def _scores_across(self, params: Array) -> Array:
        return self.class_scores(params, self.fit.model.inputs(self._line_across[:, None]))

    def _bands(self, params: Array) -> Iterator[tuple[int, int, list[Array]]]:
        leads, box = leads_of(self._scores_across(params)), self.axes.box
        edges = np.linspace(box.left, box.right, STRIP_SAMPLES + 1)
        for value in np.flatnonzero(leads.max(axis=0) > 0).tolist():
            for band, (low, high) in enumerate(pairwise(LEADS)):
                within = (low < leads[:, value]) & (leads[:, value] <= high)
                sides = edges[np.flatnonzero(np.diff(np.concatenate([[0], within, [0]])))].reshape(-1, 2)
                yield value, band, [box._replace(left=left, right=right).corners for left, right in sides]

    def borders(self, params: Array) -> list[Array]:
        """Upright lines where the class that is predicted changes."""
        scores, box = self._scores_across(params), self.axes.box
        winners, places = scores.argmax(axis=1), np.linspace(box.left, box.right, STRIP_SAMPLES)
        found = []
        for index in np.flatnonzero(np.diff(winners)):
            before, after = scores[index : index + 2, winners[index + 1]] - scores[index : index + 2, winners[index]]
            place = places[index] + (places[1] - places[0]) * before / (before - after)
            found.append(np.array([[place, box.top], [place, box.bottom]]))
        return found

    def _draw_regions(self) -> Iterator[Mark]:
        yield from super()._draw_regions()
        if self.scatter.decides and (shown := self.line.shown()):
            yield Lines(self.borders(self.params()), Role.INK, 4 if self.large else 3, opacity=shown, tag="border")

    def _y_ticks(self, room: Box) -> list[Ticks]:
        return [probability_ticks()]


class CurvePlot(StripsPlot, PolynomialPlot):
    """The probability of class 1, through a y of zeros and ones."""


class ScoresPlot(StripsPlot):
    """Each dot is a row's class over its score, so the dots slide and the sigmoid stands."""

    one_x = False

    def busy_pixels(self, params: Array) -> Array:
        drawn = self.scatter.drawn
        return np.vstack([self.places(drawn, lambda: params), self.predicted_places(drawn, params)])

    def fit_paths(self, params: Array) -> list[Array]:
        return []

    def _layers(self) -> list[Part]:
        undecided = Lines([self.axes.pixels([[0, 0], [0, 1]])], Role.MUTED, 1.5, dash=(6, 10))
        layers = super()._layers()
        self.errors.clip = self.dots.clip = self.held_out.clip = self.held_out_errors.clip = self.axes.box.padded(4, 24)
        return layers if self.scatter.decides else [fixed(undecided), *layers]

    def _across(self, data: Rows, params: Callable[[], Array]) -> Array:
        return self.fit.model.scores(params(), self.fit.model.inputs(data.x))

    def _scores_across(self, params: Array) -> Array:
        return np.outer(self._line_across, (0, 1))

    def _draw_line(self) -> Iterator[Mark]:
        low, high = self.axes.window.span(0)
        scores = np.sinh(np.linspace(np.arcsinh(low), np.arcsinh(high), CURVE_SAMPLES))  # closest where it bends
        curve = self.axes.pixels(np.column_stack([scores, self.fit.loss.prediction(scores)]))
        yield Lines([curve], Role.PREDICTION, 6 if self.large else 4.5, halo=1, tag="sigmoid")


class InLanes(ClassPlot):
    """Below a height of zero, each class has a named lane, over whose width its rows are spread."""

    axes: Axes

    def places(self, data: Rows, params: Callable[[], Array] | None = None) -> Array:
        spread = data.numbers * GOLDEN % 1
        heights = self.scatter.window.low[1] * (data.y + 0.22 + 0.56 * spread) / self.fit.classes
        return self.axes.pixels(np.column_stack([self._across(data, params or self.params), heights]))

    def predicted_places(self, data: Rows, params: Array) -> Array:
        return self.places(data, lambda: params)

    def _gutter(self, room: Box) -> float:
        return min(max(text(name, SMALL).width for name in self.scatter.class_names), 0.25 * room.width) + 20

    def _layers(self) -> list[Part]:
        regions, *rest = super()._layers()
        return [regions, fixed(*self._lanes()), *rest]

    def _lanes(self) -> Iterator[Mark]:
        box, window = self.axes.box, Window.of((0, 1), self.scatter.window.span(1))
        edges = np.linspace(self.axes.pixels([0, 0], window)[1], box.bottom, self.fit.classes + 1)
        yield Lines([np.array([[box.left, y], [box.right, y]]) for y in edges[:-1]], Role.RULE, 1.5)
        height, last = edges[1] - edges[0], -np.inf
        for value, phrase in enumerate(self.scatter.class_names):
            name = shortened(phrase, SMALL if height > 40 else TICK, self.axes.gutter - 19)
            if (middle := edges[value] + height / 2) - last >= TICK + 6:
                yield label(name, (box.left - 14, middle), 1, 0.5, class_role(value), kind="tick", tag="class")
                last = middle


class SharesPlot(InLanes, StripsPlot):
    """Three or more classes over one x: each class's probability is a curve, with the rows underneath."""

    one_x = False

    def fit_paths(self, params: Array) -> list[Array]:
        x = np.linspace(*self.axes.window.span(0), CURVE_SAMPLES)
        return [self.axes.pixels(np.column_stack([x, each])) for each in self.fit.predict(params, x[:, None]).T]

    def _y_ticks(self, room: Box) -> list[Ticks]:
        return [{value: name for value, name in super()._y_ticks(room)[0].items() if value}]

    def _draw_line(self) -> Iterator[Mark]:
        for value, path in enumerate(self.fit_paths(self.params())):
            yield Lines([path], class_role(value), 6 if self.large else 4, halo=1, tag="line")


class LanesPlot(InLanes):
    """Three or more classes and many columns: each row stands at the probability that the fit gives its true class."""

    one_x = False

    def fit_paths(self, params: Array) -> list[Array]:
        return []

    def _across(self, data: Rows, params: Callable[[], Array]) -> Array:
        return np.asarray(self.fit.predict(params(), data.x)[np.arange(len(data.y)), data.y.astype(int)])

    def _y_ticks(self, room: Box) -> list[Ticks]:
        return [{}]

    def _draw_line(self) -> Iterator[Mark]:
        return iter(())
