"""The data with a fit through it, and that fit's errors."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdcore.models.scaling import Line
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY, SMALL, TICK
from gdmanim.engine.marks import Arrows, Dots, Label, Lines, Mark, Shapes, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import digits, shortened, text
from gdmanim.parts.axes import Axes, ticks_along
from gdplan.geometry.scatter import Scatter
from gdplan.language.numerals import are_years, ticks
from gdplan.language.phrases import Phrase
from gdplan.look import Role

MOST_LIT = 200
MOST_WIDENING = 8  # times the height of the window: beyond it, the rows would be a smear


class RowsPlot(Part):
    """A line through one x column. The subclasses are the other kinds of `Scatter`."""

    #: Whether x runs across and the prediction up, with the fit drawn through the rows.
    one_x = True
    #: The opacity of the errors of many rows.
    crowded_errors = 0.7

    def __init__(self, room: Box, scatter: Scatter, params: Callable[[], Array], *, ruler: bool = True) -> None:
        super().__init__()
        self.scatter, self.fit, self.params = scatter, scatter.fit, params
        has_ruler = ruler and self.one_x and self.fit.scaling.name != "none" and room.height > 500
        above = (text(scatter.scaled_title, SMALL).width + 30, 32) if has_ruler else (0, 0)
        self.axes = Axes(
            room,
            [scatter.window],
            scatter.x_title,
            scatter.y_title,
            y_ticks=self._y_ticks(room),
            above=above,
            whole_x=are_years(self._across(scatter.rows)),
        )
        self.ruler = Part(self._draw_ruler if has_ruler else None)
        box = self.axes.box
        self.large = box.height > 400
        self.radius = float(
            np.clip(0.08 * np.sqrt(box.width * box.height / len(scatter.rows)), 4 if self.large else 2.6, 10)
        )
        self.errors_grown = Dial(1)
        self.behind, self.over = Part(), Part()
        self.equations: list[Label] = []  # for later labels to keep clear of
        self.errors = Part(self._draw_errors, clip=box)
        self.dots = Part(self._draw_dots, clip=box.padded(4))
        self.line = Part(self._draw_line, clip=box.padded(0, 4))  # whole, where it lies along an edge
        self.add(self.axes, self.ruler, self.behind, self.errors, self.dots, self.line, self.over)

    def actual_pixels(self, rows: np.ndarray) -> Array:
        return self.axes.pixels(np.column_stack([self._across(rows), self.fit.data.y[rows]]))

    def predicted_pixels(self, params: Array, rows: np.ndarray) -> Array:
        return self.axes.pixels(np.column_stack([self._across(rows), self.fit.predictions(params, rows)]))

    def dot_pixels(self, rows: np.ndarray) -> Array:
        return self.actual_pixels(rows)

    def fit_pixels(self, params: Array) -> Array:
        """The path that stands for a fit; empty where there is none in view."""
        return self.line_pixels(self.fit.line(params))

    def line_pixels(self, line: Line) -> Array:
        window, slope = self.axes.window, float(line.weights[0])
        span = np.array(window.span(0))
        if slope:
            span = np.clip(np.sort((np.array(window.span(1)) - line.intercept) / slope), *span)
        elif not window.low[1] <= line.intercept <= window.high[1]:
            span = span[::-1]
        ends = np.column_stack([span, slope * span + line.intercept])
        return self.axes.pixels(ends if span[0] < span[1] else ends[:0])

    def equation(self, phrase: Phrase | None, params: Array) -> Part:
        """The fit written out, hidden at first, in the corner where it covers least."""
        if phrase is None:
            return fixed().hidden()
        room = self.axes.box.padded(-22)
        size = int(np.clip(46 * room.width / text(phrase, 46).width - 1, SMALL, 46))
        words = text(phrase, size) if size > SMALL else text(phrase, BODY, width=room.width, centred=True)
        if words.ink.height > 4 * SMALL or words.ink.width > room.width:
            words = shortened(phrase, SMALL, room.width)
        origins = (room.at(across, down) - words.ink.at(across, down) for down in (0, 1) for across in (0, 1))
        busy = np.vstack([self.actual_pixels(self.scatter.rows), self.predicted_pixels(params, self.scatter.rows)])
        marks = [Label(words, origin, plate=True, tag="equation") for origin in origins]
        self.equations.append(min(marks, key=lambda mark: mark.box.padded(18).holds(busy).sum()))
        return fixed(self.equations[-1]).hidden()

    def light_up(self, rows: Callable[[], np.ndarray]) -> Part:
        def draw() -> Iterator[Mark]:
            yield Dots(self.dot_pixels(rows()[:MOST_LIT]), self.radius + 4, Role.RATE, Role.INK, tag="batch")

        self.add(lit := Part(draw, clip=self.axes.box.padded(12)))
        return lit

    def _across(self, rows: np.ndarray) -> Array:
        return self.fit.data.x[rows, 0]

    def _y_ticks(self, room: Box) -> list[dict[float, str]] | None:
        if self.one_x and are_years(self.fit.data.y[self.scatter.rows]):
            return [ticks(*self.scatter.window.span(1), max(3, min(8, int(room.height / 110))), whole=True)]
        return None

    def _draw_ruler(self) -> Iterator[Mark]:
        """The rescaled x, which the parameters apply to, along the top."""
        box = self.axes.box
        low, high = self.fit.scaling.apply(np.array(self.axes.window.span(0)))
        yield label(text(self.scatter.scaled_title, SMALL), self.axes.room.at(1, 0), 1, 0)
        yield Lines([box.corners[:2]], Role.RULE, 2)
        for value, content in ticks_along((low, high), box.width, gap=90).items():
            top = box.at((value - low) / (high - low), 0)
            yield Lines([np.array([top, top - (0, 7)])], Role.RULE, 2)
            yield label(digits(content, TICK), top - (0, 15), 0.5, 1, Role.MUTED, kind="tick")

    def _draw_line(self) -> Iterator[Mark]:
        path, box = self.fit_pixels(self.params()), self.axes.box
        yield Lines([path], Role.PREDICTION, 6 if self.large else 4.5, halo=1, tag="line")
        if self.one_x and not len(path):  # an arrow says which way it has gone
            above = self.predicted_pixels(self.params(), self.scatter.rows[:1])[0, 1] < box.top
            tip, way = box.at(0.5, 0 if above else 1), np.array([0, -1 if above else 1])
            length = min(64, 0.4 * box.height)
            yield Arrows(np.array([tip - length * way, tip]), Role.PREDICTION, length / 7, tag="line-beyond")

    def _draw_dots(self, ink: Role = Role.INK) -> Iterator[Mark]:
        rim = Role.BACKGROUND if self.radius > 5 else None
        yield Dots(
            self.dot_pixels(self.scatter.rows), self.radius, ink, rim, opacity=0.85 if rim is None else 1, tag="rows"
        )

    def _draw_errors(self) -> Iterator[Mark]:
        rows, box = self.scatter.rows, self.axes.box
        actual = self.actual_pixels(rows)
        reached = np.clip(self.predicted_pixels(self.params(), rows), (-np.inf, box.top - 5), (np.inf, box.bottom + 5))
        reached = actual + self.errors_grown() * (reached - actual)
        half = np.array([np.clip(self.radius / 4.5, 0.6, 1.7), 0])
        bars = np.stack([actual - half, actual + half, reached + half, reached - half], axis=1)
        # All wound one way, so that overlapping bars do not cancel.
        bars = np.where((reached[:, 1] < actual[:, 1])[:, None, None], bars[:, ::-1], bars)
        yield Shapes(bars, Role.ERROR, opacity=0.9 if len(rows) < 80 else self.crowded_errors, tag="errors")


class CurvePlot(RowsPlot):
    """The sigmoid through a y of zeros and ones."""

    crowded_errors = 0.5

    def fit_pixels(self, params: Array) -> Array:
        line, x = self.fit.line(params), np.linspace(*self.axes.window.span(0), 140)
        return self.axes.pixels(np.column_stack([x, self.fit.loss.prediction(line.weights[0] * x + line.intercept)]))

    def _y_ticks(self, room: Box) -> list[dict[float, str]]:
        return [{0.0: "0", 0.5: "0.5", 1.0: "1"}]


class PredictedPlot(RowsPlot):
    """Each dot is a prediction over its actual value, so the dots move and the diagonal stands."""

    one_x = False

    def dot_pixels(self, rows: np.ndarray) -> Array:
        return self.predicted_pixels(self.params(), rows)

    def fit_pixels(self, params: Array) -> Array:
        return np.empty((0, 2))

    def _across(self, rows: np.ndarray) -> Array:
        return self.fit.data.y[rows]

    def _draw_line(self) -> Iterator[Mark]:
        yield Lines([self.line_pixels(Line(np.ones(1), 0.0))], Role.INK, 2.5, tag="diagonal")

    def _draw_dots(self, ink: Role = Role.PREDICTION) -> Iterator[Mark]:
        return super()._draw_dots(ink)


class BoundaryPlot(RowsPlot):
    """Both inputs, the classes as filled and hollow dots, and the line where the probability is one half."""

    one_x = False

    def actual_pixels(self, rows: np.ndarray) -> Array:
        return self.axes.pixels(self.fit.data.x[rows])

    def predicted_pixels(self, params: Array, rows: np.ndarray) -> Array:
        return self.actual_pixels(rows)

    def fit_pixels(self, params: Array) -> Array:
        line, window = self.fit.line(params), self.axes.window
        corners = window.low + window.size * np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
        scores = corners @ line.weights + line.intercept
        sides = np.flatnonzero((scores[:-1] > 0) != (scores[1:] > 0))
        shares = (scores[sides] / (scores[sides] - scores[sides + 1]))[:, None]
        return self.axes.pixels(corners[sides] + shares * (corners[sides + 1] - corners[sides]))

    def _draw_dots(self, ink: Role = Role.INK) -> Iterator[Mark]:
        rows = self.scatter.rows
        pixels, positive = self.actual_pixels(rows), self.fit.data.y[rows] == 1
        yield Dots(pixels, 1.3 * self.radius, ink, tag="rows")
        yield Dots(pixels[~positive], 0.8 * self.radius, Role.BACKGROUND)

    def _draw_errors(self) -> Iterator[Mark]:
        rows = self.scatter.rows
        wrong = rows[np.abs(self.fit.errors(self.params(), rows)) > 0.5]
        yield Dots(self.actual_pixels(wrong), 2.1 * self.radius * self.errors_grown(), Role.ERROR, tag="errors")


def fit_plot(room: Box, scatter: Scatter, params: Callable[[], Array], *, ruler: bool = True) -> RowsPlot:
    kinds = {"line": RowsPlot, "curve": CurvePlot, "predicted": PredictedPlot, "boundary": BoundaryPlot}
    return kinds[scatter.kind](room, scatter, params, ruler=ruler)


def with_fit_in_view(scatter: Scatter, params: Array) -> Scatter:
    """Where the line of these parameters misses the window, the window reaches out to it."""
    if scatter.kind != "line":
        return scatter
    window, line = scatter.window, scatter.fit.line(params)
    ends = line.weights[0] * np.array(window.span(0)) + line.intercept
    low, high = window.span(1)
    if ends.max() >= low and ends.min() <= high:
        return scatter
    reached = min(low, ends.mean()), max(high, ends.mean())
    height = reached[1] - reached[0]
    if height > MOST_WIDENING * (high - low):
        return scatter
    return replace(scatter, window=Window.of(window.span(0), (reached[0] - 0.07 * height, reached[1] + 0.07 * height)))
