"""Plain descent in a ravine, and three ways through it: momentum, a rate per parameter, and Adam."""

from functools import partial

from manim import Animation

from gdmanim import ContourMap, View
from gdmanim.engine.dial import Dial, in_turn, linear, pause, together
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.maps.path import minimum_sight
from gdmanim.parts.ravine import working
from gdmanim.parts.ravine.ground import Lane, RavineMap, running
from gdmanim.parts.ravine.tally import Tally
from gdmanim.readout import Readout, counter
from gdplan.plans.momentum import RUNNERS, MomentumPlan

DIMMED, FAINT = 0.38, 0.16
ALIGNED, SLANTED = -2, -1  # among the poses


class MomentumDescent(LectureScene[MomentumPlan]):
    def construct(self) -> None:
        plan = self.plan
        self.ravine = RavineMap(plan, **self.inside())
        self.steps = {name: Dial() for name in plan.laps}
        self.lanes = {name: self.ravine.attach(Lane, name, step) for name, step in self.steps.items()}
        self.counts = {name: self._count(name) for name in plan.laps}
        #: The pose in which plain descent and momentum are run.
        self.first = int(plan.ravine.is_reshaped)
        self._problem()
        self._summing()
        self._momentum()
        self._scaling()
        self._slant()

    def _problem(self) -> None:
        plan, ravine, steps = self.plan, self.ravine, self.steps
        if plan.overview:
            whole = ContourMap(plan.overview, **self.inside())
            self.arrange(whole)
            self.beat("closer", whole.attach(minimum_sight, plan.overview.objective.optimum.params).appear(0.8))
        self.arrange(ravine)
        ways, self.ends = ravine.attach(working.two_ways, self.first), ravine.attach(working.end_names, self.first)
        self.ends.hidden()
        points = ravine.content.points_of_note.hidden()
        if plan.ravine.is_reshaped:
            self.beat("ravine", pause(0.5))
            self.beat("reshape", ravine.content.turn_to(1, 2.8), ways.appear(0.6))
        else:
            self.beat("ravine", pause(0.6), ways.appear(0.8))
        leaving = [ways, *self._at_own_rate(ways, points)]
        self._show_count("gd")
        leaps = (steps["gd"].to(step, 0.62 * 0.9**step) for step in range(1, plan.summed + 1))
        self.rule = ravine.attach(working.rule_card, "gd", self.first, ["gd_rate"])
        arriving = (part.appear() for part in (points, self.ends, self.rule))
        self.beat("zigzag", together(*(part.vanish() for part in leaving), *arriving), *leaps)
        self.beat("crawl", running(steps["gd"], plan.laps["gd"], 4.0, plan.summed))
        self.beat("ask_rate", pause(0.2))
        self._show_count("bold")
        self.bold_name = ravine.attach(working.lap_name, "bold", self.first)
        self.beat(
            "bolder",
            together(self.lanes["gd"].shown.to(DIMMED, 0.4), self.ends.vanish(), self.rule.vanish()),
            steps["bold"].to(plan.laps["bold"].steps, 3.2, linear),
            self.bold_name.appear(),
        )

    def _at_own_rate(self, ways: Part, points: Part) -> list[Part]:
        """Returns what it leaves on the map."""
        lap = self.plan.laps.get("own")
        if not lap:
            self.beat("own", pause(0.2))
            return []
        name = self.ravine.attach(working.lap_name, "own", self.first)
        self._show_count("own")
        self.beat("own", together(ways.vanish(), points.appear()), running(self.steps["own"], lap, 4.0), name.appear())
        return [name, self.lanes["own"]]

    def _summing(self) -> None:
        self.parts = parts = self.ravine.attach(working.SummedSteps, self.first)
        plain = self.lanes["gd"]
        self.arrange(self.ravine)
        self.beat(
            "parts",
            together(self.lanes["bold"].vanish(), self.bold_name.vanish(), plain.shown.to(FAINT, 0.4)),
            parts.parted.to(1, 3.4, linear),
        )
        self.beat("ask_sum", pause(0.2))
        self.beat("sum", parts.gathered.to(1, 2.8, linear), pause(0.3), parts.added.to(1, 1.0), pause(1.2))

    def _momentum(self) -> None:
        plan, ravine, step = self.plan, self.ravine, self.steps["momentum"]
        settings = ["beta", "momentum_rate"]
        self.rule = ravine.attach(working.rule_card, "momentum", self.first, settings)
        carried = ravine.attach(working.carried_steps, self.first, step, settings)
        self._show_count("momentum")
        before = plan.remembered.start - 1
        opening = step.to(before, min(0.5 * before, 2.6), linear)
        self.beat("velocity", self.parts.vanish(), self.rule.appear(0.7), pause(1.0), opening)
        self.beat("memory", carried.play())
        self.beat(
            "momentum",
            together(carried.vanish(0.3), self.lanes["gd"].shown.to(DIMMED, 0.3)),
            running(step, plan.laps["momentum"], 3.8, plan.remembered.stop - 1),
        )
        self.heavy_name = ravine.attach(working.lap_name, "heavy", self.first)
        if self.has("heavy"):
            self._show_count("heavy")
            self.beat(
                "heavy",
                together(self.rule.vanish(), self.lanes["gd"].vanish(), self.lanes["momentum"].shown.to(DIMMED, 0.4)),
                self.steps["heavy"].to(plan.laps["heavy"].steps, 3.6, linear),
                self.heavy_name.appear(),
            )

    def _scaling(self) -> None:
        plan, ravine, lanes = self.plan, self.ravine, self.lanes

        def cleared() -> Animation:
            leaving = (self.rule, self.heavy_name, lanes["heavy"], lanes["gd"], lanes["momentum"])
            return together(*(part.vanish() for part in leaving))

        parts = ravine.attach(working.EvenedParts, ALIGNED)
        rules = {
            name: ravine.attach(working.rule_card, name, ALIGNED, [f"{name}_beta", f"{name}_rate"])
            for name in ("rmsprop", "adam")
        }
        self.arrange(ravine)
        self.beat("align", cleared(), ravine.content.turn_to(ALIGNED))
        self.beat("uneven", cleared(), pause(0.4), parts.grown.to(1, 1.2))
        self.beat("divide", rules["rmsprop"].appear(0.7), pause(1.2), parts.evened.to(1, 1.8, linear))
        self._show_count("rmsprop")
        self.beat(
            "rmsprop",
            self.steps["rmsprop"].to(1, 0.8),
            together(parts.vanish(), lanes["gd"].shown.to(FAINT, 0.4)),
            running(self.steps["rmsprop"], plan.laps["rmsprop"], 3.4, 1),
        )
        self.arrange(ravine)
        self.beat(
            "both",
            together(
                rules["rmsprop"].vanish(), *(lanes[name].shown.to(DIMMED, 0.6) for name in ("momentum", "rmsprop"))
            ),
            rules["adam"].appear(0.7),
        )
        hats = ravine.attach(working.last_line_ring, "adam", ALIGNED, ["adam_beta", "adam_rate"])
        self.beat("hats", hats.appear())
        self._show_count("adam")
        self.beat("adam", hats.vanish(0.3), running(self.steps["adam"], plan.laps["adam"], 3.8))
        self.rule = rules["adam"]

    def _slant(self) -> None:
        plan, lanes = self.plan, self.lanes
        slanted = {name: self.steps.get(f"{name}_slanted") or Dial() for name in RUNNERS}
        tally = View(partial(Tally, plan, self.steps, slanted), theme=self.look.theme)

        def light(*bright: str, rest: float = DIMMED) -> Animation:
            on = ("gd", "momentum", "rmsprop_slanted", "adam_slanted")
            return together(*(lanes[name].shown.to(1 if name in bright else rest, 0.5) for name in on))

        def stand_together() -> Animation:
            if tally in self.stage.rooms:
                return pause(0)
            arrangement = self.rearrange(self.ravine, right=tally, width=min(640, 0.4 * self.layout.body.width))
            return in_turn(self.rule.vanish(0.3), together(arrangement, *(lanes[name].appear() for name in RUNNERS)))

        if self.has("ask_turn"):
            self.beat("ask_turn", stand_together())
        self.beat(
            "turn",
            stand_together(),
            together(lanes["rmsprop"].vanish(), lanes["adam"].vanish()),
            self.ravine.content.turn_to(SLANTED, 3.0),
            together(*(slanted[name].to(plan.laps[name].steps, 0.8) for name in ("gd", "momentum"))),
        )
        for beat, name in (("mixed", "rmsprop_slanted"), ("again", "adam_slanted")):
            self.beat(beat, light(name, rest=FAINT), running(self.steps[name], plan.laps[name], 4.2))
        self.beat("result", light("momentum", "rmsprop_slanted", "adam_slanted"), pause(2.0))

    def _count(self, name: str) -> Readout:
        """Of a lap's steps."""
        return counter(self.labels["step"], lambda: int(self.steps[name]() + 1e-9), self.plan.laps[name].steps)

    def _show_count(self, name: str) -> None:
        self.arrange(self.ravine, numbers=[self.counts[name]])
