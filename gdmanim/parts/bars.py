"""Weights as bars, and their gradient as a list beside them."""

from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import BODY, SMALL, TICK
from gdmanim.engine.marks import Arrows, Dots, Lines, Mark, Shapes, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import digits, shortened, text
from gdmanim.parts.axes import ticks_along
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.writing.blocks import level_with, row_name
from gdplan.geometry.plots.bars import Bars
from gdplan.language.phrases import Phrase
from gdplan.look import Role

HEADING, TICKS, TALLEST_ROW = 58, 44, 190
LONGEST_GRADIENT = 0.24  # of the chart's width


def rows_in(room: Box, count: int) -> Box:
    """The same for the bars and the list, so that each number stands level with its bar."""
    free = room.inset(top=HEADING, bottom=TICKS)
    return free.padded(0, min(0, count * TALLEST_ROW - free.height) / 2)


def _font_size(rows: Box, bars: Bars) -> int:
    return BODY if rows.height > 60 * len(bars.bars) else SMALL


class BarChart(Part):
    """`aimed` grows each bar's gradient out of its tip, and `flipped` turns that into its step."""

    def __init__(self, room: Box, bars: Bars, playhead: Playhead, singled_out: Collection[int] = ()) -> None:
        super().__init__(self._draw_frame)
        self.bars, self.playhead, self.room = bars, playhead, room
        self.aimed, self.flipped, self.singling = Dial(), Dial(), Dial()
        self.singled_out = singled_out
        rows = rows_in(room, len(bars.bars))
        self.size = _font_size(rows, bars)
        self.names = [
            row_name(bar.name, self.size, 0.36 * room.width, rows.height / len(bars.bars)) for bar in bars.bars
        ]
        self.symbols = [text(bar.symbol, self.size) for bar in bars.bars]
        self.name_edge = room.left + max(each.ink.width for each in self.names)
        values = [bar.style(value) for bar in bars.bars for value in bars.samples[:, bar.parameter]]
        self.value_edge = self.name_edge + max(each.width for each in self.symbols) + 52
        self.value_edge += digits(max(values, key=len), self.size).width
        self.box = rows._replace(left=self.value_edge + 36, right=room.right - 10)
        self.parameters = [bar.parameter for bar in bars.bars]
        self.add(Part(self._draw_bars, clip=self.box.padded(8, 0)), Part(self._draw_values))

    def pixels(self, pairs: ArrayLike) -> Array:
        """Of (value, position of a bar)."""
        (low, high), box = self.bars.span, self.box
        shares = (np.asarray(pairs, dtype=float) - (low, -0.5)) / (high - low, len(self.bars.bars))
        return np.clip(shares, -1, 2) * (box.width, box.height) + box[:2]

    def band(self, parameter: int, shown: Dial) -> Part:
        """Over one bar's whole row."""
        index = self.parameters.index(parameter)
        middle, half = self.pixels((0, index))[1], min(0.5 * self.box.height / len(self.bars.bars), 60)
        row = Box(self.room.left - 12, middle - half, self.room.right, middle + half)

        def draw() -> Iterator[Mark]:
            if shown():
                yield Shapes([row.corners], self.bars.bars[index].role, opacity=0.14 * shown(), tag="answer")

        return Part(draw)

    def arrow_key(self, gradients: Phrase, steps: Phrase) -> Part:
        """Over the chart: what the arrows are just now, since only steps can be read off its axis."""
        room = self.room

        def draw() -> Iterator[Mark]:
            phrase, ink = (gradients, Role.LOSS) if self.flipped() < 0.5 else (steps, Role.INK)
            words = shortened(phrase, SMALL, room.width)
            middle = min(self.box.centre[0], room.right - words.width / 2)
            opacity = self.aimed() * abs(2 * self.flipped() - 1)
            yield label(words, (middle, self.box.top - 22), 0.5, 1, ink, opacity=opacity, tag="arrow-key")

        return Part(draw)

    def _opacity(self, index: int) -> float:
        return 1.0 if self.parameters[index] in self.singled_out else 1 - 0.6 * self.singling()

    def _draw_frame(self) -> Iterator[Mark]:
        box = self.box
        for value, content in ticks_along(self.bars.span, box.width, gap=60).items():
            x = round(self.pixels((value, 0))[0])
            yield Lines(
                [np.array([[x, box.top], [x, box.bottom]])], Role.GRID if value else Role.RULE, 2 if value else 3
            )
            number = digits(content, TICK)
            yield label(
                number, (min(x, self.room.right - number.width / 2), box.bottom + 16), 0.5, 0, Role.MUTED, kind="tick"
            )
        for index, (name, symbol) in enumerate(zip(self.names, self.symbols, strict=True)):
            y = self.pixels((0, index))[1]
            yield level_with(name, (self.name_edge, y), 1)
            yield label(symbol, (self.name_edge + 26, y), 0)
            if not self.bars.bars[index].drawn:
                words = shortened(self.bars.off_scale, SMALL, box.width - 40)
                yield label(words, (box.centre[0], y), ink=Role.MUTED, plate=True)

    def _draw_values(self) -> Iterator[Mark]:
        params = self.playhead.trajectory.params[self.playhead.step]
        for index, bar in enumerate(self.bars.bars):
            place = self.value_edge, self.pixels((0, index))[1]
            yield label(
                digits(bar.style(params[bar.parameter]), self.size), place, 1, ink=bar.role, tag=f"value{index}"
            )

    def _draw_bars(self) -> Iterator[Mark]:
        half = np.array([0, min(0.33 * self.box.height / len(self.bars.bars), 44)])
        values, moves = self.playhead.params[self.parameters], self._moves()
        ink = Role.LOSS if self.flipped() < 0.5 else Role.INK  # a gradient and a step, as on the map
        for index, bar in enumerate(self.bars.bars):
            if not bar.drawn:
                continue
            foot, tip, end = self.pixels([(value, index) for value in (0, values[index], values[index] + moves[index])])
            outline = np.array([foot - half, tip - half, tip + half, foot + half])
            if not self.box.left <= tip[0] <= self.box.right:  # it points off the chart
                edge, way = np.clip(tip, self.box[:2], self.box[2:]), np.array([np.sign(tip[0] - foot[0]) * 30, 0])
                pointed = np.array([foot - half, edge - way - half, edge, edge - way + half, foot + half])
                yield Shapes([pointed], bar.role, opacity=0.78, tag=f"runaway{index}")
                continue
            yield Shapes([outline], bar.role, opacity=0.78 * self._opacity(index), tag=f"bar{index}")
            yield Lines([outline[1:3]], bar.role, 5, opacity=self._opacity(index))
            seen = phase(abs(end[0] - tip[0]), 3, 10) * (1 - self.singling())
            yield Arrows(np.array([tip, end]), ink, 7, opacity=seen, tag=f"arrow{index}")
            yield Dots(tip, 5, ink, opacity=min(self.aimed(), seen))

    def _moves(self) -> Array:
        """In the bars' own units: the gradient at a length that can be seen, or the way to the next step."""
        run, step, (low, high) = self.playhead.trajectory, self.playhead.step, self.bars.span
        drawn = [bar.parameter for bar in self.bars.bars if bar.drawn]
        unit = np.abs(run.gradients[0, drawn]).max(initial=0) or 1.0
        uphill = run.gradients[step, self.parameters] / unit * LONGEST_GRADIENT * (high - low)
        ahead = (run.at(step + 1) - self.playhead.params)[self.parameters]
        return self.aimed() * (uphill + self.flipped() * (ahead - uphill))


