"""Descent with one parameter: the tangent says which way, and how far."""

from collections.abc import Iterator

import numpy as np

from gdmanim.engine.dial import Dial, pause, together
from gdmanim.engine.marks import Arrows, Mark
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.typeset import fitting_size
from gdmanim.parts.fit_plot import fit_plot
from gdmanim.parts.flow import fitted_flow, flow, placed
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.readouts import Readout, fit_readouts, readouts
from gdmanim.parts.slice_plot import SlicePlot
from gdplan.language.numerals import exact
from gdplan.look import Role
from gdplan.plans.downhill import DownhillPlan


class Downhill(LectureScene[DownhillPlan]):
    def construct(self) -> None:
        plan = self.plan
        gentle, large = Playhead(plan.gentle), Playhead(plan.large)
        second_try, aimed = Dial(), Dial()

        def playhead() -> Playhead:
            return large if second_try() else gentle

        def now(record: str) -> np.ndarray:
            return getattr(playhead().trajectory, record)[playhead().step]

        left, curve_room, lower = self.layout.beside_data()
        numbers_room, rule_room = lower.columns(0.5, 0.5, gap=36)
        titles = self.labels["first"], self.labels["loss"]
        curve = SlicePlot(curve_room, [plan.window], titles, 0, playhead)
        curve.tangent_ink = Role.INK
        gentle_trail, large_trail = curve.leave_trail(gentle), curve.leave_trail(large).hidden()

        def draw_step() -> Iterator[Mark]:
            head = playhead()
            tail, tip = curve.pixel_of(head.trajectory.params[head.taking : head.taking + 2])
            yield Arrows(
                np.array([tail, (tail[0] + aimed() * (tip[0] - tail[0]), tail[1])]),
                Role.SLOPE,
                6,
                opacity=min(1, 5 * aimed()),
            )

        first, second, loss = fit_readouts(
            self.labels, plan.styles, lambda: now("params"), lambda: float(now("losses"))
        )
        later: list[Readout] = [
            (self.labels["steepness"], Role.INK, lambda: plan.steepness(now("gradients")[0])),
            (self.labels["rate"], Role.RATE, lambda: exact(playhead().trajectory.lr)),
        ]
        numbers = readouts(
            numbers_room.inset(top=-10, bottom=10), [(self.labels["held"], *second[1:]), first, loss, *later]
        )
        steepness, rate = (row.hidden() for row in numbers.submobjects[3:] if isinstance(row, Part))
        size = fitting_size([plan.first_step], rule_room.width - 30, 40)
        working = placed(flow([plan.first_step], rule_room.width - 30, size, 0), rule_room.inset(bottom=20), 0.5, 1)
        above = rule_room._replace(top=rule_room.top - 20, bottom=working[0].box.top - 16)
        rule = fixed(*placed(fitted_flow([plan.rule], above.width, above.height, 54, 0), above)).hidden()
        worked = fixed(*working).hidden()
        curve.behind.add(Part(draw_step))
        self.add(fit_plot(left, plan.scatter, lambda: playhead().params), curve, numbers, rule, worked)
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
            second_try.to(1, 0.05),
            together(large_trail.appear(0.3), aimed.to(1, 0.6)),
            large.one_by_one(range(1, plan.large.steps + 1), 1.0, 0.8),
        )
