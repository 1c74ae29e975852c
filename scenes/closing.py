"""The closing card: this run's result, the loop, and the networks that the same loop trains."""

from gdmanim import FitPlot
from gdmanim.engine.dial import linear, pause, together
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.view import View
from gdmanim.parts.cards.network import NetworkSketch
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.parts.working.loop import LoopRing
from gdmanim.parts.writing.blocks import formulas_in, statement
from gdplan.geometry.scatter import Scatter
from gdplan.plans.closing import ClosingPlan


class ClosingCard(LectureScene[ClosingPlan]):
    def construct(self) -> None:
        plan, layout = self.plan, self.layout
        left, right = layout.body.columns(0.59, 0.41, gap=64)
        subject: View | Part
        if isinstance(plan.subject, Scatter):
            subject = data = FitPlot(plan.subject, lambda: plan.params, errors=False, **self.inside(left))
            result = data.attach(RowsPlot.equation, plan.result, plan.params)
        else:
            upper, lower = left.inset(20, 90, 20, 140).rows(1, 1)
            result = statement(plan.result, lower, 64).hidden()
            subject = Part(None, formulas_in(upper, plan.subject.pieces, 64, 0.25), result)
        onward = fixed(layout.title(self.labels["onward"])).hidden()
        network = NetworkSketch(left, self.labels["backpropagation"]).hidden()
        loop = LoopRing(right, self.labels, self.look.theme)
        lap = loop.current
        self.add(onward, subject, network, loop)

        self.beat("result", pause(0.5), result.appear(0.8))
        self.beat("loop", pause(0.4), *(move for stage in (1, 2, 3) for move in (pause(0.5), lap.to(stage, 0.4))))
        self.beat(
            "networks",
            together(subject.vanish(), self.heading.vanish()),
            together(onward.appear(), network.appear(0.8), lap.to(5, 1.6)),
        )
        self.beat(
            "backpropagation", together(network.way_back.appear(), lap.to(6, 0.5)), network.wave.to(0, 3.0, linear)
        )
