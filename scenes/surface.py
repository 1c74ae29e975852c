"""The ball going down the loss surface."""

import math

from manim import Animation

from gdcore import Outcome
from gdcore.arrays import Array
from gdmanim import Box, LossCurve, LossSurface, View
from gdmanim.engine.dial import in_turn, pause, together
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.playhead import Playhead
from gdmanim.readout import DescentNumbers
from gdmanim.surface.asides import Rooms, rule_card, subject_view
from gdmanim.surface.callouts import HollowRings
from gdmanim.surface.other_ground import OtherGround
from gdmanim.surface.probe import Probe
from gdmanim.surface.scrim import scrims
from gdmanim.surface.sections import Sections, UprightCut
from gdplan.look import Role
from gdplan.plans.surface import SurfacePlan

SLOW_STEPS = 4
WORTH_CLOSING_IN = 1.35  # a magnification


class SurfaceDescent(LectureScene[SurfacePlan]):
    def construct(self) -> None:
        plan, run = self.plan, self.plan.descent.trajectory
        self.step = step = Playhead(run)
        numbers = DescentNumbers(self.labels, plan.descent, step)
        self.numbers = [numbers.step, *numbers.params] if plan.on_parameters else [numbers.step]
        self.rooms = Rooms.of(self.layout, self.numbers)
        self.surface = surface = LossSurface(step, relief=plan.relief, **self.inside(self.rooms.whole))
        surface.keep_to(self.rooms.beside).unswept(plan.tour[0])
        self.loss = surface.tag_ball(lambda: plan.descent.styles.loss(run.losses[step.step])).hidden()
        self.alone: dict[View, Box] = {surface: self.rooms.whole}
        self.shade = scrims(self.layout)
        self.add(self.shade)

        self._sweep_out()
        self._descend()
        self._count_bottoms()

    def _sweep_out(self) -> None:
        plan, surface, rooms = self.plan, self.surface, self.rooms
        first, second = (
            LossCurve(plan.at_start, parameter=axis, windows=[section.window], tangent=False, **self.inside())
            for axis, section in enumerate(plan.sections)
        )
        self.arrange(first, right=second, share=0.5, rooms=self.alone)
        axes = [first.content.axes, second.content.axes]
        sections = surface.attach(Sections, plan.sections, axes, plan.tour[0], plan.descent.styles.roles)
        probe = surface.attach(Probe, plan.tour)

        def fit() -> Array:
            return self.step.trajectory.whole.at(self.step()) if self.step() else probe.among(plan.fits)

        data = subject_view(plan.subject, plan.row_notes, fit, **self.inside(rooms.aside))
        with_data = {**self.alone, data: rooms.aside}
        surface.path.ball.hidden()
        surface.minima.hidden()

        self.beat(
            "floor",
            pause(0.3),
            sections.appear(0.1),
            together(
                self.rearrange(None, rooms=self.alone),
                sections.turned.to(1, 1.5),
                in_turn(pause(1.1), surface.lay_floor(0.4)),
            ),
            probe.appear(0.01),
            self.rearrange(None, rooms=with_data),
        )
        self.beat("rise", surface.sweep(1.8), surface.ground(0.3))
        self.beat("lines", together(sections.vanish(0.4), probe.tour()))
        self.beat(
            "start",
            together(sections.vanish(0.4), probe.lifted.to(1, 0.4)),
            together(probe.vanish(0.2), surface.path.ball.appear(0.01), self.loss.appear()),
            self.rearrange(None, numbers=self.numbers, rooms=with_data),
        )

    def _descend(self) -> None:
        plan, surface, step, route = self.plan, self.surface, self.step, self.surface.route
        arrow, self.name = surface.mark_first_step().hidden(), surface.name_minimum().hidden()
        if self.has("rule"):
            self.beat("rule", *self._bring_rule(), arrow.appear(0.1), arrow.aimed.to(1, 0.8))
        self.beat("ask_steps", arrow.asked.to(1, 0.4))

        slow = min(SLOW_STEPS, step.trajectory.steps, math.ceil(route.steps[-1]))
        first_steps = step.one_by_one(range(1, slow + 1), 1.1 if route.leaves else 0.65)
        rest_of_way = [step.fast_forward(plan.relief.terrain.window, 2.5 if route.leaves else 4.0, slow)]
        if plan.may_close_in and route.inside[-1] and not route.leaves and surface.aim(slow) > WORTH_CLOSING_IN:
            rest_of_way += [surface.close_in(1.1), self.shade.appear(0.6)]
        # The rule stays for the first steps, and the camera then moves once.
        leave = self.rearrange(None, numbers=self.numbers, rooms=self.alone)
        widen = surface.move_into(self.rooms.whole, 1.1 if len(rest_of_way) > 1 else 0.8)
        if self.has("descent") and not self.has("rule"):  # the fit is still beside it, and changes with each step
            self.beat("descent", arrow.vanish(0.3), step.fast_forward(plan.relief.terrain.window, 6.0, 0))
            self.beat("result", leave, widen)
        elif self.has("descent"):
            self.beat("descent", together(arrow.vanish(0.3), first_steps), leave, together(widen, *rest_of_way))
            self.beat("result", surface.minima.appear(), self.name.appear())
        else:
            self.beat("result", leave, widen, surface.minima.appear(), self.name.appear())

    def _bring_rule(self) -> list[Animation]:
        plan, surface, beside = self.plan, self.surface, self.rooms.beside
        turn = [surface.swing_to_side()] if plan.descent.outcome == Outcome.DIVERGED else []
        if not plan.on_parameters:
            return turn
        rule = rule_card(self.rooms.aside, plan.descent, self.labels["rate"], self.look.theme)
        if rule.room.left < beside.right:
            turn.append(surface.move_into(beside._replace(right=rule.room.left - 16), 0.5))
        change = self.rearrange(None, numbers=self.numbers, rooms={**self.alone, rule: rule.room})
        return [together(change, *turn)]

    def _count_bottoms(self) -> None:
        plan, surface = self.plan, self.surface
        if plan.other_ground is None:
            self._start_elsewhere()
            return
        other = OtherGround(plan.other_ground, self.labels, self.layout.body, self.look.theme)
        cut = surface.attach(lambda stage: stage.lay(UprightCut(stage, surface.run.objective.optimum.params)))
        self.beat(
            "elsewhere", together(self.rearrange(other), self.shade.vanish(0.35)), other.roll(2.0), other.names.appear()
        )
        self.beat(
            "bottom",
            together(self._draw_back(0), self.loss.vanish(0), cut.appear(0)),
            self.rearrange(None, rooms=self.alone),
            cut.turned.to(1, 1.6),
        )

    def _start_elsewhere(self) -> None:
        surface = self.surface
        hollows = surface.attach(lambda stage: stage.lay(HollowRings(stage, self.plan.hollows))).hidden()
        playheads = [Playhead(rival) for rival in self.plan.rivals]
        runners = [surface.add_runner(each, Role.INK).hidden() for each in playheads]
        # The numbers and the name belong to one ball, and there are about to be several.
        unnamed = together(self.loss.vanish(0.3), self.name.vanish(0.3), self.rearrange(None, rooms=self.alone))
        self.beat(
            "bottom",
            together(self._draw_back(1.2), unnamed),
            together(hollows.appear(), *(runner.appear() for runner in runners)),
            together(pause(0.1), *(each.fast_forward(self.plan.relief.terrain.window, 2.4, 0) for each in playheads)),
        )

    def _draw_back(self, seconds: float) -> Animation:
        """The shade stays until the surface is out from under the words."""
        return together(
            self.surface.draw_back(seconds), in_turn(pause(0.7 * seconds), self.shade.vanish(0.3 * seconds))
        )
