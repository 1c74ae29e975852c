"""The rows being read: among the data, and as columns that fill."""

from collections.abc import Iterator, Mapping

import numpy as np

from gdcore.descent.method import Batches
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import SMALL, TITLE
from gdmanim.engine.marks import Card, Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import digits, shortened, text
from gdmanim.parts.batches.ground import inks_of
from gdmanim.parts.derived import derived
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.rows.plot import MOST_LIT, RowsPlot
from gdplan.language.numerals import to_decimals
from gdplan.look import Role, Theme
from gdplan.plans.batches import BatchesPlan

MOST_NOTCHES = 80


def errors_so_far(plot: RowsPlot, share: Dial) -> Part:
    """Of that share of the drawn rows, from left to right."""
    rows = plot.scatter.rows
    rows = rows[np.argsort(plot.dot_pixels(rows)[:, 0], kind="stable")]

    def draw() -> Iterator[Mark]:
        if count := int(derived(share, lambda value: round(value * len(rows)))):
            yield from plot.errors_of(rows[:count])

    plot.behind.add(part := Part(draw, clip=plot.axes.box))
    return part


def batch_errors(plot: RowsPlot, batches: Batches, step: Dial) -> Part:
    """Of the batch that leads to that step."""

    def draw() -> Iterator[Mark]:
        yield from plot.errors_of(batch_before(batches, step)[:MOST_LIT])

    plot.behind.add(part := Part(draw, clip=plot.axes.box))
    return part


def batch_before(batches: Batches, step: Dial) -> np.ndarray:
    return batches.at(int(derived(step, lambda value: max(np.ceil(value - 1e-9) - 1, 0))))


def epoch_columns(plan: BatchesPlan, playheads: Mapping[str, Playhead], room: Box, theme: Theme) -> Part:
    """For each way to descend, a column of the rows that fills as they are read, with a notch wherever it steps."""
    labels, batches, inks = plan.frame.labels, plan.descents.batches, inks_of(plan, theme)
    ends = batches.rows_seen(np.arange(1, batches.per_epoch if batches.per_epoch <= MOST_NOTCHES else 1)) / batches.rows

    def column(name: str, box: Box) -> Part:
        bar = Box.centred(box.centre, 120, box.height).inset(top=112, bottom=104)
        notches = [np.array([bar.at(0, 1 - end), bar.at(1, 1 - end)]) for end in ends]

        def draw() -> Iterator[Mark]:
            read, steps = min(playheads["steady"]() * batches.size / batches.rows, 1.0), playheads[name].step
            yield Card(bar, Role.GRID, radius=3)
            if read:
                filled = bar._replace(top=bar.bottom - max(read * bar.height, 6))
                yield Card(filled, inks[name], radius=3, opacity=1 if steps else 0.35, tag=f"read-{name}")
            if name == "steady":
                yield Lines(notches, Role.BACKGROUND, 4)
            yield label(digits(to_decimals(steps, 0), TITLE), bar.at(0.5, 0) - (0, 22), 0.5, 1, inks[name], tag=name)

        heading = label(
            shortened(labels[name], SMALL, box.width + 30, bold=True),
            (bar.centre[0], bar.bottom + 22),
            0.5,
            0,
            inks[name],
        )
        rate = label(text(labels[f"{name}_rate"], SMALL), box.at(0.5, 1) - (0, 6), 0.5, 1)
        return Part(draw, fixed(heading, rate))

    title = label(text(labels["taken"], SMALL), room.at(0.5, 0), 0.5, 0, Role.MUTED)
    return Part(None, fixed(title), *map(column, ("whole", "steady"), room.columns(1, 1, gap=20)))
