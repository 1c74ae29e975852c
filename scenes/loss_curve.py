"""Each line is one point on a loss curve."""

import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdmanim import FitPlot
from gdmanim.engine.dial import Dial, in_turn, pause, together
from gdmanim.engine.layout import BODY
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.typeset import fitting_size
from gdmanim.parts.curves.curve_trace import CurveTrace
from gdmanim.parts.writing.blocks import formula_lines
from gdmanim.parts.writing.readouts import fit_readouts, readouts
from gdplan.plans.loss_curve import LossCurvePlan


class LossCurve(LectureScene[LossCurvePlan]):
    def construct(self) -> None:
        plan, fit, changed = self.plan, self.plan.scatter.fit, Dial()
        left, curves, lower = self.layout.beside_data()
        sweeps = [CurveTrace(room, plan, axis, changed) for axis, room in enumerate(curves.columns(1, 1, gap=44))]

        def params() -> Array:
            return np.array([each.value() for each in sweeps])

        def loss() -> float:
            return plan.other.loss_at_guess if changed() > 0.5 else float(fit.value(params()))

        numbers_room, formula_room = lower.columns(1, 1 + 0.5 * bool(fit.penalty), gap=44)
        numbers = readouts(numbers_room.padded(0, -44), fit_readouts(self.labels, plan.styles, params, loss), BODY)
        size = fitting_size([plan.own.formula], formula_room.width, 54)
        own, other = (formula_lines(formula_room, [each.formula], size) for each in (plan.own, plan.other))
        self.add(FitPlot(plan.scatter, params, **self.inside(left)), *sweeps, numbers, own, other.hidden())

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
