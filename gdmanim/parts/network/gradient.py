"""From one row's derivatives to the gradient: on the wires, row by row, and as a list."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY
from gdmanim.engine.marks import Card, Dots, Lines, Mark, Shapes, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import digits, maths, text
from gdmanim.parts.axes import Axes
from gdmanim.parts.derived import phase_of
from gdmanim.parts.network.diagram import Network
from gdplan.language.phrases import Phrase
from gdplan.look import Role
from gdplan.plans.backprop import BackpropPlan


class GradientWires(Part):
    """Wires that thicken with their weights' derivatives, for the columns that `swept` has come back through.

    `averaged` goes from one row's derivatives to the gradient.
    """

    def __init__(self, network: Network, of_row: Array, of_all: Array) -> None:
        super().__init__()
        self.network, self.swept, self.averaged = network, Dial(), Dial()
        wiring, noise = network.wiring, 1e-12 * np.abs(of_row).max()
        self.strengths = []
        for values in (of_row, of_all):
            drawn = {column: np.abs(wiring.drawn(values, column)) for column in wiring.joined}
            largest = max(each.max() for each in drawn.values())
            self.strengths.append(
                {key: (each / largest) ** 0.7 if largest > noise else 0 * each for key, each in drawn.items()}
            )
        self.add(*(Part(partial(self._draw, column)) for column in wiring.joined))
        network.between.add(self)

    def _draw(self, column: int) -> Iterator[Mark]:
        later = self.network.last - column
        if reached := phase_of(self.swept, later, later + 1):
            of_row, of_all = (each[column] for each in self.strengths)
            strengths = of_row + self.averaged() * (of_all - of_row)
            wires = self.network.wires_of(column, strengths, (Role.LOSS, Role.LOSS), tag=f"gradient{column}")
            wires.ends[:, 0] += (1 - reached) * (wires.ends[:, 1] - wires.ends[:, 0])
            yield wires


class Shares(Part):
    """A bar for each row's derivative by one weight. The others' grow as `grown` turns, and then comes their `mean`."""

    def __init__(self, room: Box, plan: BackpropPlan, labels: Mapping[str, Phrase]) -> None:
        super().__init__()
        self.shares, self.own, self.grown = plan.shares, plan.own_share, Dial()
        reach = np.abs(plan.shares).max() or 1.0
        low, high = min(plan.shares.min(), -0.25 * reach), max(plan.shares.max(), 0.25 * reach)
        margin = max(8 - len(plan.shares), 0) / 2 + 0.6
        window = Window.of((-margin, len(plan.shares) - 1 + margin), (low - 0.08 * reach, high + 0.08 * reach))
        mean_name = text(labels["average"], BODY)
        self.axes = axes = Axes(room.inset(right=mean_name.width + 16, bottom=-30), [window], (), labels["shares"])
        axes.x_ticks = [{}]
        ends = np.array(window.span(0))
        zero = Lines([axes.pixels(np.column_stack([ends, [0, 0]]))], Role.RULE, 2)
        level = axes.pixels(np.column_stack([ends, np.full(2, plan.mean_share)]))
        name = label(mean_name, level[1] + np.array([16, 0]), 0, ink=Role.LOSS)
        self.mean = fixed(Lines([level], Role.LOSS, 5, halo=2, tag="mean"), name).hidden()
        self.add(axes, fixed(zero), Part(self._draw_bars), self.mean, fixed(*self._own_bar(labels["this_row"])))

    def _outlines(self, places: Array, heights: Array, least: float = 0.0) -> Array:
        feet, tips = (self.axes.pixels(np.column_stack([places, each])) for each in (0 * heights, heights))
        half = np.array([max(0.4 * self.axes.box.width / self.axes.window.size[0], least), 0])
        return np.stack([feet - half, feet + half, tips + half, tips - half], axis=1)

    def _draw_bars(self) -> Iterator[Mark]:
        places = np.arange(len(self.shares), dtype=float)
        delays = np.abs(places - self.own) / len(places)
        heights = self.shares * np.clip(2 * self.grown() - delays, 0, 1)
        yield Shapes(self._outlines(places, heights), Role.MUTED, opacity=0.6, tag="shares")

    def _own_bar(self, name: Phrase) -> Iterator[Mark]:
        share = self.shares[self.own]
        outline = self._outlines(np.array([self.own]), np.array([share]), 5)
        yield Shapes(outline, Role.LOSS, tag="own-share")
        words, foot = text(name, BODY), outline[0, :2].mean(axis=0)
        inner = self.axes.box.padded(-words.width / 2 - 14, 0)
        across = float(np.clip(foot[0], inner.left, inner.right))
        yield label(words, (across, foot[1] + (20 if share >= 0 else -20)), 0.5, float(share < 0), plate=True)


def list_width(plan: BackpropPlan) -> float:
    numbers = max(digits(each.shown, BODY + 4).width for each in plan.entries)
    return maths(plan.nabla, 54).width + numbers + max(text(each.symbol, BODY).width for each in plan.entries) + 120


def gradient_list(room: Box, plan: BackpropPlan) -> Part:
    """A column of the gradient's numbers, each with its parameter, and dots for those that are left out."""
    entries, followed = plan.entries, plan.wiring.fit.model.index(*plan.place)
    skips = np.diff([-1, *(each.parameter for each in entries)]) > 1
    slots = np.arange(len(entries)) + 0.8 * np.cumsum(skips)
    pitch = min(room.height / (slots[-1] + 1.2), 80)
    heights = room.centre[1] + pitch * (slots - slots[-1] / 2)
    nabla = label(maths(plan.nabla, 54), room.at(0, 0.5), 0)
    width = max(digits(each.shown, BODY + 4).width for each in entries) + 56
    box = Box(nabla.box.right + 22, heights[0] - 0.55 * pitch, nabla.box.right + 22 + width, heights[-1] + 0.55 * pitch)
    brackets = [
        np.array([[side + lip, box.top], [side, box.top], [side, box.bottom], [side + lip, box.bottom]])
        for side, lip in ((box.left, 14), (box.right, -14))
    ]
    marks: list[Mark] = [nabla, Lines(brackets, Role.INK, 3)]
    for entry, y, skipped in zip(entries, heights, skips, strict=True):
        if entry.parameter == followed:
            marks.append(Card(Box.centred((box.centre[0], y), width - 20, 56), Role.BACKGROUND, Role.INK, 3, 12))
        if skipped:
            marks.append(
                Dots(np.array([box.centre[0], y - 0.9 * pitch]) + np.outer([-1, 0, 1], (0, 12)), 3, Role.MUTED)
            )
        ink = Role.INK if entry.parameter == followed else Role.MUTED
        marks.append(label(digits(entry.shown, BODY + 4), (box.right - 28, y), 1, ink=Role.LOSS, tag="entry"))
        marks.append(label(text(entry.symbol, BODY), (box.right + 22, y), 0, ink=ink))
    return fixed(*marks)
