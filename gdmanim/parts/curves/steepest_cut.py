"""A bowl cut where it curves most, and what plain steps of any rate do on that cut."""

from collections.abc import Iterator, Mapping

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import SMALL, TITLE
from gdmanim.engine.marks import Ball, Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import digits, text
from gdmanim.parts.axes import Axes
from gdmanim.parts.curves.hops import hop_marks
from gdmanim.parts.writing.blocks import formula_lines
from gdplan.language.phrases import Phrase, words
from gdplan.look import Role
from gdplan.plans.learning_rate import SteepestCut

STEPS, WIDTH, HEIGHT = 3, 1.7, 2.6  # the window, in the ball's distance from the bottom and in its height


def landings(stiffness: float) -> Array:
    """Each step's distance from a parabola's bottom, as a share of the first. `stiffness` is rate times curvature."""
    return np.asarray((1 - stiffness) ** np.arange(STEPS + 1))


class SteepestCutPlot(Part):
    """`share` is the rate, as a share of plain descent's limit."""

    def __init__(self, room: Box, section: SteepestCut, labels: Mapping[str, Phrase], share: Dial) -> None:
        super().__init__()
        self.section, self.share = section, share
        far, height = abs(section.offset), section.curvature / 2 * section.offset**2
        window = Window.of((-WIDTH * far, WIDTH * far), (-0.07 * height, HEIGHT * height))
        self.axes = Axes(room, [window], labels["across"], labels["rise"], grid=False)
        box, across = self.axes.box, np.linspace(*window.span(0), 97)
        level = self._on(section.curvature, np.array([section.offset, -section.offset]))
        ground: list[Mark] = [
            Lines([np.array([(box.left, level[0, 1]), (box.right, level[0, 1])])], Role.MUTED, 2.5, dash=(8, 9)),
            Lines([self._on(section.curvature, across)], Role.LOSS, 5, tag="section"),
        ]
        if section.gentlest:
            gentle = self._on(section.gentlest, across)
            ground.insert(0, Lines([gentle], Role.LOSS, 3, opacity=0.6, tag="gentlest"))
            if section.gentlest < 0.2 * section.curvature:  # else the two walls leave no room between them
                place = box.right - 10, gentle[-1, 1] - 20
                ground.append(label(text(labels["gentlest"], SMALL), place, 1, 1, Role.MUTED))
        hollow = box.padded(-0.2 * box.width, -34)
        name = label(text(labels["curvature"], SMALL), hollow.at(0.5, 0), 0.5, 0, plate=True)
        formula = formula_lines(hollow._replace(top=name.box.bottom + 30), [section.formula], 56, (0.5, 0))
        note = label(text(labels["level"], SMALL), level.mean(axis=0) - (0, 22), 0.5, 1, Role.MUTED)
        self.conclusion = Part(None, formula, fixed(note)).hidden()
        steps = Part(self._draw_steps, clip=box)
        self.rate_name = text(labels["eta"] + words(" ="), TITLE)
        self.add(self.axes, fixed(*ground, clip=box), Part(self._draw_rate), steps, fixed(name), self.conclusion)

    def _on(self, curvature: float, across: Array) -> Array:
        return self.axes.pixels(np.column_stack([across, curvature / 2 * across**2]))

    def _draw_rate(self) -> Iterator[Mark]:
        section, share, box = self.section, self.share(), self.axes.box
        value = section.plain_limit if share == 1 else section.rate_style(share * 2 / section.curvature)
        left = max(box.centre[0] - 100, self.axes.titles[0].box.right + 30)
        foot = self.axes.room.top + 28
        yield label(self.rate_name, (left, foot), 0, 1)
        yield label(digits(value, TITLE), (left + self.rate_name.width + 14, foot), 0, 1, Role.RATE, tag="rate")

    def _draw_steps(self) -> Iterator[Mark]:
        section = self.section
        rate = self.share() * 2 / section.curvature
        for curvature, width, radius in ((section.gentlest, 3.5, 10), (section.curvature, 6, 16)):
            if curvature:
                stops = self._on(curvature, section.offset * landings(rate * curvature))
                yield from hop_marks(stops, self.axes.box, Role.RATE, width)
                yield Ball(stops[0], radius)
