"""A loss curve, traced point by point, and the rows' own curves that it is made of."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, in_turn, pause, phase, together
from gdmanim.engine.layout import SMALL, TITLE
from gdmanim.engine.marks import Ball, Card, Dots, Lines, Mark, circle, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdmanim.parts.axes import Axes
from gdmanim.parts.rows.plot import RowsPlot
from gdplan.language.phrases import Phrase, words
from gdplan.look import Role
from gdplan.plans.loss_curve import Curve

DOT_EVERY = 8  # of the curve's points


class CurveTrace(Part):
    """The parameter stands at `value`. As `changed` turns, the curve becomes the `other`."""

    def __init__(self, room: Box, name: Phrase, value: Dial, guess: float, own: Curve, other: Curve | None) -> None:
        super().__init__()
        self.value, self.guess, self.curves = value, guess, (own, other or own)
        self.swept, self.joined, self.changed = Dial(), Dial(), Dial()
        self.gathered, self.located = Dial(), Dial(1)
        gutter = max(Axes(room, [each.window], name, each.title).gutter for each in self.curves)
        self.axes, self.other_axes = (
            Axes(room, [each.window], name, each.title, gutter=gutter) for each in self.curves
        )
        box = self.axes.box
        self.single_rows = [Part(partial(self._draw_row, row), clip=box).hidden() for row in range(len(own.rows))]
        self.rows = Part(self._draw_merging, *self.single_rows, clip=box)
        self.point = Part(self._draw_point)
        self.add(self.axes, self.other_axes.hidden(), self.rows, Part(self._draw_curve, clip=box), self.point)

    def sweep(self, seconds: float) -> Animation:
        """Out to the near wall, across, and back to the guess."""
        ends = self._ends()
        return in_turn(
            self.value.to(ends[0], 0.2 * seconds),
            together(self.value.to(ends[1], 0.55 * seconds), self.swept.to(1, 0.55 * seconds)),
            together(self.joined.to(1, 0.2 * seconds), self.value.to(self.guess, 0.25 * seconds)),
        )

    def change(self, *, to_other: bool) -> Animation:
        leaving, coming = (self.axes, self.other_axes) if to_other else (self.other_axes, self.axes)
        return together(in_turn(leaving.vanish(0.3), coming.appear(0.5)), self.changed.to(to_other, 0.8))

    def offer_shapes(self) -> Part:
        """A line, a bowl and a wave, each on a card under its own question mark, clear of the point."""
        box, across = self.axes.box, np.linspace(-1, 1, 41)
        side = min(190.0, box.width / 4)
        is_high = self._ball()[1] < box.centre[1]
        middle = box.at(0.56 if self._ball()[0] < box.centre[0] else 0.44, 0.7 if is_high else 0.3)
        marks: list[Mark] = []
        for place, shape in zip((-1, 0, 1), (across, -0.7 * np.cos(7 * across + 7), 1 - 2 * across**2), strict=True):
            card = Box.centred(middle + np.array([1.14 * place * side, 0]), side, side)
            outline = card.centre + 0.34 * side * np.column_stack([across, shape])
            marks += [Card(card, Role.BACKGROUND, Role.RULE), Lines([outline], Role.LOSS, 5)]
            marks.append(label(text(words("?"), TITLE + 16, bold=True), card.centre - (0, side / 2 + 42)))
        return fixed(*marks).hidden()

    def name_rows(self, name: Phrase) -> Part:
        place = self.axes.box.at(0.5, 0) + np.array([0, 34])
        self.rows.add(named := fixed(label(text(name, SMALL), place, ink=Role.ERROR, plate=True)).hidden())
        return named

    def take_apart(self) -> Animation:
        """One row's curve alone, then the others, and then a copy of each merges into the loss."""
        first, *others = self.single_rows
        coming = (in_turn(each.appear(0.1), pause(0.25)) for each in others)
        return in_turn(first.appear(0.3), pause(1.1), *coming, pause(0.7), self.gathered.to(1, 1.0))

    def ring_rows(self, data: RowsPlot) -> Part:
        """On the data, the row that each curve belongs to, for as long as that curve is shown."""

        def draw(row: int, curve: Part) -> Iterator[Mark]:
            if opacity := curve.shown() * self.rows.shown():
                (centre,) = data.dot_pixels(np.array([row]))
                if data.axes.box.holds(centre):
                    if row not in data.scatter.rows:
                        yield Dots(centre, data.radius, Role.ERROR, opacity=opacity)
                    yield Lines([circle(centre, data.radius + 12)], Role.ERROR, 5, halo=2, opacity=opacity, tag="ring")

        pairs = zip(self.curves[0].row_numbers, self.single_rows, strict=True)
        return Part(None, *(Part(partial(draw, *pair)) for pair in pairs))

    def _ends(self) -> Array:
        """Of the stretch that is in view, the one nearer to the guess first."""
        points, window = self.curves[0].points, self.curves[0].window
        ends = points[points[:, 1] <= window.high[1] - 0.03 * window.size[1]][[0, -1], 0]
        return ends[np.argsort(np.abs(ends - self.guess))]

    def _pixels(self, name: str) -> Array:
        own, other = (
            axes.pixels(getattr(each, name))
            for axes, each in zip((self.axes, self.other_axes), self.curves, strict=True)
        )
        return own + self.changed() * (other - own)

    def _ball(self) -> Array:
        values = self.curves[0].points[:, 0]
        return np.array([np.interp(self.value(), values, column) for column in self._pixels("points").T])

    def _draw_curve(self) -> Iterator[Mark]:
        curve, (first, last) = self._pixels("points"), self._ends()
        yield Lines([curve], Role.LOSS, 6, opacity=self.joined(), tag="traced")
        if self.joined() < 1 and (swept := self.swept()):
            shares = (self.curves[0].points[::DOT_EVERY, 0] - first) / (last - first)
            passed = (shares >= 0) & (shares <= swept)
            yield Dots(curve[::DOT_EVERY][passed], 8, Role.LOSS, opacity=1 - self.joined())

    def _draw_row(self, index: int) -> Iterator[Mark]:
        yield Lines([self._pixels("rows")[index]], Role.ERROR, 3, opacity=0.75, tag="row-curve")

    def _draw_merging(self) -> Iterator[Mark]:
        if 0 < (gathered := self.gathered()) < 1:
            rows, whole = self._pixels("rows")[:, ::4], self._pixels("points")[::4]
            yield Lines(rows + gathered * (whole - rows), Role.ERROR, 3, opacity=1 - phase(gathered, 0.85, 1))

    def _draw_point(self) -> Iterator[Mark]:
        ball, box = self._ball(), self.axes.box
        guides = np.array([(ball[0], box.bottom), ball, (box.left, ball[1])])
        yield Lines([guides], Role.MUTED, 2.5, dash=(8, 9), opacity=self.located())
        yield Ball(ball, 17, tag="guess")
