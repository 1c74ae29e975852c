"""Each line is one point on a loss curve."""

from collections.abc import Iterator

import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, in_turn, pause, together
from gdmanim.engine.layout import BODY
from gdmanim.engine.marks import Ball, Dots, Lines, Mark
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.typeset import fitting_size
from gdmanim.parts.axes import Axes
from gdmanim.parts.fit_plot import fit_plot
from gdmanim.parts.flow import flow, placed
from gdmanim.parts.readouts import fit_readouts, readouts
from gdplan.look import Role
from gdplan.plans.loss_curve import LossCurvePlan

DOT_EVERY = 10  # of the curve's points


class CurveTrace(Part):
    """One parameter swept over its range, leaving points that become a curve."""

    def __init__(self, room: Box, scene: "LossCurve", axis: int, changed: Dial) -> None:
        super().__init__()
        self.plan, self.axis, self.changed = scene.plan, axis, changed
        plan, name = scene.plan, scene.axis_titles[axis]
        self.value = Dial(plan.guess[axis])
        self.swept, self.joined = Dial(-np.inf), Dial()
        titles = scene.labels["loss"], scene.labels["other_loss"]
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


class LossCurve(LectureScene[LossCurvePlan]):
    def construct(self) -> None:
        plan, fit, changed = self.plan, self.plan.scatter.fit, Dial()
        left, curves, lower = self.layout.beside_data()
        sweeps = [CurveTrace(room, self, axis, changed) for axis, room in enumerate(curves.columns(1, 1, gap=44))]

        def params() -> Array:
            return np.array([each.value() for each in sweeps])

        def loss() -> float:
            return plan.other.loss_at_guess if changed() > 0.5 else float(fit.value(params()))

        numbers_room, formula_room = lower.columns(1, 1 + 0.5 * bool(fit.penalty), gap=44)
        numbers = readouts(numbers_room.padded(0, -44), fit_readouts(self.labels, plan.styles, params, loss), BODY)
        size = fitting_size([plan.own.formula], formula_room.width, 54)
        own, other = (
            fixed(*placed(flow([each.formula], formula_room.width, size, 0), formula_room))
            for each in (plan.own, plan.other)
        )
        self.add(fit_plot(left, plan.scatter, params), *sweeps, numbers, own, other.hidden())

        def change(to_other: bool) -> Animation:
            formulas = in_turn((own if to_other else other).vanish(0.5), (other if to_other else own).appear(0.7))
            return together(changed.to(to_other, 1.2), formulas, *(each.change(to_other) for each in sweeps))

        sweeps[1].hidden()
        self.beat("point", pause(1.0), sweeps[0].point.appear(0.8))
        self.beat("first", sweeps[0].sweep())
        self.beat(
            "second",
            together(sweeps[0].point.vanish(), sweeps[1].appear(), sweeps[1].point.appear()),
            sweeps[1].sweep(),
            sweeps[0].point.appear(0.3),
        )
        self.beat("other", pause(0.6), change(True))
        self.beat("back", change(False))
