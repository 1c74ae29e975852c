"""The rows side by side, for a table whose plot would heap them on a few spots."""

from collections.abc import Iterator

import numpy as np

from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Dots, Ink, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import shortened
from gdmanim.parts.batches.reading import batch_before
from gdplan.look import Role, Theme
from gdplan.plans.batches import BatchesPlan


class RowGrid(Part):
    """In the table's order, like words on a page."""

    def __init__(self, plan: BatchesPlan, room: Box, theme: Theme) -> None:
        assert plan.rows_to_a_dot
        self.batches, self.rows_to_a_dot = plan.descents.batches, plan.rows_to_a_dot
        count, box = -(-self.batches.rows // self.rows_to_a_dot), room.inset(top=58, bottom=16)
        across = int(np.ceil(np.sqrt(count * box.width / box.height)))
        cell = np.array([box.width / across, box.height / -(-count // across)])
        self.places = box[:2] + cell * (np.column_stack(np.divmod(np.arange(count), across)[::-1]) + 0.5)
        self.radius = min(0.3 * float(cell.min()), 12)
        self.dots = fixed(Dots(self.places, self.radius, Role.MUTED, tag="row-grid"))
        key = label(shortened(plan.frame.labels["grid"], SMALL, room.width), room[:2], 0, 0)
        super().__init__(None, self.dots, fixed(key))

    def read_so_far(self, share: Dial) -> Part:
        def draw() -> Iterator[Mark]:
            if count := round(share() * len(self.places)):
                yield Dots(self.places[:count], self.radius + 1, Role.ERROR, tag="rows-read")

        return Part(draw)

    def light_batch(self, step: Dial, ink: Ink) -> Part:
        """The one that leads to that step."""

        def draw() -> Iterator[Mark]:
            dots = np.unique(batch_before(self.batches, step) // self.rows_to_a_dot)
            yield Dots(self.places[dots], self.radius + 4, ink, Role.INK, tag="batch")

        return Part(draw)
