"""Backpropagation: one weight's paths, the sweep that shares their work, and the first gradient."""

from manim import Animation

from gdmanim import View
from gdmanim.engine.box import Box
from gdmanim.engine.dial import in_turn, linear, pause, together
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.network_diagram import NetworkDiagram
from gdmanim.parts.network.gradient import GradientWires, Shares, gradient_list, list_width
from gdmanim.parts.network.numbers import DIMMED, Numbers, pill_width, spotlit
from gdmanim.parts.network.paths import COST_GAP, Cost, Paths, cost_width, followed_wire
from gdmanim.parts.writing.blocks import formulas_in
from gdplan.plans.backprop import BackpropPlan

WORKING = 290  # the height of the room under the diagram


class Backpropagation(LectureScene[BackpropPlan]):
    def construct(self) -> None:
        plan, body = self.plan, self.layout.body
        self.upper, self.lower = body.rows(body.height - WORKING - 10, WORKING, gap=10)
        self.dimmed = DIMMED if plan.params.any() else 1.0  # wires of no weight are faint enough
        pill = pill_width(plan.outputs, plan.deltas)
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
        self.arrange(None, rooms={diagram: self.whole})
        self.gradients = diagram.attach(GradientWires, plan.row_gradient, plan.gradient)
        self.numbers = diagram.attach(Numbers, plan.outputs, plan.deltas)
        self.cost = diagram.attach(Cost, plan, self.labels)
        self.followed = diagram.attach(followed_wire, plan, self.labels["weight"])
        self.follow_the_paths()
        self.sweep_back()
        self.average_the_rows()

    def follow_the_paths(self) -> None:
        plan, diagram, numbers, network = self.plan, self.diagram, self.numbers, self.diagram.content
        self.beat(
            "row",
            together(network.numbered.to(1, 0.6), numbers.entered.to(1, 0.8)),
            numbers.forward_to(network.last, min(0.9 * network.last, 3.2)),
            self.cost.appear(),
        )
        self.beat("weight", together(network.wires.shown.to(self.dimmed, 0.7), self.followed.appear(0.7)))
        self.arrange(None, rooms={diagram: self.top})
        settled = diagram.copy().place(self.top).content
        self.paths = paths = Paths(self.lower, settled, Cost(settled, plan, self.labels), plan)
        self.add(paths)
        links = len(plan.links)
        self.beat("path", paths.laid.to(links, 1.0 * links, linear))
        self.beat("ask_sign")
        self.beat("multiply", paths.multiplied.to(1, 1.4, linear))
        if plan.sum_of_paths:
            self.beat("ask_paths", paths.others.appear())
            moves = [together(paths.others.vanish(), paths.summed.to(1, 0.9, linear))]
            for index in range(1, len(plan.routes)):
                moves += [paths.followed.to(index, 0.5), pause(0.9), paths.summed.to(index + 1, 0.7, linear)]
            self.beat("paths", *moves, pause(0.2), paths.summed.to(paths.stages, 0.8, linear), pause(0.8))

    def sweep_back(self) -> None:
        plan, numbers, network = self.plan, self.numbers, self.diagram.content
        self.beat("ask_every", together(self.paths.lit.vanish(), network.wires.appear(0.6)))
        leaving: list[Animation] = [self.paths.vanish(), network.wires.shown.to(self.dimmed, 0.4)]
        for name, spotlight in plan.sweep.items():
            lit, lines = self.diagram.attach(spotlit, spotlight), self.written(name)
            column = plan.wiring.column_of(spotlight.unit[0])
            arriving = {"back": network.turned.to(1, 0.6), "share": pause(0.1)}.get(name, numbers.back_to(column, 1.0))
            self.beat(name, together(*leaving), together(arriving, lit.appear(0.7), lines.appear(0.7)), pause(3.0))
            leaving = [lit.vanish(0.3), lines.vanish(0.3)]
        sweeping = min(0.8 * network.last, 3.0)
        self.beat(
            "sweep",
            together(*leaving, self.followed.vanish()),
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

    def written(self, beat: str) -> Part:
        """Hidden at first: a calculation in symbols and then in numbers, on one line if there is room."""
        lines = formulas_in(self.lower, self.plan.sweep[beat].lines, 52, 0.3).hidden()
        self.add(lines)
        return lines
