"""The side panel: the update rule, the readouts, and loss against step."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from gdcore import Trajectory, Window
from gdcore.arrays import Array
from gdplan.look import PARAMETER_ROLES, Role
from gdplan.numerals import compact, numeral, ticks
from gdplan.numerals import fixed as whole_number
from gdplan.phrases import Formula, Phrase
from gdplan.plan import Descent, Scatter
from gdplan.route import drawn_steps
from scenes.engine.box import Box
from scenes.engine.layout import BODY, SMALL
from scenes.engine.marks import Dots, Label, Lines, Mark, label
from scenes.engine.part import Part, fixed
from scenes.engine.typeset import digits, maths, shortened
from scenes.parts.axes import TICK_ROOM, TITLE_ROOM, Axes, Ticks, ticks_up, widest
from scenes.parts.fit_plot import FitPlot
from scenes.parts.playhead import Playhead

LOG_SCALE_FROM = 25  # the ratio of the highest loss to the lowest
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


def descent_readouts(room: Box, descent: Descent, labels: Mapping[str, Phrase], playhead: Playhead) -> Part:
    trajectory, styles = descent.trajectory, descent.styles

    def parameter(axis: int) -> Callable[[], str]:
        return lambda: styles.params[axis](trajectory.params[playhead.step, axis])

    rows: list[Readout] = [
        (labels["rate"], Role.RATE, lambda: descent.lr),
        (labels["step"], Role.INK, lambda: whole_number(playhead.step, 0)),
        (labels["first"], PARAMETER_ROLES[0], parameter(0)),
        (labels["second"], PARAMETER_ROLES[1], parameter(1)),
        (labels["loss"], Role.LOSS, lambda: styles.loss(trajectory.losses[playhead.step])),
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


class LossScale:
    """The loss axis of a plot against steps: logarithmic where a linear one would flatten the curve."""

    def __init__(self, losses: Array, height: float) -> None:
        self.least = max(float(losses.min()), 1e-12 * float(losses.max()))
        top = float(losses.max()) or 1.0
        self.is_log = losses.min() >= 0 and self.least > 0 and top / self.least > LOG_SCALE_FROM
        self.ticks: Ticks
        if self.is_log:
            low, high = np.log10([self.least, top])
            self.span = (low - 0.1 * (high - low), high + 0.08 * (high - low))
            most = max(3, int(height / 45))
            powers = list(ticks(*self.span, most, whole=True))
            if len(powers) < 3 and high - low < 1.9:
                powers = [
                    p
                    for p in np.log10(np.outer(10.0 ** np.arange(low // 1, high + 1), (1, 3))).ravel()
                    if low <= p <= high
                ]
            self.ticks = {
                power: compact(10**power, 1) if high >= 5 else numeral(10**power, 1) for power in powers
            }
        else:
            bottom = min(0.0, float(losses.min()))
            self.span = (bottom, top + 0.08 * (top - bottom))
            self.ticks = ticks_up(self.span, height)

    def __call__(self, losses: Array) -> Array:
        return np.log10(np.maximum(losses, self.least)) if self.is_log else losses


class LossPlot(Part):
    def __init__(
        self,
        room: Box,
        trajectory: Trajectory,
        labels: Mapping[str, Phrase],
        playhead: Playhead,
        gutter: float = 0,
    ) -> None:
        super().__init__()
        self.trajectory, self.playhead = trajectory, playhead
        self.loss_scale = LossScale(trajectory.losses, room.height - TICK_ROOM - TITLE_ROOM)
        last = max(trajectory.steps, 1)
        self.axes = Axes(
            room,
            [Window.of((-0.025 * last, 1.025 * last), self.loss_scale.span)],
            (),
            labels["history_log" if self.loss_scale.is_log else "history"],
            y_ticks=[self.loss_scale.ticks],
            whole_x=True,
            gutter=max(gutter, widest(self.loss_scale.ticks) + 16),
        )
        self.steps = drawn_steps(trajectory.steps, 300).astype(int)
        self.add(self.axes, Part(self._draw_curve))

    def _draw_curve(self) -> Iterator[Mark]:
        steps = np.append(self.steps[self.steps < self.playhead.step], self.playhead.step)
        curve = self.axes.pixels(np.column_stack([steps, self.loss_scale(self.trajectory.losses[steps])]))
        yield Lines([curve], Role.LOSS, 4, tag="loss-curve")
        yield Dots(curve[-1], 7, Role.LOSS, Role.BACKGROUND)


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
        self.history = LossPlot(history, descent.trajectory, labels, playhead, self.inset.axes.gutter)
        self.add(self.inset, self.numbers, self.rule, self.history)
