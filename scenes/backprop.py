"""Backpropagation: one weight's paths, the sweep that shares their work, and the first gradient."""

import math

from manim import Animation

from gdmanim import FitPlot, View
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, in_turn, linear, pause, smooth, together
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.network_diagram import NetworkDiagram
from gdmanim.parts.network.calculation import Calculation
from gdmanim.parts.network.gradient import GradientWires, Shares, gradient_list, list_width
from gdmanim.parts.network.nudge import CostCurve, slider
from gdmanim.parts.network.numbers import DIMMED, Numbers, pill_width, ringed, spotlit, veil
from gdmanim.parts.network.paths import COST_GAP, Cost, Paths, cost_width, every_path, followed_wire
from gdmanim.parts.writing.blocks import formulas_in
from gdplan.plans.backprop import BackpropPlan

WORKING = 290  # the height of the room under the diagram


class Backpropagation(LectureScene[BackpropPlan]):
    def construct(self) -> None:
        plan, body = self.plan, self.layout.body
        self.upper, self.lower = body.rows(body.height - WORKING - 10, WORKING, gap=10)
        self.dimmed = DIMMED if plan.params.any() else 1.0  # wires of no weight are faint enough
        pill = pill_width(plan.deltas, *plan.nudge.outputs)
        self.diagram = diagram = NetworkDiagram(
            plan.wiring,
            lambda: plan.params,
            pictures=False,
            pill=lambda room: pill if room in (self.whole, self.top) else 0,
            **self.inside(),
        )
        # A network of few layers would be all wire at the full width.
        margin = max(0, body.width - 600 * len(plan.wiring.columns) - cost_width(plan)) / 2
        self.whole = Box(*map(round, body.inset(left=margin, right=margin + cost_width(plan) + COST_GAP)))
        self.top = self.whole._replace(bottom=round(self.upper.bottom))
        self.data = FitPlot(plan.scatter, lambda: plan.params, **self.inside())
        self.data.ruler = False
        self.arrange(diagram, right=self.data, share=0.54)
        self.gradients = diagram.attach(GradientWires, plan.row_gradient, plan.gradient)
        self.numbers = diagram.attach(Numbers, plan.outputs, plan.deltas, plan.nudge)
        self.cost = diagram.attach(Cost, plan, self.labels)
        self.followed = diagram.attach(followed_wire, plan, self.labels["weight"])
        self.nudge_a_weight()
        self.follow_the_paths()
        self.check_the_answer()
        self.sweep_back()
        self.average_the_rows()

    def nudge_a_weight(self) -> None:
        plan, diagram, numbers, network = self.plan, self.diagram, self.numbers, self.diagram.content
        self.data.content.errors_grown.value = 0
        self.beat("pick", self.data.attach(ringed, plan.row).hidden().appear())
        self.arrange(None, rooms={diagram: self.whole})
        self.beat(
            "row",
            together(network.numbered.to(1, 0.6), numbers.entered.to(1, 0.8)),
            numbers.forward_to(network.last, min(0.9 * network.last, 3.2)),
            self.cost.appear(),
        )
        knob = diagram.attach(slider, plan, numbers.swung)
        singling = numbers.singled, self.cost.doubted
        self.beat(
            "weight",
            together(network.wires.shown.to(self.dimmed, 0.7), self.followed.appear(0.7)),
            together(knob.appear(), *(dial.to(1, 0.5) for dial in singling)),
            self.swing(4.0),
        )
        self.arrange(None, rooms={diagram: self.top})
        self.last_link = formulas_in(self.lower, plan.last_link, 54, 2.2).hidden()
        self.add(self.last_link)
        restored = together(knob.vanish(), *(dial.to(0, 0.5) for dial in singling))
        self.beat("cost", together(restored, self.last_link.appear()), pause(3.5))

    def follow_the_paths(self) -> None:
        plan = self.plan
        self.settled = settled = self.diagram.copy().place(self.top).content
        self.paths = paths = Paths(self.lower, settled, Cost(settled, plan, self.labels), plan)
        self.add(paths)
        links = len(plan.links)
        self.beat("path", self.last_link.vanish(0.3), paths.laid.to(links, 1.0 * links, linear))
        self.beat("ask_sign")
        self.beat("multiply", paths.multiplied.to(1, 1.4, linear))
        if plan.sum_of_paths:
            self.beat("ask_paths", paths.others.appear())
            moves = [together(paths.others.vanish(), paths.cleared.to(1, 0.7, linear)), paths.summed.to(1, 0.8, linear)]
            for index in range(1, len(plan.routes)):
                moves += [paths.followed.to(index, 0.5), pause(0.9), paths.summed.to(index + 1, 0.7, linear)]
            self.beat("paths", *moves, pause(0.2), paths.summed.to(paths.stages, 0.8, linear), pause(0.8))

    def check_the_answer(self) -> None:
        plan, body, swung = self.plan, self.layout.body, self.numbers.swung
        room = body.padded(min(0, 1.9 * body.height - body.width) / 2, 0)
        curve = View(lambda room, _: CostCurve(room, plan.nudge, swung, self.labels), room=room)
        leaving = together(self.paths.vanish(0.35), self.rearrange(None, rooms={curve: room}))
        self.beat("check", leaving, self.swing(2.6), curve.content.tangent.appear(), pause(1.5))
        self.arrange(None, rooms={self.diagram: self.whole})

    def sweep_back(self) -> None:
        plan, numbers, network, counted = self.plan, self.numbers, self.diagram.content, Dial()
        self.diagram.attach(lambda each: every_path(each, Cost(each, plan, self.labels), counted))
        self.beat("ask_every", counted.to(1, 4.0, linear))
        self.arrange(None, rooms={self.diagram: self.top})
        shown: list[Part] = []
        for name, spotlight in plan.sweep.items():
            dimming, lit = self.diagram.attach(veil, spotlight), self.diagram.attach(spotlit, spotlight)
            lines = Calculation(self.lower, self.settled, spotlight)
            self.add(lines.set_z_index(1))
            arriving = in_turn(pause(0.3 if shown else 0), together(lit.appear(), lines.appear()))
            moves = [together(*(part.vanish(0.3) for part in shown), dimming.appear(0.3), arriving), lines.gather()]
            if name != "share":
                column = plan.wiring.column_of(spotlight.unit[0])
                turning = network.turned.to(1, 0.9) if name == "back" else numbers.back_to(column, 0.9)
                moves += [pause(0.5), together(lines.delivered.to(1, 0.9, linear), turning)]
            self.beat(name, *moves, pause(1.2))
            shown = [dimming, lit, lines]
        sweeping = min(0.8 * network.last, 3.0)
        self.beat(
            "sweep",
            together(*(part.vanish(0.3) for part in shown), self.followed.vanish()),
            self.rearrange(None, rooms={self.diagram: self.whole}),
            together(
                network.wires.vanish(sweeping),
                self.gradients.swept.to(network.last, sweeping, linear),
                in_turn(pause(0.6), numbers.back_to(0, sweeping - 0.6)),
            ),
        )

    def average_the_rows(self) -> None:
        plan, body, network = self.plan, self.layout.body, self.diagram.content
        upper, lower = body.rows(body.height - 200, 200, gap=10)
        bars = View(lambda room, _: Shares(room, plan, self.labels), room=upper)
        line = View(lambda room, _: formulas_in(room, [plan.over_rows], 48, 1), room=lower)
        about_the_row = network.numbered, self.numbers.entered, network.turned, self.cost.shown
        self.beat("ask_rows", self.followed.appear())
        self.arrange(None, rooms={bars: upper, line: lower})
        self.beat(
            "rows",
            together(self.followed.appear(0), *(dial.to(0, 0) for dial in about_the_row)),  # out of sight
            bars.content.grown.to(1, 1.6),
            bars.content.mean.appear(),
            pause(2.2),
        )
        listed = View(lambda room, _: gradient_list(room, plan), room=body)
        self.arrange(self.diagram, right=listed, width=list_width(plan))
        self.beat("gradient", self.gradients.averaged.to(1, 1.4))

    def swing(self, seconds: float) -> Animation:
        """The weight goes up, down, and back to where it was."""
        return self.numbers.swung.along(lambda share: round(math.sin(math.tau * smooth(share)), 9), seconds)
