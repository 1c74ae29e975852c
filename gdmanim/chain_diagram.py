"""The chain rule, from a parameter to the loss."""

from collections.abc import Iterator
from typing import Unpack

import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL, joined_notes
from gdmanim.engine.marks import Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import digits, maths, text
from gdmanim.engine.view import Placing, View
from gdmanim.parts.working.chain import Chain
from gdmanim.plot import Descent, Step, playhead_of
from gdplan.language.numerals import numeral
from gdplan.look import Role, Theme
from gdplan.plans.chain_rule import ChainRulePlan
from gdplan.standalone import defaults_for

HEIGHT = 660  # of all that it draws, in design pixels


class ChainDiagram(View[Chain]):
    """Each quantity between the first weight and the loss, with its value at `step` for one row; each link's
    derivative; and the gradient that they make. `c2p` takes a node's position, from 0.

    A lesson's plan may stand for the run: the chain is then bare, and stands `drop` pixels low until it is raised.
    """

    natural_size = (13.2, 5.0)
    least_size = (12.4, 4.9)

    def __init__(
        self, run: Descent | ChainRulePlan, step: Step = 0, *, drop: float = 0, **placing: Unpack[Placing]
    ) -> None:
        super().__init__(**placing)
        self.drop, self.playhead = drop, None
        if isinstance(run, ChainRulePlan):
            self.plan = run
        else:
            self.playhead = playhead_of(run, step)
            self.defaults = defaults_for(self.playhead.trajectory)
            self.defaults.need_data("ChainDiagram")
            self.plan = self.defaults.chain

    def build(self, room: Box, theme: Theme) -> Chain:
        plan, playhead = self.plan, self.playhead
        if playhead is None:
            return self._chain(room, theme)
        room = room.padded(0, (HEIGHT - room.height) / 2)
        chain = self._chain(room, theme)
        chain.numbers = lambda: self.defaults.chain_at(playhead.step)
        chain.built.value, chain.values_shown.value, chain.always_explained = len(plan.nodes), 1, True
        links = [chain.on_link(index, link) for index, link in enumerate(plan.links)]
        chain.numbers_lower = max(0, max(link.box.bottom for link in links) - chain.boxes[0].bottom - 30)
        formula = maths(plan.first_gradient[0], 50)
        start = np.array([room.centre[0] - (formula.width + 200) / 2, room.bottom - 122])

        def draw_gradient() -> Iterator[Mark]:
            trajectory = playhead.trajectory
            value = trajectory.objective.gradient(trajectory.params[playhead.step])[0]
            end = start + np.array([formula.width + 16, 0])
            yield label(digits("=", 44), end, 0)
            yield label(digits(numeral(value), 44), end + np.array([44, 0]), 0, ink=Role.SLOPE, tag="gradient")

        notes = text(joined_notes(self.defaults.notes), SMALL, width=room.width)
        return chain.add(
            fixed(*links),
            fixed(label(formula, start, 0), label(notes, room.at(0.5, 1) - (0, 8), 0.5, 1, Role.MUTED)),
            Part(draw_gradient),
        )

    def nudge(self, seconds: float = 3.4) -> Animation:
        """Sends a small change of the weight down the chain, and leaves each node's own change under it."""
        return self.content.pulse.along(lambda share: share * (len(self.plan.nodes) + 0.5) - 1, seconds)

    def c2p(self, node: int) -> Array:
        return self.point_at(lambda chain: chain.box_of(node).centre)

    def _chain(self, room: Box, theme: Theme) -> Chain:
        plan = self.plan
        chain = Chain(room, plan.nodes, plan.second_node, plan.links, theme, self.drop)
        chain.explain_nudges(plan.frame.labels["one_row"], plan.frame.labels["all_rows"])
        return chain
