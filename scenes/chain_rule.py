"""The chain rule: from a nudge of one parameter to the first gradient."""

import numpy as np
from manim import Animation

from gdmanim import FitPlot, View
from gdmanim.engine.dial import Dial, in_turn, linear, pause, together
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import label
from gdmanim.engine.part import fixed
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.typeset import paragraph
from gdmanim.parts.working.chain import Chain
from gdmanim.parts.working.gradient import (
    EVALUATED,
    FOLDED,
    FOR_ONE_ROW,
    PRODUCT,
    RAISED,
    SUMMED,
    SWAPPED,
    TIDIED,
    GradientWorking,
)
from gdmanim.parts.working.one_row import one_row
from gdplan.plans.chain_rule import ChainRulePlan
from gdplan.working.linear.nudges import LEVELS


class ChainRule(LectureScene[ChainRulePlan]):
    def construct(self) -> None:
        plan, body = self.plan, self.layout.body
        widest = [formula for link in plan.ladder.links for formula in (*link.ratios, link.evaluated)]
        self.chain = Chain(body, lambda: plan.ladder, self.look.theme, widest, plan.second)
        self.work = GradientWorking(body, self.chain, plan)
        self.add(self.chain, self.work)
        self.follow_a_nudge()
        self.find_the_derivatives()
        self.multiply_and_average()
        self.put_in_numbers()

    def follow_a_nudge(self) -> None:
        plan, chain, aside = self.plan, self.chain, self.chain.aside
        nudge = plan.ladder.nudges.changes[0, 0] * np.eye(len(plan.start))[plan.parameter]
        tilt = Dial()
        words = paragraph(self.labels["one_row"], (SMALL + 4, SMALL), aside.width, 2, centred=True)
        under = aside._replace(top=aside.bottom - words.ink.height - 8)
        data = FitPlot(plan.scatter, lambda: plan.start + tilt() * nudge, errors=False, **self.inside())
        data.notes = plan.row_notes
        data.ruler = False  # the words under it say how this row is rescaled
        caption = View(lambda room, _: fixed(label(words, room.at(0.5, 0), 0.5, 0)), room=under)
        self.arrange(None, rooms={data: aside._replace(bottom=under.top - 26), caption: under})
        data.attach(one_row, plan.row, plan.start, self.labels)

        self.beat("chain", chain.lit.to(len(chain.cards), 3.2, linear))
        self.beat("ask_how_far", chain.pulse.to(1, 0.8, linear), chain.asked.to(1, 0.4))
        self.beat(
            "nudge",
            chain.pulse.to(1, 0.1 if self.has("ask_how_far") else 0.8, linear),
            together(chain.pulse.to(2, 1.3, linear), tilt.to(1, 1.3)),
            pause(0.9),
            chain.pulse.to(4, 2.2, linear),
        )

    def find_the_derivatives(self) -> None:
        chain, links = self.chain, self.work.links

        def shrink(level: int) -> Animation:
            smaller = together(chain.shrunk.to(level, 0.55), *(link.to(level, 0.55) for link in links))
            return in_turn(smaller, chain.zoomed.to(level, 0.65), pause(0.7))

        self.arrange(None)
        self.beat("ratios", _staggered(1.0, *(link.to(0, 1.4) for link in links)))
        self.beat("outer", pause(0.5), *map(shrink, range(1, LEVELS)), links[2].to(EVALUATED, 1.0))
        self.beat("inner", pause(0.4), _staggered(0.8, links[1].to(EVALUATED, 1.0), links[0].to(EVALUATED, 1.0)))

    def multiply_and_average(self) -> None:
        chain, work = self.chain, self.work
        fold = together(
            chain.number_lines.vanish(0.35),
            work.trail.vanish(0.35),
            *(in_turn(pause(0.15), link.to(FOLDED, 0.8)) for link in work.links),
        )
        self.beat(
            "multiply",
            fold,
            work.chained.to(0, 1.7),
            pause(0.2),
            work.first.to(PRODUCT, 1.5),
            work.in_numbers.appear(0.4),
            pause(0.4),
        )
        self.beat(
            "average",
            together(work.chained.vanish(0.25), work.in_numbers.vanish(0.2), work.first.to(FOR_ONE_ROW, 0.7)),
            work.loss.to(0, 0.3),
            pause(0.5),
            work.first.to(SUMMED, 1.0),
            pause(0.8),
            work.first.to(TIDIED, 1.0),
        )
        self.beat(
            "second",
            work.loss.vanish(0.3),
            together(work.first.to(RAISED, 0.8), chain.swapped.to(1, 0.8), work.links[0].to(SWAPPED, 0.8)),
            pause(0.4),
            work.derivatives[-1].to(0, 0),
            work.derivatives[-1].to(1, 1.4),
        )

    def put_in_numbers(self) -> None:
        work, table, worked = self.work, self.work.table, self.plan.table
        table.filled.value = given = worked.given * len(worked.rows)
        self.beat(
            "row",
            together(*(part.vanish(0.3) for part in (self.chain, work.loss, *work.links))),
            together(*(each.to(len(each.lines) - 2, 0.8) for each in work.derivatives)),
            table.appear(0.4),
            table.filled.to(given + len(worked.headings) - worked.given, 1.6, linear),
        )
        self.beat(
            "rows",
            together(table.filled.to(len(table.cells), 1.4, linear), in_turn(pause(0.9), work.totals.appear())),
            pause(0.3),
            together(*(each.to(len(each.lines) - 1, 1.4) for each in work.derivatives)),
            pause(0.8),
        )
        vector = work.vector
        cleared = together(*(part.vanish(0.35) for part in (table, work.totals, *work.derivatives)))
        self.beat(
            "gradient",
            together(
                cleared,
                vector.gathered.to(1, 1.2),
                in_turn(pause(0.45), together(vector.frame.appear(), vector.picture.appear())),
            ),
            vector.grown.to(1, 1.8, linear),
        )


def _staggered(lag: float, *moves: Animation) -> Animation:
    return together(*(in_turn(pause(lag * index), move) for index, move in enumerate(moves)))
