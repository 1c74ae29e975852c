"""The chain rule: from a nudge of one parameter to the first gradient."""

from gdmanim import ChainDiagram
from gdmanim.engine.dial import in_turn, linear, pause, together
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.working.gradient import GradientWorking
from gdplan.plans.chain_rule import ChainRulePlan


class ChainRule(LectureScene[ChainRulePlan]):
    def construct(self) -> None:
        plan, body = self.plan, self.layout.body
        room = body.inset(top=16, bottom=0.67 * body.height)
        diagram = ChainDiagram(plan, drop=0.16 * body.height, room=room, theme=self.look.theme)
        chain = diagram.content
        work = GradientWorking(body, chain, plan)
        table = work.table
        self.add(diagram, work)

        self.beat("chain", chain.built.to(len(plan.nodes), 2.8, linear))
        self.beat("nudge", chain.values_shown.to(1, 0.4), diagram.nudge(), pause(0.4))
        self.beat(
            "outer",
            together(chain.values_shown.to(0, 0.3), chain.raised.to(1, 0.7)),
            work.outer.to(0, 0.5),
            pause(1.0),
            work.outer_link.to(0, 1.0),
        )
        self.beat(
            "inner",
            work.outer.vanish(0.3),
            *(
                move
                for line in (work.middle, work.inner)
                for move in (line.to(0, 0.5), pause(0.5), line.to(1, 0.6), pause(0.4))
            ),
            together(work.input_link.to(0, 1.0), work.middle_link.to(0, 1.0)),
        )
        self.beat(
            "multiply",
            together(work.middle.vanish(0.3), work.inner.vanish(0.3)),
            work.product.to(0, 0.6),
            pause(0.7),
            work.product.to(1, 1.5),
        )
        self.beat("average", work.sum_link.to(0, 0.4), work.first.to(0, 1.2), pause(1.0), work.first.to(1, 1.0))
        self.beat(
            "second",
            work.product.vanish(0.3),
            together(work.first.to(2, 0.7), chain.swapped.to(1, 0.7), work.input_link.to(1, 0.7)),
            work.second.to(0, 1.2),
            pause(0.5),
            work.second.to(1, 0.8),
        )
        self.beat(
            "row",
            together(diagram.vanish(0.3), work.on_chain.vanish(0.3)),
            together(work.first.to(3, 0.8), work.second.to(2, 0.8)),
            table.appear(0.4),
            table.filled.to(table.cells_through(0), 2.0, linear),
        )
        self.beat(
            "rows",
            together(table.filled.to(len(table.cells), 1.6, linear), in_turn(pause(1.1), work.totals.appear())),
            pause(0.3),
            together(work.first.to(4, 1.4), work.second.to(3, 1.4)),
            pause(0.6),
        )
