"""Softmax for one row: for each class, a bar for its score, for its exponential, and for its probability."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.markers import Markers
from gdmanim.engine.marks import Card, Lines, Mark, Shapes, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import digits, maths, shortened, text
from gdplan.language.phrases import Formula, Phrase
from gdplan.look import Role
from gdplan.row_colours import class_role
from gdplan.working.network.softmax import Softmax

TALLEST_LINE, HEADING = 150, 76


class SoftmaxTable(Part):
    """As `filled` reaches 1, 2 and 3, each column grows out of the one before. `turned` leads to the next row."""

    def __init__(
        self,
        room: Box,
        rows: Sequence[Softmax],
        names: Sequence[Phrase],
        labels: Mapping[str, Phrase],
        power: Formula,
    ) -> None:
        super().__init__(self._draw)
        self.rows, self.names, self.labels = rows, names, labels
        self.headings = text(labels["score"], SMALL), maths(power, BODY + 2), text(labels["chance"], SMALL)
        self.filled, self.turned = Dial(), Dial()
        height = min(TALLEST_LINE * (len(names) + 0.6) + HEADING, room.height)
        self.box = Box.centred(room.centre, room.width, height)
        *self.lines, self.foot = self.box.inset(top=HEADING).rows(*[1] * len(names), max(0.6, len(names) / 12))
        self.named = min(max(text(name, SMALL).width for name in names) + 60, 0.26 * room.width)

    def _columns(self) -> list[Box]:
        """Those that are there share the room, so that none of it waits for a later one."""
        shares = [1, *(max(phase(self.filled(), column, column + 0.5), 1e-9) for column in (1, 2))]
        return self.box.inset(left=self.named).columns(*shares)

    def _draw(self) -> Iterator[Mark]:
        worked, columns = self.rows[round(self.turned())], self._columns()
        strength = abs(1 - 2 * self.turned())
        chosen = self.lines[worked.winner].padded(8, -3)
        yield Card(chosen, Role.GRID, radius=10, opacity=phase(self.filled(), 2.8, 3) * strength)
        for value, (line, name) in enumerate(zip(self.lines, self.names, strict=True)):
            yield Markers(line.at(0, 0.5)[None] + (14, 0), np.array([value]), 10)
            yield label(
                shortened(name, SMALL, self.named - 50), line.at(0, 0.5) + np.array([38, 0]), 0, ink=class_role(value)
            )
        for index, column in enumerate(columns):
            if shown := phase(self.filled(), index + 0.5 * bool(index), index + 1):
                yield from self._column(index, column.padded(-14, 0), worked, shown, strength)

    def _column(self, index: int, column: Box, worked: Softmax, shown: float, strength: float) -> Iterator[Mark]:
        yield label(self.headings[index], (column.centre[0], self.box.top + 46), 0.5, 1, opacity=shown)
        first, last = self.rows[0].values[index], self.rows[-1].values[index]
        size = 1.0 if index == 2 else float(np.abs([first, last]).max()) or 1.0
        zero, unit = (column.centre[0], column.width / 2 / size) if index == 0 else (column.left, column.width / size)
        lengths = shown * unit * (first + self.turned() * (last - first))
        for value, line in enumerate(self.lines):
            roomy = line.height > 90  # for a number over its bar
            bar = Box(zero, line.at(0, 0.56 if roomy else 0.1)[1], zero + lengths[value], line.at(0, 0.86)[1])
            yield Shapes([bar.corners], class_role(value), opacity=1 if roomy else 0.35, tag=f"bar{index}")
            yield Lines([np.array([[zero, bar.top - 4], [zero, bar.bottom + 4]])], Role.RULE, 2, opacity=shown)
            number, place = (
                digits(worked.written[index][value], BODY if roomy else SMALL),
                line.at(0, 0.3 if roomy else 0.5),
            )
            yield label(number, (column.centre[0], place[1]), opacity=shown * strength, tag=f"number{index}")
        if index and (summed := phase(self.filled(), 2, 2.5) * shown):
            yield Lines(
                [np.array([[column.left, self.foot.top], [column.right, self.foot.top]])], Role.RULE, 2, opacity=summed
            )
            total = digits(worked.totals[index - 1], BODY)
            yield label(total, (column.centre[0], self.foot.centre[1]), opacity=summed * strength, tag="total")
            if index == 1:
                yield label(
                    text(self.labels["sum"], SMALL),
                    (column.left - 14, self.foot.centre[1]),
                    1,
                    ink=Role.MUTED,
                    opacity=summed,
                )
