"""The ball going down the loss surface."""

import math

from gdcore import Outcome
from gdmanim import LossSurface
from gdmanim.engine.dial import pause, together
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.panel import Inset
from gdmanim.parts.playhead import Playhead
from gdmanim.surface.guides import Probe, rule_card, scrims, step_numbers
from gdplan.plans.surface import SurfacePlan

SLOW_STEPS = 4
WORTH_CLOSING_IN = 1.35  # a magnification
SEE_THROUGH = 0.3  # the surface's opacity while the floor under it is the point


class SurfaceDescent(LectureScene[SurfacePlan]):
    def construct(self) -> None:
        plan, labels, layout = self.plan, self.labels, self.layout
        descent, run = plan.descent, plan.descent.trajectory
        step = Playhead(run)
        numbers = step_numbers(layout.panel, descent, labels, step)
        rule = rule_card(layout.panel.inset(top=numbers.box.height + 40), descent, labels["rate"])
        shade = scrims(layout)

        whole = layout.body._replace(left=layout.body.left - 30, right=numbers.box.left - 6)
        surface = LossSurface(step, relief=plan.relief, **self.inside(whole))
        surface.flat().keep_to(layout.stage)
        sheet, path, minima = surface.content.surface, surface.path, surface.minima
        probe = surface.attach(lambda stage: Probe(stage, plan.tour))
        loss = surface.tag_ball(lambda: descent.styles.loss(run.losses[step.step]))
        first_step, name = surface.mark_first_step(), surface.name_minimum()
        data = Inset(
            layout.panel.inset(top=230, bottom=190),
            plan.subject,
            lambda: run.objective.point(probe.params()),
            run.whole.params[0],
        )
        surface.content.keep_clear.append((rule.box, rule))
        for part in (data.fit, data.errors, path.ball, loss, first_step, minima, name):
            part.hidden()
        path.landed.value = 0
        self.bring_to_back(surface, shade)
        self.add(data, numbers, rule)

        self.beat("floor", pause(0.8), together(probe.appear(), data.fit.appear()))
        self.beat("rise", sheet.appear(0.6), surface.rise())
        self.beat("lines", data.errors.appear(0.4), probe.tour())
        self.beat(
            "start",
            together(data.vanish(), surface.move_into(whole)),
            together(path.ball.appear(0.3), path.landed.to(1, 0.7, lambda share: share**2)),
            together(probe.vanish(0.2), loss.appear(), numbers.appear()),
        )
        self.beat(
            "rule",
            rule.appear(),
            pause(0.8),
            together(sheet.shown.to(SEE_THROUGH, 0.5), first_step.appear()),
            first_step.aimed.to(1, 0.9),
        )

        route = surface.route
        slow = min(SLOW_STEPS, run.steps, math.ceil(route.steps[-1]))
        rest_of_way = [step.fast_forward(plan.relief.terrain.window, 2.5 if route.leaves else 5.5, slow)]
        arrives = descent.outcome not in (Outcome.DIVERGED, Outcome.LOCAL) and route.inside[-1] and not route.leaves
        if (
            arrives
            and not plan.relief.terrain.keys
            and len(minima.nearest)
            and surface.aim(since=slow) > WORTH_CLOSING_IN
        ):
            rest_of_way += [surface.close_in(), shade.appear(1.2)]
        turn = [surface.swing_to_side()] if descent.outcome == Outcome.DIVERGED else []
        self.beat(
            "descent",
            together(rule.vanish(), first_step.vanish(), sheet.appear(0.4), *turn),
            step.one_by_one(range(1, slow + 1), 1.3 if route.leaves else 0.95),
            together(*rest_of_way),
        )
        self.beat("result", minima.appear(), name.appear())
