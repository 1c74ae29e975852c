"""One weight is moved: its slider in the diagram, and the row's loss as a curve over it."""

from collections.abc import Iterator, Mapping

import numpy as np

from gdcore import Window
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY
from gdmanim.engine.marks import Card, Dots, Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdmanim.parts.axes import Axes
from gdmanim.parts.network.diagram import Network
from gdmanim.parts.network.numbers import wire_of
from gdplan.language.phrases import Phrase
from gdplan.look import Role
from gdplan.plans.backprop import BackpropPlan
from gdplan.working.network.nudge import REACH, SWING, Nudge

TRACK = 62  # half the slider's length, where the wire is long enough


def slider(network: Network, plan: BackpropPlan, swung: Dial) -> Part:
    """Hidden at first, under the weight's symbol. `swung` goes from −1 to 1."""

    def draw() -> Iterator[Mark]:
        ends = wire_of(network, plan.place)
        across, down = ends[1] - ends[0]
        track = float(np.clip(across / 2 - 34, 20, TRACK))
        middle = ends.mean(axis=0) + np.array([0, 48 + min(track * abs(down) / max(across, 1), 50)])
        yield Card(Box.centred(middle, 2 * track + 44, 44), Role.BACKGROUND, Role.RULE, 2, 22)
        yield Lines([middle + np.outer([-1, 1], (track, 0))], Role.MUTED, 4)
        yield Dots((middle + np.array([track * swung(), 0]))[None], 13, Role.INK, tag="knob")

    return Part(draw, shown=False)


class CostCurve(Part):
    """The ball is wherever the weight is `swung` to. The `tangent` has the steepness that the chain rule gave."""

    def __init__(self, room: Box, nudge: Nudge, swung: Dial, labels: Mapping[str, Phrase]) -> None:
        super().__init__()
        self.curve, self.swung = nudge.curve, swung
        self.start = start = nudge.curve[len(nudge.curve) // 2]
        costs = nudge.curve[:, 1]
        spread = np.ptp(costs) if np.ptp(costs) > 1e-9 * costs.max() else costs.max() or 1.0
        window = Window.of(nudge.curve[[0, -1], 0], (costs.min() - 0.2 * spread, costs.max() + 0.2 * spread))
        self.axes = axes = Axes(room, [window], labels["weight"], labels["cost"])
        self.reach = window.size[0] / 2
        ends = axes.pixels(start + self.reach * np.outer([-0.6, 0.6], (1, nudge.steepness)))
        words, box = text(labels["steepness"], BODY + 4), axes.box.padded(-24)
        # In the upper corner that the tangent slopes away from.
        side = float(nudge.steepness <= 0)
        self.tangent = Part(
            None,
            fixed(Lines([ends], Role.INK, 4, tag="tangent"), clip=axes.box),
            fixed(label(words, box.at(side, 0), side, 0, plate=True)),
        ).hidden()
        line = fixed(Lines([axes.pixels(nudge.curve)], Role.LOSS, 7, tag="cost-curve"))
        self.add(axes, line, self.tangent, Part(self._draw_ball))

    def _draw_ball(self) -> Iterator[Mark]:
        weight = self.start[0] + self.reach * SWING / REACH * self.swung()
        ball, foot = self.axes.pixels([(weight, np.interp(weight, *self.curve.T)), (weight, self.axes.window.low[1])])
        yield Lines([np.array([ball, foot])], Role.MUTED, 3, dash=(2, 10))
        yield Dots(ball[None], 15, Role.LOSS, Role.INK, tag="ball")
