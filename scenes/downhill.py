"""Descent with one parameter: the tangent says which way, and how far."""

import numpy as np

from gdmanim import FitPlot, LossCurve
from gdmanim.engine.dial import pause, together
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.curves.slice_plot import SlicePlot
from gdmanim.parts.playhead import Playhead, Relay
from gdmanim.parts.writing.blocks import formula_lines, formulas_in
from gdmanim.parts.writing.readouts import Readout, fit_readouts, readouts
from gdplan.language.numerals import exact
from gdplan.look import Role
from gdplan.plans.downhill import DownhillPlan


class Downhill(LectureScene[DownhillPlan]):
    def construct(self) -> None:
        plan = self.plan
        gentle, large = Playhead(plan.gentle), Playhead(plan.large)
        playhead = Relay(gentle, large)
        left, curve_room, lower = self.layout.beside_data()
        numbers_room, rule_room = lower.columns(0.5, 0.5, gap=36)

        data = FitPlot(plan.scatter, lambda: playhead.params, **self.inside(left))
        loss_curve = LossCurve(playhead, windows=[plan.window], tangent=False, **self.inside(curve_room))
        gentle_trail = loss_curve.attach(SlicePlot.leave_trail, gentle)
        large_trail = loss_curve.attach(SlicePlot.leave_trail, large).hidden()
        loss_curve.attach(SlicePlot.aim_steps)
        curve, aimed = loss_curve.content, loss_curve.content.aimed

        def now(record: str) -> np.ndarray:
            return getattr(playhead.trajectory, record)[playhead.step]

        first, second, loss = fit_readouts(
            self.labels, plan.styles, lambda: now("params"), lambda: float(now("losses"))
        )
        later: list[Readout] = [
            (self.labels["steepness"], Role.INK, lambda: plan.steepness(now("gradients")[0])),
            (self.labels["rate"], Role.RATE, lambda: exact(playhead.trajectory.lr)),
        ]
        numbers = readouts(
            numbers_room.inset(top=-10, bottom=10), [(self.labels["held"], *second[1:]), first, loss, *later]
        )
        steepness, rate = (row.hidden() for row in numbers.children[3:])
        worked = formula_lines(rule_room.inset(15, 0, 15, 20), [plan.first_step], 40, (0.5, 1)).hidden()
        above = rule_room._replace(top=rule_room.top - 20, bottom=worked.extent.top - 16)
        rule = formulas_in(above, [plan.rule], 54, 0).hidden()
        self.add(data, loss_curve, numbers, rule, worked)
        curve.point.hidden()

        self.beat("hold", pause(1.5), curve.point.appear(0.7))
        self.beat("tangent", curve.tangent_grown.to(1, 1.0), steepness.appear())
        self.beat(
            "rule",
            together(rule.appear(), rate.appear()),
            pause(1.0),
            together(worked.appear(), aimed.to(1, 0.8)),
            pause(1.2),
        )
        self.beat("steps", worked.vanish(), gentle.one_by_one(range(1, plan.gentle.steps + 1), 1.0, 0.8))
        self.beat(
            "large",
            together(gentle_trail.vanish(), aimed.to(0, 0.3)),
            gentle.to(0, 0.8),
            playhead.handed_over.to(1, 0.05),
            together(large_trail.appear(0.3), aimed.to(1, 0.6)),
            large.one_by_one(range(1, plan.large.steps + 1), 1.0, 0.8),
        )
