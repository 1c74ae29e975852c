"""One step worked out in numbers, and a table of the first few."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Dots, Label, Mark
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import fitting_size, maths, text
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.parts.writing.flow import extent, placed
from gdmanim.parts.writing.morph import page_of
from gdmanim.parts.writing.table import NumberTable
from gdplan.look import Role
from gdplan.plans.one_step import OneStepPlan, WorkedLine

LARGEST, RULE_SIZE = 92, 0.8  # a font size, and the share of it that a rule in symbols has


class Predictions(Part):
    """A dot for each row's prediction, from left to right as far as they have `reached`."""

    def __init__(self, plot: RowsPlot, rows: np.ndarray) -> None:
        super().__init__(self._draw, clip=plot.axes.box.padded(10))
        self.plot, self.rows, self.reached = plot, rows, Dial()

    def _draw(self) -> Iterator[Mark]:
        plot, box = self.plot, self.plot.axes.box
        if plot.scatter.kind != "boundary":  # which has no axis for them
            dots = plot.predicted_pixels(plot.params(), self.rows)
            yield Dots(
                dots[dots[:, 0] < box.left + self.reached() * box.width], plot.radius, Role.PREDICTION, Role.BACKGROUND
            )


def working_page(lines: Sequence[WorkedLine], room: Box, name: str) -> Label:
    """One stage's arithmetic, as large as the room allows."""
    size = fitting_size([line.formula for line in lines if not line.is_rule], room.width, LARGEST)
    marks = _stacked(lines, size, room.width)
    while extent(marks).height > room.height and size > SMALL:
        size = max(SMALL, int(size * room.height / extent(marks).height))
        marks = _stacked(lines, size, room.width)
    return page_of(placed(marks, room), name)


def _stacked(lines: Sequence[WorkedLine], size: int, width: float) -> list[Label]:
    """A rule stands closer to its own numbers than to those before it."""
    marks, top = [], 0.0
    for line in lines:
        own = max(SMALL, int(RULE_SIZE * size)) if line.is_rule else size
        written = maths(line.formula, fitting_size([line.formula], width, own, min(own, 44)), width)
        marks.append(Label(written, np.array([0, top - written.ink.top]), Role.INK))
        top += written.ink.height + size * (0.55 if line.is_rule and len(lines) > 3 else 0.95)
    return marks


def steps_table(room: Box, plan: OneStepPlan) -> NumberTable:
    """Where the numbers are too long for the room, the gradient's columns give way."""
    every = len(plan.table[0])
    for columns, size in (
        (every, BODY + 10),
        (every, BODY + 4),
        (every, SMALL),
        (every // 2 + 1, BODY),
        (every // 2 + 1, SMALL),
    ):
        headings = [text(plan.frame.labels["step"], size), *(maths(each, size + 6) for each in plan.headings)]
        table = NumberTable(
            room, headings[:columns], [row[:columns] for row in plan.table], size, line_height=2.2 * size
        )
        if table.gap >= (40 if size > SMALL else 18):
            break
    return table
