"""The chain rule, from a parameter to the loss."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Unpack

from manim import Animation

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL, joined_notes
from gdmanim.engine.marks import Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import maths, text
from gdmanim.engine.view import View, Wording
from gdmanim.parts.working.chain import Chain
from gdmanim.plot import AnyRun, Step, playhead_of
from gdplan.explainers.chain import chain_of
from gdplan.language.numerals import numeral
from gdplan.language.phrases import formula, number
from gdplan.look import Role, Theme
from gdplan.plans import chain_rule
from gdplan.standalone import defaults_for
from gdplan.working.linear.ladder import Ladder

FOOT = 140  # under the chain, in design pixels


class ChainDiagram(View[Chain]):
    """For one row at `step`: each quantity between a weight and the row's cost on its own number line, how far a nudge
    moves it, and each link's derivative. Under them is the derivative over all rows. `c2p` takes a quantity's position,
    from 0.
    """

    natural_size = (12.4, 7.0)
    least_size = (11.0, 6.4)

    def __init__(self, run: AnyRun, step: Step = 0, **wording: Unpack[Wording]) -> None:
        super().__init__(**wording)
        self.playhead = playhead_of(run, step)
        self.defaults = defaults_for(self.playhead.trajectory)
        self.defaults.need_linear("ChainDiagram")
        planner, params = self.defaults.planner("chain-rule"), self.playhead.trajectory.params
        plan = self.plan = chain_rule.plan(planner)
        chain = chain_of(planner.run.linear)
        self._ladder_at = lru_cache(maxsize=2)(lambda step: Ladder.of(planner, chain, params[step], plan.row, levels=1))

    def build(self, room: Box, theme: Theme) -> Chain:
        plan, playhead, ladder_at = self.plan, self.playhead, self._ladder_at
        notes = text(joined_notes((plan.frame.labels["one_row"], *self.defaults.notes)), SMALL, width=room.width)
        note = label(notes, (room.left, room.bottom - notes.ink.height - 4), 0, 0, Role.MUTED)
        upper = room._replace(bottom=note.box.top - FOOT)
        widest = [link.evaluated for link in plan.ladder.links]
        chain = Chain(upper, lambda: ladder_at(playhead.step), theme, widest, share=0.27)
        chain.pulse.value = len(chain.cards)
        middle, name = upper.bottom + FOOT / 2, text(plan.frame.labels["all_rows"], SMALL)
        whose = label(name, (chain.cards[0].centre[0], middle), ink=Role.MUTED)
        total = label(maths(plan.lines.named[0], 46), (chain.track.left, middle), 0)

        def draw() -> Iterator[Mark]:
            for place, link in enumerate(chain.ladder().links):
                yield chain.on_link(place, link.evaluated)
            trajectory = playhead.trajectory
            value = numeral(trajectory.objective.gradient(trajectory.params[playhead.step])[plan.parameter])
            written = maths(formula("= {value}", {"value": number(value, Role.SLOPE)}), 46)
            yield label(replace(written, content=value), (total.box.right + 16, middle), 0, tag="gradient")

        return chain.add(fixed(whose, total, note), Part(draw))

    def nudge(self, seconds: float = 3.4) -> Animation:
        """Sends the nudge down the chain afresh."""
        chain = self.content
        return chain.pulse.along(lambda share: share * len(chain.cards), seconds)

    def c2p(self, node: int) -> Array:
        return self.point_at(lambda chain: chain.cards[node].centre)
