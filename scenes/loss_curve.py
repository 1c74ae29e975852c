"""Each fit is one point on a loss curve."""

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdmanim import FitPlot
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, pause, together
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.curves.curve_trace import CurveTrace
from gdmanim.parts.curves.remarks import over_corner
from gdmanim.plot import PlotView
from gdmanim.readout import FitNumbers, Readout
from gdplan.look import Role, Theme
from gdplan.plans.loss_curve import LossCurvePlan


class TracedCurve(PlotView[CurveTrace]):
    def __init__(self, plan: LossCurvePlan, place: int, value: Dial) -> None:
        super().__init__(None, labels=plan.frame.labels, theme=plan.frame.look.theme)
        self.plan, self.index, self.value = plan, place, value

    def plot(self, room: Box, theme: Theme) -> CurveTrace:
        name, plan = ("first", "second")[self.index], self.plan
        curves = plan.curves[self.index], None if self.index else plan.other
        trace = CurveTrace(room, self.labels[name], self.value, plan.guess[plan.styles.axes[self.index]], *curves)
        return trace.add(over_corner(trace.axes, self.labels[f"{name}_held"], trace.other_axes))

    def standing(self) -> tuple[object, Box, Window]:
        """It glides into the plain loss curve of another scene."""
        axes = self.content.axes
        return ("LossCurve", axes.subject), axes.box, axes.window


class LossCurve(LectureScene[LossCurvePlan]):
    def construct(self) -> None:
        plan, fit, pair = self.plan, self.plan.scatter.fit, list(self.plan.styles.axes)
        values = [Dial(plan.guess[axis]) for axis in pair]
        curves = [TracedCurve(plan, place, value) for place, value in enumerate(values)]
        first, trace = curves[0], curves[0].content

        def params() -> Array:
            point = np.array(plan.guess)
            point[pair] = [value() for value in values]
            return point

        def loss() -> str:
            return plan.other_loss if trace.changed() > 0.5 else plan.styles.loss(float(fit.value(params())))

        data = FitPlot(plan.scatter, params, **self.inside())
        samples = np.tile(plan.guess, (2, 1))
        samples[:, pair] = np.transpose([each.window.span(0) for each in plan.curves])
        losses = [plan.other_loss, *map(plan.styles.loss, fit.value(samples))]
        numbers = [
            *FitNumbers(self.labels, plan.styles, params, float, samples, ()).params,
            Readout(self.labels["total"], loss, Role.LOSS, losses),
        ]
        shapes = first.attach(CurveTrace.offer_shapes)
        named = first.attach(CurveTrace.name_rows, self.labels["one_row"])
        data.attach(trace.ring_rows)
        trace.point.hidden()

        self.arrange(data, numbers=numbers)
        self.arrange(first, left=data, share=0.5, numbers=numbers)
        self.beat("point", trace.point.appear(0.6))
        self.beat("ask_shape", shapes.appear())
        self.beat("first", together(shapes.vanish(0.3), trace.located.to(0, 0.4), trace.sweep(3.2)))
        self.beat("rows", together(named.appear(), trace.take_apart()))
        self.beat("other", trace.change(to_other=True), pause(1.6))
        self.beat("back", trace.rows.vanish(0.3), trace.change(to_other=False))
        if self.has("second"):
            second, again = curves[1], TracedCurve(plan, 0, values[0])
            second.content.located.value = again.content.located.value = 0
            again.content.joined.value = 1
            left, right = ((again, second)[place] for place in plan.styles.order)
            self.beat(
                "second",
                self.rearrange(second, left=data, share=0.5, numbers=numbers),
                second.content.sweep(2.4),
                self.rearrange(right, left=left, share=0.5, numbers=numbers),
            )
