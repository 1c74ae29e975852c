"""A loss curve, traced point by point."""

from collections.abc import Iterator

import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, in_turn, together
from gdmanim.engine.marks import Ball, Dots, Lines, Mark
from gdmanim.engine.part import Part
from gdmanim.parts.axes import Axes
from gdplan.look import Role
from gdplan.plans.loss_curve import LossCurvePlan

DOT_EVERY = 10  # of the curve's points


class CurveTrace(Part):
    """One parameter swept over its range, leaving points that become a curve."""

    def __init__(self, room: Box, plan: LossCurvePlan, axis: int, changed: Dial) -> None:
        super().__init__()
        self.plan, self.axis, self.changed = plan, axis, changed
        labels = plan.frame.labels
        name = labels[("first", "second")[axis]]
        self.value = Dial(plan.guess[axis])
        self.swept, self.joined = Dial(-np.inf), Dial()
        titles = labels["loss"], labels["other_loss"]
        pairs = list(zip((plan.own, plan.other), titles, strict=True))
        gutter = max(Axes(room, [each.windows[axis]], name, title).gutter for each, title in pairs)
        self.own, self.other = (Axes(room, [each.windows[axis]], name, title, gutter=gutter) for each, title in pairs)
        self.point = Part(self._draw_point).hidden()
        self.add(self.own, self.other.hidden(), Part(self._draw_curve, clip=self.own.box), self.point)

    def sweep(self) -> Animation:
        low, high = self.plan.own.curves[self.axis][[0, -1], 0]
        across = together(
            self.value.to(high, 2.6), in_turn(self.swept.along(lambda _: low, 0), self.swept.to(high, 2.6))
        )
        return in_turn(
            self.value.to(low, 0.8),
            across,
            together(self.joined.to(1, 0.8), self.value.to(self.plan.guess[self.axis], 0.9)),
        )

    def change(self, to_other: bool) -> Animation:
        leaving, coming = (self.own, self.other) if to_other else (self.other, self.own)
        return in_turn(leaving.vanish(0.5), coming.appear(0.7))

    def _curve(self) -> Array:
        own, other = (
            self.own.pixels(self.plan.own.curves[self.axis]),
            self.other.pixels(self.plan.other.curves[self.axis]),
        )
        return own + self.changed() * (other - own)

    def _draw_curve(self) -> Iterator[Mark]:
        curve, passed = self._curve(), self.plan.own.curves[self.axis][:, 0] <= self.swept()
        yield Lines([curve], Role.LOSS, 4.5, opacity=self.joined(), tag=f"slice{self.axis}")
        yield Dots(curve[::DOT_EVERY][passed[::DOT_EVERY]], 6, Role.LOSS, opacity=1 - self.joined())

    def _draw_point(self) -> Iterator[Mark]:
        values = self.plan.own.curves[self.axis][:, 0]
        yield Ball(
            np.array([np.interp(self.value(), values, column) for column in self._curve().T]),
            14,
            tag=f"point{self.axis}",
        )
