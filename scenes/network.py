"""A line fails, and a network does not: one unit, how units add up, and one row's way through."""

from functools import lru_cache

from gdcore.arrays import Array
from gdmanim import FitPlot, NetworkDiagram, View
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, in_turn, linear, pause, together
from gdmanim.engine.layout import LINE
from gdmanim.engine.part import fixed
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.network.key import wire_key
from gdmanim.parts.network.numbers import DIMMED, Numbers, pill_width, ringed, spotlit
from gdmanim.parts.network.one_unit import OneUnit
from gdmanim.parts.writing.flow import extent, fitted_flow, placed
from gdplan.geometry.network.poses import partly_added, straightened
from gdplan.plans.network import NetworkPlan

SHARE = 0.54  # of the width, for the diagram beside the data
WORKING = 120  # the height of one line of arithmetic, with the words under it


class NetworkModel(LectureScene[NetworkPlan]):
    def construct(self) -> None:
        plan, fit = self.plan, self.plan.wiring.fit
        self.added, self.straight = Dial(), Dial()

        @lru_cache(maxsize=1)
        def with_units(added: float) -> Array:
            return partly_added(fit, plan.params, plan.wiring.columns[-2].units, added)

        @lru_cache(maxsize=1)
        def pose(added: float, straight: float) -> Array:
            return straightened(fit, with_units(added), straight)

        def posed() -> Array:
            return pose(self.added(), self.straight())

        self.numbered_room: Box | None = None
        self.diagram = NetworkDiagram(
            plan.wiring,
            lambda: with_units(self.added()),
            posed=posed,
            pill=lambda room: pill_width(plan.outputs) if room == self.numbered_room else 0,
            **self.inside(),
        )
        self.data = FitPlot(plan.scatter, posed, **self.inside())
        self.try_a_line()
        self.meet_one_unit()
        self.add_the_units()
        self.follow_a_row()

    def try_a_line(self) -> None:
        plan, body, glimpse = self.plan, self.layout.body, self.plan.glimpse
        line = FitPlot(plan.line, lambda: plan.line_params, **self.inside())
        line.ruler = False
        is_square = plan.line.kind in ("boundary", "plane")
        room = body.padded(min(0, 1.3 * body.height - body.width) / 2, 0) if is_square else body
        first = FitPlot(glimpse, lambda: glimpse.good_fit, **self.inside()) if glimpse else line
        self.arrange(None, rooms={first: room})
        for plot in (first.content, line.content):
            plot.line.hidden()
            plot.errors_grown.value = 0
        self.beat("data")
        self.beat("ask_line")
        self.arrange(None, rooms={line: room})
        self.beat("line", line.content.line.appear(0.8), pause(0.3), line.content.errors_grown.to(1, 0.9))

    def meet_one_unit(self) -> None:
        plan, diagram = self.plan, self.diagram
        unit = OneUnit(self.layout.body, plan, self.labels, lambda: diagram.content.box_of(0, plan.unit)).hidden()
        self.add(unit.set_z_index(1))
        self.beat("unit", together(self.rearrange(None), in_turn(pause(0.2), unit.appear(0.6))))
        self.beat("bend", unit.aside.to(1, 0.9), unit.graph.appear(0.4), pause(0.4), unit.bent.to(1, 1.8))
        pictured = diagram.content.pictured
        pictured.value = 1
        upper, lower = self.layout.body.rows(self.layout.body.height - LINE, LINE)
        key = View(lambda room, _: wire_key(room, self.labels), room=lower).hidden()
        arriving = self.rearrange(None, rooms={diagram: upper, key: lower})
        self.beat(
            "layer",
            together(unit.around.vanish(0.4), unit.homing.to(1, 1.3), in_turn(pause(0.7), arriving)),
            unit.vanish(0.2),
        )
        self.beat("wires", key.appear())
        self.beat("deeper", pictured.to(diagram.content.last - 1, 1.4, linear))

    def add_the_units(self) -> None:
        plan, network, plot = self.plan, self.diagram.content, self.data.content
        last_hidden = plan.wiring.columns[-2]
        stages = len(last_hidden.units) + int(last_hidden.is_partial)
        plot.errors_grown.value = 0
        self.beat("ask_add")
        self.arrange(self.diagram, right=self.data, share=SHARE)
        each = min(1.3, 5.0 / stages)
        adding = (move for stage in range(stages) for move in (self.added.to(stage + 1, each), pause(0.3)))
        self.beat("add", network.pictured.to(network.last, 0.5), *adding)
        self.beat("added", plot.errors_grown.to(1, 0.7))
        self.beat("ask_bends")
        self.beat("straight", together(self.straight.to(1, 2.6), network.stretched.to(1, 2.6)))

    def follow_a_row(self) -> None:
        plan, diagram, network = self.plan, self.diagram, self.diagram.content
        chosen = self.data.attach(ringed, plan.row).hidden()
        numbers, lit = diagram.attach(Numbers, plan.outputs), diagram.attach(spotlit, plan.working)
        self.beat(
            "row", together(self.straight.to(0, 1.3), network.stretched.to(0, 1.3)), chosen.appear(0.4), pause(0.6)
        )
        body = self.layout.body
        lines = fitted_flow(plan.working.lines, body.width, WORKING, 46, 2.0)
        height = extent(lines).height + 60
        upper, lower = body.rows(body.height - height, height)
        working = fixed(*placed(lines, lower)).hidden()
        self.add(working)
        self.numbered_room = Box(*map(round, upper))
        self.arrange(None, rooms={diagram: self.numbered_room})
        self.beat(
            "sum",
            together(network.numbered.to(1, 0.7), numbers.entered.to(1, 0.7), network.wires.shown.to(DIMMED, 0.7)),
            together(lit.appear(), working.appear()),
            pause(1.2),
            numbers.forward_to(1, 0.8),
        )
        self.beat(
            "forward",
            together(lit.vanish(), network.wires.appear(0.4)),
            numbers.forward_to(network.last, min(0.9 * (network.last - 1), 3.0)),
            pause(1.5),
        )
        self.beat(
            "weights",
            together(working.vanish(), chosen.vanish(), network.numbered.to(0, 0.7), numbers.entered.to(0, 0.4)),
            self.rearrange(diagram, right=self.data, share=SHARE),
        )
