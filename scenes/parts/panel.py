"""The side panel: the update rule, the readouts, and loss against step."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from gdcore.arrays import Array
from gdplan.look import PARAMETER_ROLES, Role
from gdplan.numerals import fixed as whole_number
from gdplan.phrases import Formula, Phrase
from gdplan.plan import Descent
from gdplan.scatter import Scatter
from gdplan.values import Styles
from scenes.engine.box import Box
from scenes.engine.layout import BODY, SMALL
from scenes.engine.marks import Label, Mark, label
from scenes.engine.part import Part, fixed
from scenes.engine.typeset import digits, maths, shortened
from scenes.parts.fit_plot import FitPlot
from scenes.parts.loss_plot import LossPlot
from scenes.parts.playhead import Playhead

Readout = tuple[Phrase, Role, Callable[[], str]]


def readouts(room: Box, rows: Sequence[Readout], size: float = SMALL) -> Part:
    """Names on the left, and numbers whose digits stay in their columns on the right."""

    def row(line: Box, name: Phrase, role: Role, value: Callable[[], str]) -> Part:
        def draw() -> Iterator[Mark]:
            number = digits(value(), size)
            yield label(
                shortened(name, size, (line.width - number.width) // 40 * 40 - 10), line.at(0, 0.5), 0
            )
            yield label(number, line.at(1, 0.5), 1, ink=role, tag=f"readout-{role.name.lower()}")

        return Part(draw)

    lines = room.rows(*[1] * len(rows))
    return Part(None, *(row(line, *readout) for line, readout in zip(lines, rows, strict=True)))


def fit_readouts(
    labels: Mapping[str, Phrase], styles: Styles, params: Callable[[], Array], loss: Callable[[], float]
) -> list[Readout]:
    """Both parameters and the loss."""
    return [
        (labels["first"], PARAMETER_ROLES[0], lambda: styles.params[0](params()[0])),
        (labels["second"], PARAMETER_ROLES[1], lambda: styles.params[1](params()[1])),
        (labels["loss"], Role.LOSS, lambda: styles.loss(loss())),
    ]


def descent_readouts(room: Box, descent: Descent, labels: Mapping[str, Phrase], playhead: Playhead) -> Part:
    trajectory = descent.trajectory
    rows: list[Readout] = [
        (labels["rate"], Role.RATE, lambda: descent.lr),
        (labels["step"], Role.INK, lambda: whole_number(playhead.step, 0)),
        *fit_readouts(
            labels,
            descent.styles,
            lambda: trajectory.params[playhead.step],
            lambda: trajectory.losses[playhead.step],
        ),
    ]
    return readouts(room, rows)


def formulas_in_a_row(room: Box, formulas: Sequence[Formula]) -> Part:
    """Spread across the room, as large as they fit."""
    for size in range(BODY + 2, SMALL - 1, -2):
        texts = [maths(each, size) for each in formulas]
        spare = room.width - sum(each.width for each in texts)
        if spare >= 44 * (len(texts) - 1):
            break
    marks, left = [], room.left
    for each in texts:
        marks.append(Label(each, np.array([left, room.centre[1] + 0.25 * size])))
        left += each.width + spare / max(len(texts) - 1, 1)
    return fixed(*marks)


def inset_over_numbers(panel: Box, rows: int) -> tuple[Box, Box]:
    """Rooms in the side panel for the data and, under it, that many readouts."""
    inset = panel._replace(bottom=panel.top + 499)
    return inset, Box(panel.left, inset.bottom + 50, panel.right, inset.bottom + 50 + 54 * rows)


class Panel(Part):
    """The column beside a landscape. `params` is the fit that its inset shows."""

    def __init__(
        self,
        room: Box,
        descent: Descent,
        scatter: Scatter,
        labels: Mapping[str, Phrase],
        playhead: Playhead,
        params: Callable[[], Array] | None = None,
    ) -> None:
        super().__init__()
        plots = (room.height - 345) / 2
        inset, numbers, rule, history = room.rows(plots + 30, 200, 85, plots - 30, gap=20)
        self.inset = FitPlot(inset, scatter, params or (lambda: playhead.params))
        self.inset.errors.hidden()
        self.numbers = descent_readouts(numbers, descent, labels, playhead)
        self.rule = formulas_in_a_row(rule, descent.rules)
        self.history = LossPlot(history, [playhead], labels, self.inset.axes.gutter)
        self.add(self.inset, self.numbers, self.rule, self.history)
