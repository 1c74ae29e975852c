"""What the cures of overfitting do: to the validation loss, and to the weights."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase, smooth
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Label, Lines, Mark, Shapes, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import digits, shortened, text
from gdplan.geometry.plots.chart import part_way
from gdplan.language.phrases import Phrase
from gdplan.look import Role
from gdplan.plans.overfitting import Score
from gdplan.row_colours import VALIDATION

BAR, TALLEST_ENTRY = 34, 150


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
