"""The fit converging beside its point on the loss curve."""

from gdcore import Outcome
from gdmanim import FitPlot, LossCurve, LossHistory
from gdmanim.engine.box import Box
from gdmanim.engine.dial import pause, together
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.staging import rooms_for
from gdmanim.engine.view import View
from gdmanim.parts.curves.lowest_level import lowest_level
from gdmanim.parts.curves.remarks import over_corner
from gdmanim.parts.curves.slice_plot import SlicePlot
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.rows.guides import glow_at, glowing_fit, question_mark
from gdmanim.parts.rows.other_fits import TargetFits, fan_of_fits
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.readout import DescentNumbers
from gdplan.plans.regression import RegressionPlan


class RegressionFit(LectureScene[RegressionPlan]):
    def construct(self) -> None:
        plan, trajectory = self.plan, self.plan.descent.trajectory
        playhead, diverges = Playhead(trajectory), plan.descent.outcome == Outcome.DIVERGED
        numbers = DescentNumbers(self.labels, plan.descent, playhead).usual
        data = FitPlot(plan.scatter, lambda: playhead.params, **self.inside())
        curve, *others = curves = [self._curve(playhead, place) for place in range(len(plan.slices))]
        self.arrange(data, right=curve, share=0.5, numbers=numbers)

        fan = data.attach(fan_of_fits, playhead, plan.window, plan.slow_until)
        batches = trajectory.method.batches
        lit = data.attach(RowsPlot.light_up, lambda: batches.at(playhead.taking)).hidden() if batches else Part()
        equation = data.attach(RowsPlot.equation, plan.equation, trajectory.params[-1])
        targets = data.attach(TargetFits, self.labels, trajectory.params[plan.slow_until])
        glow, doubt = data.attach(glowing_fit), data.attach(question_mark, trajectory.params[plan.slow_until])
        opened = data.content.opened
        data.content.errors_grown.value, widest = 0, float(plan.scatter.opening is not None)
        opened.value = 0 if plan.pulls_back else widest
        for each in curves if plan.pulls_back and plan.closer_slices else ():
            each.content.axes.view.value = 1
        # The rows are seen closer as soon as the fit is among them.
        closest = 0 if plan.scatter.shows(trajectory.params[plan.slow_until]) and not plan.pulls_back else widest
        for each in curves if diverges or plan.descent.outcome == Outcome.BOUNCING else ():
            each.attach(SlicePlot.leave_trail, playhead, ghosts=diverges)
        halo = curve.attach(lambda plot: glow_at(plot.behind, lambda: plot.pixel_of(trajectory.params[0])))
        lowest = curve.attach(lowest_level, self.labels["lowest"]) if self.has("zoom") else Part()

        self.beat("line", data.content.errors_grown.to(1, 1.2))
        self.beat("curve", glow.appear(0.6), pause(0.4), halo.appear(0.6))
        if others:
            halves = rooms_for(self.layout, data, {"right": curve, "share": 0.5, "numbers": numbers})
            stacked: dict[View, Box] = dict(zip(curves, halves[curve].rows(1, 1, gap=20), strict=True))
            self.arrange(data, right=curve, share=0.5, numbers=numbers, rooms=stacked)
        tangents = (each.content.tangent_grown.to(1, 0.9) for each in curves)
        self.beat("tangents", together(glow.vanish(), halo.vanish(), *tangents))
        preparing = [lit.appear(0.3)]
        if plan.pulls_back:
            preparing += [opened.to(widest, 1.2), *(each.content.axes.zoom_to(0, 1.2) for each in curves)]
        self.beat("steps", together(*preparing), playhead.one_by_one(range(1, plan.slow_until + 1), 0.9))
        self.arrange(data, right=curve, share=0.5, numbers=numbers)
        self.beat("ask_done", doubt.appear())
        self.beat(
            "zoom",
            doubt.vanish(0.2),
            together(opened.to(closest, 1.8), targets.best.appear(), curve.content.axes.zoom_to(1, 1.8)),
            lowest.appear(0.4),
        )
        self.beat(
            "descent", together(opened.to(closest, 1.2), targets.best.appear(), playhead.fast_forward(plan.window, 5.2))
        )
        if not diverges and trajectory.steps:
            self.arrange(data, right=LossHistory(playhead, **self.inside()), numbers=numbers)
        clearing = data.content.errors.vanish() if diverges else fan.vanish(0.8)
        written = [] if self.has("units") else [equation.appear(0.8)]
        # A fit that has arrived lies on the best one, and is clearer alone.
        best = targets.best.vanish() if plan.descent.outcome.arrived else targets.best.appear()
        self.beat(
            "result",
            *([opened.to(0, 1.2)] if closest else []),
            together(best, targets.truth.appear(), lit.vanish(), clearing, *written),
            pause(1.0),
        )
        self.beat("units", equation.appear(0.8), pause(1.5))

    def _curve(self, playhead: Playhead, place: int) -> LossCurve:
        plan, name = self.plan, ("first", "second")[place]
        curve = LossCurve(
            playhead,
            parameter=plan.descent.styles.axes[place],
            windows=[each[place] for each in (plan.slices, plan.closer_slices) if each],
            place=place,
            tangent=False,
            x_label=self.labels[name],
            **self.inside(),
        )
        curve.attach(lambda plot: over_corner(plot.axes, self.labels.get(f"{name}_held", ())))
        return curve
