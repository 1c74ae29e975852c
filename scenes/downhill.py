"""Descent with one parameter: the tangent says which way, and how far."""

from gdmanim import LossCurve
from gdmanim.engine.dial import Dial, linear, pause, together
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.curves import close_look
from gdmanim.parts.curves.hops import hops_of, stairs_of
from gdmanim.parts.curves.remarks import over_corner
from gdmanim.parts.curves.slice_plot import SlicePlot
from gdmanim.parts.playhead import Playhead, Relay
from gdmanim.readout import FitNumbers, Readout
from gdplan.language.numerals import exact
from gdplan.look import Role
from gdplan.plans.downhill import DownhillPlan

SLOW_STEPS = 4


class Downhill(LectureScene[DownhillPlan]):
    def construct(self) -> None:
        plan, labels = self.plan, self.labels
        approach, gentle, large = map(Playhead, (plan.approach, plan.gentle, plan.large))
        stepping = Relay(gentle, large)
        playhead = Relay(approach, stepping)
        curve = LossCurve(
            playhead, parameter=plan.styles.axes[0], place=0, windows=plan.windows, tangent=False, **self.inside()
        )
        readouts = FitNumbers(
            labels,
            plan.styles,
            lambda: playhead.trajectory.params[playhead.step],
            lambda: playhead.trajectory.losses[playhead.step],
            plan.gentle.params,
            plan.gentle.losses,
        )
        numbers = [readouts.first, readouts.loss]
        rate = Readout(labels["eta"], lambda: exact(stepping.trajectory.lr), Role.RATE, [exact(plan.large.lr)])
        self.arrange(curve, numbers=numbers)

        counted = Dial()
        curve.attach(lambda plot: over_corner(plot.axes, labels["held"]))
        tries = curve.attach(close_look.tries, counted, plan.tries)
        ways, felt = curve.attach(close_look.either_way), curve.attach(close_look.felt, labels)
        triangle = curve.attach(close_look.triangle, plan.triangle, labels)
        rule, worked = curve.attach(close_look.rule_in_hollow, plan.rule, plan.first_step).children
        tighter = Part()
        if plan.tighter is not None:
            tighter = curve.attach(close_look.tighter_curve, plan.tighter, labels["tighter"])
        stairs, leaps = curve.attach(stairs_of, gentle), curve.attach(hops_of, large, Role.RATE).hidden()
        aim = curve.attach(SlicePlot.aim_steps)
        plot = curve.content

        self.beat("search", counted.to(1, 1.4, linear), pause(0.5), counted.to(3, 1.8, linear))
        self.beat("nudge", tries.vanish(), approach.to(1, 1.2))
        self.beat("hold", together(tries.vanish(0.3), playhead.handed_over.to(1, 0.05)), plot.axes.zoom_to(1, 1.5))
        self.beat("ask_which_way", together(plot.curve.vanish(0.5), ways.appear(), felt.appear()))
        self.beat(
            "tangent",
            together(ways.vanish(), felt.vanish(), plot.curve.appear(0.4), plot.tangent_grown.to(2, 1.0)),
            triangle.appear(),
        )
        self.arrange(curve, numbers=[rate, *numbers])
        self.beat(
            "rule",
            together(triangle.vanish(0.3), plot.tangent_grown.to(1, 1.2), plot.axes.zoom_to(0, 1.2)),
            rule.appear(),
            pause(0.6),
            together(worked.appear(), plot.aimed.to(1, 0.8)),
            pause(1.0),
        )
        self.beat(
            "steps",
            together(worked.vanish(1.0), gentle.one_by_one(range(1, SLOW_STEPS + 1), 0.85, 0.8)),
            gentle.to(plan.gentle.steps, 1.2),
        )
        self.beat(
            "large",
            together(stairs.vanish(), aim.vanish(), plot.tangent.vanish(), gentle.to(0, 0.6)),
            stepping.handed_over.to(1, 0.05),
            leaps.appear(0.3),
            large.one_by_one(range(1, plan.large.steps + 1), 0.8, 0.75),
            *([] if plan.tighter is None else [rule.vanish(), tighter.appear()]),
        )
