"""The data with a fit through it, and that fit's errors."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from gdcore import LineFit
from gdcore.arrays import Array
from gdcore.models.scaling import Line
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import BODY, SMALL, TICK
from gdmanim.engine.marks import Arrows, Dots, Label, Lines, Mark, Shapes, label, runs
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import digits, paragraph, text
from gdmanim.parts.axes import Axes, Ticks, ticks_along
from gdmanim.parts.rows.cuboid import Cuboid, as_years
from gdmanim.parts.rows.key import KEY_LINE, Entry, key_parts, key_width
from gdplan.geometry.plots.scatter import Rows, Scatter
from gdplan.language.numerals import are_years, ticks
from gdplan.language.phrases import Phrase
from gdplan.look import Role
from gdplan.row_colours import VALIDATION

MOST_LIT, CURVE_SAMPLES = 200, 320


class RowsPlot(Part):
    """A line through one x column. The subclasses are the other kinds of `Scatter`."""

    #: Whether x runs across and the prediction up, with the fit drawn through the rows.
    one_x = True
    #: The opacity of the errors of many rows.
    crowded_errors = 0.7

    def __init__(self, room: Box, scatter: Scatter, params: Callable[[], Array], *, ruler: bool = True) -> None:
        super().__init__()
        self.scatter, self.fit, self.params = scatter, scatter.fit, params
        fit = scatter.fit
        rescaled = isinstance(fit, LineFit) and len(fit.model.terms) == 1 and fit.scaling.name != "none"
        self.has_ruler = ruler and rescaled and room.height > 500
        self.axes = self._axes(room)
        #: 1 in the scatter's opening window, and 0 in its own, for which labels are placed.
        self.opened = self.axes.view if isinstance(self.axes, Axes) and scatter.opening else Dial()
        self.ruler = Part(self._draw_ruler if self.has_ruler else None)
        box = self.axes.box
        self.large = box.height > 400
        self.radius = float(
            np.clip(0.08 * np.sqrt(box.width * box.height / scatter.dots), 4.8 if self.large else 2.6, 10)
        )
        self.errors_grown = Dial(1)
        self.behind, self.over = Part(), Part()
        self.written: list[Label] = []  # for later labels to keep clear of
        self.errors = Part(self._draw_errors, clip=box)
        self.dots = Part(self._draw_dots, clip=box.padded(4))
        self.line = Part(self._draw_line, clip=box.padded(0, 4))  # whole, where it lies along an edge
        self.held_out = Part(self._draw_held_out, clip=box.padded(4))
        self.held_out_errors = Part(self._draw_held_out_errors, clip=box).hidden()
        self.key = key_parts(self._key(), room.inset(top=KEY_LINE * self._key_drops(room)))
        for entry, part in zip(self._key(), self.key, strict=True):
            if entry[2] == "kind-of-row":
                part.shown = self.held_out.shown
        self.add(self.axes, self.ruler, *self.key, *self._layers(), self.over)

    def places(self, data: Rows, params: Callable[[], Array] | None = None) -> Array:
        """The pixels of any rows' actual values."""
        return self.axes.pixels(np.column_stack([self._across(data, params or self.params), data.y]))

    def predicted_places(self, data: Rows, params: Array) -> Array:
        return self.axes.pixels(np.column_stack([self._across(data, lambda: params), self.fit.predict(params, data.x)]))

    def dot_places(self, data: Rows) -> Array:
        return self.places(data)

    def actual_pixels(self, rows: np.ndarray) -> Array:
        return self.places(self.scatter.some(rows))

    def predicted_pixels(self, params: Array, rows: np.ndarray) -> Array:
        return self.predicted_places(self.scatter.some(rows), params)

    def dot_pixels(self, rows: np.ndarray) -> Array:
        return self.dot_places(self.scatter.some(rows))

    def foot_pixels(self, rows: np.ndarray) -> Array:
        """Straight under the rows, on the floor."""
        floor = np.full(len(rows), self.axes.window.low[-1])
        return self.axes.pixels(np.column_stack([self._across(self.scatter.some(rows), self.params), floor]))

    def busy_pixels(self, params: Array) -> Array:
        """What a label should not cover while these parameters are shown."""
        return np.vstack([self.actual_pixels(self.scatter.rows), self.predicted_pixels(params, self.scatter.rows)])

    def fit_paths(self, params: Array) -> list[Array]:
        """The paths that stand for a fit, in pixels; none where it is out of view, or is not a path."""
        assert isinstance(self.fit, LineFit)
        return self.line_paths(self.fit.line(params))

    def drawn_paths(self, params: Array) -> list[Array]:
        """Those that a label should not cut."""
        return self.fit_paths(params)

    def line_paths(self, line: Line) -> list[Array]:
        window, slope = self.axes.window, float(line.weights[0])
        span = np.array(window.span(0))
        if slope:
            span = np.clip(np.sort((np.array(window.span(1)) - line.intercept) / slope), *span)
        elif not window.low[1] <= line.intercept <= window.high[1]:
            return []
        return [self.axes.pixels(np.column_stack([span, slope * span + line.intercept]))] if span[0] < span[1] else []

    def settled(self) -> float:
        """1 in the window for which labels are placed, and 0 once a zoom has left it."""
        return 1 - phase(self.opened(), 0, 0.05) if self.scatter.opening else 1.0

    def equation(self, phrase: Phrase | None, params: Array) -> Part:
        """The fit written out, hidden at first, in the corner where it covers least."""
        if phrase is None:
            return fixed().hidden()
        room = self.axes.box.padded(-22)
        size = int(np.clip(46 * room.width / text(phrase, 46).width - 1, SMALL, 46))
        words = text(phrase, size)
        if words.width > room.width:
            words = text(phrase, BODY, width=room.width, centred=True)
        if words.lines > 2 or words.ink.width > room.width:
            words = paragraph(phrase, (SMALL,), room.width, 3, centred=True)
        origins = (room.at(across, down) - words.ink.at(across, down) for down in (0, 1) for across in (0, 1))
        busy = self.busy_pixels(params)

        def covered(mark: Label) -> int:
            box = mark.box.padded(18)
            return int(box.holds(busy).sum()) + 10_000 * sum(box.overlaps(each.box) for each in self.written)

        self.written.append(min((Label(words, origin, plate=True, tag="equation") for origin in origins), key=covered))
        return fixed(self.written[-1]).hidden()

    def picked_out(self, rows: np.ndarray, opacity: float) -> Iterator[Mark]:
        """These rows' own dots, to stand over the dimmed ones."""
        yield Dots(self.actual_pixels(rows), 8, Role.INK, opacity=opacity)

    def plain_marks(self, data: Rows) -> Mark:
        ink = Role.INK if self.scatter.rows_stand_still else Role.PREDICTION
        return Dots(self.dot_places(data), self.radius, ink, Role.BACKGROUND if self.radius > 5 else None)

    def held_out_as_training(self) -> Part:
        """The validation rows, drawn as the others are: before they have been set aside."""
        return Part(lambda: [self.plain_marks(self.scatter.held_out)] if self.scatter.held_out else [])

    def errors_of(self, rows: np.ndarray) -> Iterator[Mark]:
        yield self._bars(self.scatter.some(rows))

    def light_up(self, rows: Callable[[], np.ndarray]) -> Part:
        def draw() -> Iterator[Mark]:
            yield from self._lit(rows()[:MOST_LIT])

        self.add(lit := Part(draw, clip=self.axes.box.padded(12)))
        return lit

    def _lit(self, rows: np.ndarray) -> Iterator[Mark]:
        yield Dots(self.dot_pixels(rows), self.radius + 4, Role.RATE, Role.INK, tag="batch")

    def _layers(self) -> list[Part]:
        return [self.behind, self.errors, self.held_out_errors, self.held_out, self.dots, self.line]

    def _across(self, data: Rows, params: Callable[[], Array]) -> Array:
        """`params` is called only where it matters, so that dots which stand still are not redrawn."""
        return data.x[:, 0]

    def _axes(self, room: Box) -> Axes | Cuboid:
        scatter, years = self.scatter, are_years(self._across(self.scatter.drawn, self.params))
        axes = Axes(
            room,
            scatter.windows,
            scatter.x_title,
            scatter.y_title,
            y_ticks=self._y_ticks(room),
            above=self._above(room),
            whole_x=years,
            gutter=self._gutter(room),
        )
        if years:
            axes.x_ticks = list(map(as_years, axes.x_ticks))
        return axes

    def _gutter(self, room: Box) -> float | None:
        return None

    def _key(self) -> list[Entry]:
        if not self.scatter.held_out:
            return []
        training, validation = self.scatter.row_names
        ink = Role.INK if self.scatter.rows_stand_still else Role.PREDICTION
        return [
            (validation, self._held_out_sample, "kind-of-row"),
            (training, lambda at: [Dots(at, 10, ink)], "kind-of-row"),
        ]

    def _title_above(self) -> Phrase:
        return self.scatter.y_title

    def _key_drops(self, room: Box) -> int:
        """By how many lines the key stands below the title's: it is beside the title where there is room."""
        title = text(self._title_above(), SMALL).width
        if not self._key() or (title + key_width(self._key()) < room.width and not self.has_ruler):
            return 0
        return 1 if title + self._ruler_room()[0] <= room.width else 2

    def _ruler_room(self) -> tuple[float, float]:
        return (text(self.scatter.scaled_title, SMALL).width + 30, 32) if self.has_ruler else (0, 0)

    def _above(self, room: Box) -> tuple[float, float]:
        beside, under = self._ruler_room()
        return (beside, under + KEY_LINE) if self._key_drops(room) else (beside + key_width(self._key()), under)

    def _up(self) -> Array:
        return self.fit.data.y

    def _y_ticks(self, room: Box) -> list[Ticks] | None:
        if are_years(self._up()):
            most = max(3, min(8, int(room.height / 110)))
            return [as_years(ticks(*window.span(1), most, whole=True)) for window in self.scatter.windows]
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
        paths = self.fit_paths(self.params())
        yield Lines(paths, Role.PREDICTION, 6 if self.large else 4.5, halo=1, tag="line")
        if self.one_x and not paths:
            yield self._way_out()

    def _way_out(self) -> Mark:
        """An arrow that says which way a fit has gone."""
        box = self.axes.box
        above = np.median(self.fit.predict(self.params(), self.scatter.drawn.x)) > self.axes.window.centre[-1]
        tip, way = box.at(0.5, 0 if above else 1), np.array([0, -1 if above else 1])
        length = min(64, 0.4 * box.height)
        return Arrows(np.array([tip - length * way, tip]), Role.PREDICTION, length / 7, tag="line-beyond")

    def _draw_dots(self, ink: Role = Role.INK) -> Iterator[Mark]:
        rim = Role.BACKGROUND if self.radius > 5 else None
        yield Dots(
            self.dot_pixels(self.scatter.rows), self.radius, ink, rim, opacity=0.85 if rim is None else 1, tag="rows"
        )

    def _draw_errors(self) -> Iterator[Mark]:
        if self.errors_grown():
            yield self._bars(self.scatter.drawn)

    def _held_out_sample(self, at: Array) -> Iterator[Mark]:
        yield from (Dots(at, 11, VALIDATION), Dots(at, 7, Role.BACKGROUND))

    def _draw_held_out(self) -> Iterator[Mark]:
        if data := self.scatter.held_out:
            places = self.dot_places(data) + self._held_out_shift()
            yield Dots(places, 1.1 * self.radius, VALIDATION, tag="held-out")
            yield Dots(places, 0.68 * self.radius, Role.BACKGROUND)

    def _draw_held_out_errors(self) -> Iterator[Mark]:
        if self.scatter.held_out and self.errors_grown():
            bars = self._bars(self.scatter.held_out)
            outlines = np.asarray(bars.outlines) + self._held_out_shift()
            yield replace(bars, outlines=outlines, ink=VALIDATION, tag="held-out-errors")

    def _held_out_shift(self) -> Array:
        """Where many rows stack in a few columns, the validation rows stand beside the others, and hide none."""
        return np.array([2.8 * self.radius if self.scatter.crowded and self.scatter.in_few_columns else 0, 0])

    def _bars(self, data: Rows, strength: float = 1.0) -> Shapes:
        box, actual = self.axes.box, self.places(data)
        reached = np.clip(self.predicted_places(data, self.params()), (-np.inf, box.top - 5), (np.inf, box.bottom + 5))
        reached = actual + self.errors_grown() * (reached - actual)
        stacked = self.scatter.in_few_columns and self.large
        crowded = self.scatter.crowded and not stacked
        half = np.array([2.0 if stacked else np.clip(self.radius / 4.5, 0.6, 1.0 if crowded else 2.0), 0])
        bars = np.stack([actual - half, actual + half, reached + half, reached - half], axis=1)
        # All wound one way, so that overlapping bars do not cancel.
        bars = np.where((reached[:, 1] < actual[:, 1])[:, None, None], bars[:, ::-1], bars)
        return Shapes(bars, Role.ERROR, opacity=strength * (self.crowded_errors if crowded else 0.9), tag="errors")


class PolynomialPlot(RowsPlot):
    """Any curve through one x column."""

    def fit_paths(self, params: Array) -> list[Array]:
        x, box = np.linspace(*self.axes.window.span(0), CURVE_SAMPLES), self.axes.box
        pixels = self.axes.pixels(np.column_stack([x, self.fit.predict(params, x[:, None])]))
        inside = box.padded(1).holds(pixels)
        return runs(pixels, np.convolve(inside, np.ones(3), "same") > 0)  # with the samples that lead out of view
