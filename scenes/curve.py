"""One parameter: the ball on the loss curve."""

from collections.abc import Sequence

from gdmanim import FitPlot, LossCurve, View
from gdmanim.engine.dial import Dial, linear, pause, together
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.staging import Support
from gdmanim.parts.curves.close_look import either_way
from gdmanim.parts.curves.hops import hops_of, stairs_of
from gdmanim.parts.curves.lifting import lifted_points
from gdmanim.parts.curves.slice_plot import SlicePlot
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.writing.blocks import formulas_in
from gdmanim.readout import DescentNumbers
from gdplan.explainers.explainer import Definition
from gdplan.language.phrases import Formula, Phrase
from gdplan.plans.curve import CurvePlan

SLOW_STEPS = 4


class BallOnCurve(LectureScene[CurvePlan]):
    def construct(self) -> None:
        plan, playhead = self.plan, Playhead(self.plan.descent.trajectory)
        curve = LossCurve(playhead, windows=[plan.window], tangent=False, **self.inside())
        numbers = DescentNumbers(self.labels, plan.descent, playhead)
        rule = self._written(plan.descent.rule, gap=99)
        if isinstance(plan.subject, Definition):
            usual = Support(above=self._written(plan.subject.pieces, gap=0.25), share=0.84)
            with_rule = Support(right=rule, share=0.68)
        else:
            usual = Support(left=FitPlot(plan.subject, lambda: playhead.params, **self.inside()), share=0.62)
            with_rule = Support(left=rule, share=0.62)
        self.arrange(curve, **usual)  # the numbers wait for the ball
        usual["numbers"], with_rule["numbers"] = numbers.usual, [numbers.rate, *numbers.usual]

        laid, risen = Dial(), Dial()
        points, ways = curve.attach(lifted_points, laid, risen), curve.attach(either_way)
        curve.attach(hops_of if plan.leaps else stairs_of, playhead)
        aim = curve.attach(SlicePlot.aim_steps)
        plot = curve.content
        plot.point.hidden()
        plot.curve.shown.value = 0.25

        slow = min(SLOW_STEPS, playhead.trajectory.steps)
        self.beat("floor", laid.to(1, 1.4, linear))
        self.beat("rise", risen.to(1, 1.8), plot.curve.appear(0.8))
        self.beat("start", points.vanish(), together(plot.point.appear(), self.rearrange(curve, **usual)))
        self.beat("ask_which_way", ways.appear())
        self.beat("tangent", together(ways.vanish(), plot.tangent_grown.to(1, 1.0)))
        if self.has("rule"):
            self.arrange(curve, **with_rule)
            self.beat("rule", together(plot.tangent_grown.to(1, 0.8), plot.aimed.to(1, 0.8)), pause(1.5))
            self.arrange(curve, **usual)
        self.beat(
            "descent",
            playhead.one_by_one(range(1, slow + 1), 0.9, 0.8),
            together(aim.vanish(), playhead.fast_forward(plan.stretch, 3.0, slow)),
        )
        self.beat("result", pause(1.0))

    def _written(self, pieces: Sequence[Formula | Phrase], gap: float) -> View:
        return View(lambda room, _: formulas_in(room, pieces, 60, gap), theme=self.look.theme)
