"""A bar per weight, each with its own part of the gradient, all stepping at once."""

from gdcore import Outcome
from gdmanim import FitPlot, Playhead, View, WeightBars, pause, together
from gdmanim.engine.dial import Dial, linear
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.bars import BarChart, GradientList
from gdmanim.readout import DescentNumbers
from gdplan.plans.weights import WeightsPlan


class Weights(LectureScene[WeightsPlan]):
    def construct(self) -> None:
        plan, step = self.plan, Playhead(self.plan.descent.trajectory)
        numbers, heading = DescentNumbers(self.labels, plan.descent, step), self.labels["gradient"]
        weights = WeightBars(step, bars=plan.bars, arrows=False, singled_out=plan.singled_out, **self.inside())
        gradient = View(lambda room, theme: GradientList(room, plan.bars, step, heading), room=self.layout.body)
        data = FitPlot(plan.scatter, lambda: step.params, errors=False, **self.inside())
        data.notes = plan.row_notes
        bars, progress = weights.content, [numbers.step, numbers.loss]
        key = weights.attach(BarChart.arrow_key, self.labels["gradient_arrows"], self.labels["step_arrows"])
        answered = Dial()
        if plan.furthest is not None:
            weights.attach(BarChart.band, plan.furthest, answered)

        self.arrange(weights, right=data, share=0.6, numbers=progress)
        self.beat("bars", pause(1.0))
        self.arrange(weights, right=gradient, width=GradientList.width_for(plan.bars, heading), numbers=progress)
        self.beat("gradient", together(gradient.content.listed.to(1, 1.6, linear), bars.aimed.to(1, 1.6)))
        self.beat("ask_which", pause(0.2))
        self.beat("arrows", pause(0.4), together(bars.flipped.to(1, 1.4), answered.to(1, 1.4)))
        self.beat("steps", together(answered.to(0, 0.4), step.one_by_one(range(1, plan.slow_until + 1), 0.9)))
        seconds = 2.5 if plan.descent.outcome == Outcome.DIVERGED else 5.0
        self.beat("descent", together(key.vanish(), step.fast_forward(plan.window, seconds)))
        self.arrange(weights, right=data, share=0.6, numbers=progress)
        self.beat("result", bars.aimed.to(0, 0.4))
        self.arrange(weights, numbers=progress)
        self.beat("meaning", bars.singling.to(1, 0.8))
