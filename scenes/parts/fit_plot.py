"""The data with a line through it, and that line's errors."""

from collections.abc import Callable, Iterator

import numpy as np

from gdcore.arrays import Array
from gdcore.scaling import Line
from gdplan.look import Role
from gdplan.phrases import Phrase
from gdplan.scatter import Scatter
from scenes.engine.box import Box
from scenes.engine.dial import Dial
from scenes.engine.layout import BODY, SMALL, TICK
from scenes.engine.marks import Dots, Label, Lines, Mark, Shapes, label
from scenes.engine.part import Part, fixed
from scenes.engine.typeset import digits, shortened, text
from scenes.parts.axes import Axes, ticks_along


class FitPlot(Part):
    """With two x columns the dots move instead of the line: each is a prediction over its actual value."""

    def __init__(
        self, room: Box, scatter: Scatter, params: Callable[[], Array], gutter: float | None = None
    ) -> None:
        super().__init__()
        self.scatter, self.fit, self.params = scatter, scatter.fit, params
        self.one_x = self.fit.data.columns == 1
        has_ruler = self.one_x and self.fit.scaling.name != "none" and room.height > 500
        beside_title = text(scatter.scaled_title, SMALL).width + 30 if has_ruler else 0
        self.axes = Axes(
            room,
            [scatter.window],
            scatter.x_title,
            scatter.y_title,
            gutter=gutter,
            above=(beside_title, 32 * has_ruler),
        )
        self.ruler = Part(self._ruler if has_ruler else None)
        box, count = self.axes.box, len(scatter.rows)
        self.radius = float(np.clip(0.07 * np.sqrt(box.width * box.height / count), 2.6, 10))
        self.line_width = 6.0 if box.height > 400 else 4.5
        self.errors_grown = Dial(1)
        self.behind = Part()
        self.errors = Part(self._draw_errors, clip=box)
        self.dots = Part(self._draw_dots, clip=box.padded(4))
        self.line = Part(self._draw_line, clip=box)
        self.add(self.axes, self.ruler, self.behind, self.errors, self.dots, self.line)

    def actual_pixels(self, rows: np.ndarray | None = None) -> Array:
        data, rows = self.fit.data, self.scatter.rows if rows is None else rows
        return self.axes.pixels(
            np.column_stack([data.x[rows, 0] if self.one_x else data.y[rows], data.y[rows]])
        )

    def predicted_pixels(self, params: Array, rows: np.ndarray | None = None) -> Array:
        data, rows = self.fit.data, self.scatter.rows if rows is None else rows
        across = data.x[rows, 0] if self.one_x else data.y[rows]
        return self.axes.pixels(np.column_stack([across, self.fit.predictions(params, rows)]))

    def line_pixels(self, line: Line) -> Array:
        """The ends of the part of a line that is in view; none where it passes by."""
        window, slope = self.axes.window, float(line.weights[0])
        span = np.array(window.span(0))
        if slope:
            crossings = np.sort((np.array(window.span(1)) - line.intercept) / slope)
            span = np.clip(crossings, *span)
        ends = np.column_stack([span, slope * span + line.intercept])
        return self.axes.pixels(ends if span[0] < span[1] else ends[:0])

    def equation(self, phrase: Phrase | None, params: Array) -> Part:
        """The fit written out, hidden at first, in the corner where it covers least."""
        if phrase is None:
            return fixed().hidden()
        room = self.axes.box.padded(-22)
        words = text(phrase, BODY)
        if words.width > room.width:
            words = text(phrase, SMALL, width=room.width)
        if words.ink.height > 4 * SMALL or words.ink.width > room.width:
            words = shortened(phrase, SMALL, room.width)
        origins = (room.at(across, down) - words.ink.at(across, down) for down in (0, 1) for across in (0, 1))
        busy = np.vstack([self.actual_pixels(), self.predicted_pixels(params)])
        marks = [Label(words, origin, plate=True, tag="equation") for origin in origins]
        return fixed(min(marks, key=lambda mark: mark.box.padded(18).holds(busy).sum())).hidden()

    def _ruler(self) -> Iterator[Mark]:
        """The rescaled x, which the parameters apply to, along the top."""
        scaling, box = self.fit.scaling, self.axes.box
        low, high = scaling.apply(np.array(self.axes.window.span(0)))
        name = label(text(self.scatter.scaled_title, SMALL), self.axes.room.at(1, 0), 1, 0)
        yield name
        yield Lines([box.corners[:2]], Role.RULE, 2)
        for value, content in ticks_along((low, high), box.width, gap=90).items():
            top = box.at((value - low) / (high - low), 0)
            yield Lines([np.array([top, top - (0, 7)])], Role.RULE, 2)
            yield label(digits(content, TICK), top - (0, 15), 0.5, 1, Role.MUTED, kind="tick")

    def _draw_line(self) -> Iterator[Mark]:
        if self.one_x:
            yield Lines(
                [self.line_pixels(self.fit.line(self.params()))],
                Role.PREDICTION,
                self.line_width,
                halo=1,
                tag="line",
            )
        else:
            yield Lines([self.line_pixels(Line(np.ones(1), 0.0))], Role.INK, 2.5, tag="diagonal")

    def _draw_dots(self) -> Iterator[Mark]:
        centres = self.actual_pixels() if self.one_x else self.predicted_pixels(self.params())
        rim = Role.BACKGROUND if self.radius > 5 else None
        ink = Role.INK if self.one_x else Role.PREDICTION
        yield Dots(centres, self.radius, ink, rim, opacity=1 if rim is not None else 0.8, tag="rows")

    def _draw_errors(self) -> Iterator[Mark]:
        actual, box = self.actual_pixels(), self.axes.box
        reached = np.clip(
            self.predicted_pixels(self.params()), (-np.inf, box.top - 5), (np.inf, box.bottom + 5)
        )
        reached = actual + self.errors_grown() * (reached - actual)
        half = np.array([np.clip(self.radius / 5, 0.6, 1.7), 0])
        bars = np.stack([actual - half, actual + half, reached + half, reached - half], axis=1)
        # All wound one way, so that overlapping bars do not cancel.
        bars = np.where((reached[:, 1] < actual[:, 1])[:, None, None], bars[:, ::-1], bars)
        yield Shapes(bars, Role.ERROR, opacity=0.9 if len(actual) < 80 else 0.55, tag="errors")