class GradientList(Part):
    """The gradient at the present step, as a column in brackets. `listed` brings its numbers in, from the top."""

    def __init__(self, room: Box, bars: Bars, playhead: Playhead, heading: Phrase) -> None:
        super().__init__(self._draw_frame)
        self.bars, self.playhead, self.listed = bars, playhead, Dial()
        self.rows = rows_in(room, len(bars.bars)).padded(-14, 0)
        self.size = _font_size(self.rows, bars)
        self.heading = label(shortened(heading, BODY, room.width), self.rows.at(0.5, 0) - (0, 22), 0.5, 1)
        self.add(Part(self._draw_numbers))

    @staticmethod
    def width_for(bars: Bars, heading: Phrase) -> float:
        numbers = (bars.steepness(value) for value in bars.sample_gradients.ravel())
        return max(digits(max(numbers, key=len), BODY).width + 90, min(text(heading, BODY).width + 4, 380))

    def _draw_frame(self) -> Iterator[Mark]:
        lip = np.array([[18, 0], [0, 0], [0, 0], [18, 0]])
        corners = self.rows.corners
        yield Lines([corners[[0, 0, 3, 3]] + lip, corners[[1, 1, 2, 2]] - lip], Role.INK, 3.5)
        yield self.heading

    def _draw_numbers(self) -> Iterator[Mark]:
        gradient, count = self.playhead.trajectory.gradients[self.playhead.step], len(self.bars.bars)
        for index, bar in enumerate(self.bars.bars):
            place = self.rows.at(1, (index + 0.5) / count) - (30, 0)
            number = digits(self.bars.steepness(gradient[bar.parameter]), self.size)
            yield label(
                number, place, 1, opacity=phase(self.listed() * count, index, index + 1), tag=f"gradient{index}"
            )
