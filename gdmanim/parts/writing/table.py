"""A table of worked numbers that fills in cell by cell."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.marks import Dots, Label, Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import Text, digits
from gdmanim.parts.derived import phase_of
from gdplan.language.phrases import Phrase
from gdplan.look import Role


class NumberTable(Part):
    """`filled` counts the cells shown, row by row. Numbers line up on the right."""

    def __init__(
        self,
        room: Box,
        headings: Sequence[Text],
        rows: Sequence[Sequence[Phrase]],
        size: float,
        line_height: float = 0,
        more: bool = False,
    ) -> None:
        super().__init__()
        self.filled = Dial()
        texts = [[digits(cell[0].text, size) if cell else None for cell in row] for row in rows]
        widths = [max(each.width for each in column if each) for column in zip(headings, *texts, strict=True)]
        self.gap = gap = min(max(130, 3 * size), (room.width - sum(widths)) / len(widths))
        left = room.centre[0] - (sum(widths) + gap * (len(widths) - 1)) / 2
        self.rights = left + np.cumsum(widths) + gap * np.arange(len(widths))
        heading_height = max(each.ink.height for each in headings) + 34
        self.line_height = min(line_height or 1.75 * size, (room.height - heading_height) / len(rows))
        self.top = room.top + heading_height
        self.span = (left - 16, self.rights[-1] + 16)

        lowest = max(each.ink.bottom for each in headings)
        heads = [
            Label(each, np.array([right - each.width, self.top - 18 - lowest]))
            for each, right in zip(headings, self.rights, strict=True)
        ]
        self.cells = {
            (row, column): label(
                cell, (self.rights[column], self.middle(row)), 1, ink=rows[row][column][0].role or Role.INK, tag="cell"
            )
            for row, line in enumerate(texts)
            for column, cell in enumerate(line)
            if cell
        }
        self.add(
            fixed(*heads, self.rule_above(0), *([self.dots_in(len(rows))] if more else [])),
            *(self._row(row) for row in range(len(rows))),
        )

    def dots_in(self, row: int) -> Mark:
        """Stands for rows that are left out."""
        dots = [(right - 22, self.middle(row) + offset) for right in self.rights for offset in (-15, -4, 7)]
        return Dots(np.array(dots), 2.6, Role.MUTED)

    def middle(self, row: int) -> float:
        return self.top + 6 + (row + 0.5) * self.line_height

    def rule_above(self, row: int) -> Mark:
        y = round(self.top + row * self.line_height + (4 if row else 0))
        return Lines([np.array([[self.span[0], y], [self.span[1], y]])], Role.RULE, 2)

    def cells_through(self, row: int) -> int:
        return sum(place[0] <= row for place in self.cells)

    def _row(self, row: int) -> Part:
        def draw() -> Iterator[Mark]:
            for order, (place, cell) in enumerate(self.cells.items()):
                if place[0] == row:
                    yield replace(cell, opacity=phase_of(self.filled, order, order + 1))

        return Part(draw)
