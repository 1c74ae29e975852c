"""The line converging beside its point on the loss curves."""

from gdcore import Outcome
from gdmanim import FitPlot, LossCurve, LossHistory
from gdmanim.engine.dial import pause, together
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.curves.slice_plot import SlicePlot
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.rows.other_fits import fan_of_fits, target_fits
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.parts.writing.readouts import descent_readouts
from gdplan.plans.regression import RegressionPlan


class RegressionFit(LectureScene[RegressionPlan]):
    def construct(self) -> None:
        plan, trajectory = self.plan, self.plan.descent.trajectory
        playhead = Playhead(trajectory)
        left, curves, lower = self.layout.beside_data()
        numbers_room, history_room = lower.columns(1, 1, gap=44)

        data = FitPlot(plan.scatter, lambda: playhead.params, **self.inside(left))
        fan = data.attach(fan_of_fits, playhead, plan.window, plan.slow_until)
        batches = trajectory.method.batches
        lit = data.attach(RowsPlot.light_up, lambda: batches.at(playhead.taking)).hidden() if batches else Part()
        equation = data.attach(RowsPlot.equation, plan.equation, trajectory.params[-1])
        targets = data.attach(target_fits, self.labels)
        data.content.errors_grown.value = 0

        diverges, slices = plan.descent.outcome == Outcome.DIVERGED, []
        for axis, room in enumerate(curves.columns(1, 1, gap=44)):
            windows = [each[axis] for each in (plan.slices, plan.closer_slices) if each]
            curve = LossCurve(playhead, parameter=axis, windows=windows, tangent=False, **self.inside(room))
            if diverges or plan.descent.outcome == Outcome.BOUNCING:
                curve.attach(SlicePlot.leave_trail, playhead, ghosts=diverges)
            curve.content.traced.value = 0
            curve.content.point.hidden()
            slices.append(curve.content)
            self.add(curve)
        numbers = descent_readouts(numbers_room.inset(top=-10, bottom=20), plan.descent, self.labels, playhead)
        self.add(data, numbers, LossHistory(playhead, **self.inside(history_room)))

        self.beat("line", pause(1.0), data.content.errors_grown.to(1, 1.4))
        self.beat("curve", *(move for plot in slices for move in (plot.point.appear(), plot.traced.to(1, 1.4))))
        self.beat("tangents", together(*(plot.tangent_grown.to(1, 1.0) for plot in slices)))
        self.beat("steps", lit.appear(0.4), playhead.one_by_one(range(1, plan.slow_until + 1), 1.1))
        self.beat("zoom", pause(1.0), together(*(plot.axes.zoom_to(1, 2.2) for plot in slices)))
        self.beat("descent", targets.appear(), playhead.fast_forward(plan.window, 6.0))
        clearing = [data.content.errors.vanish()] if diverges else [fan.shown.to(0.35, 0.8)]
        self.beat(
            "result",
            together(targets.appear(), lit.vanish(), *clearing, *[equation.appear(0.8)] * (not self.has("units"))),
            pause(1.5),
        )
        self.beat("units", equation.appear(0.8), pause(1.5))
