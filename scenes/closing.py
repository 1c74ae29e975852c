"""The closing card: this run's result, the loop, and the networks that the same loop trains."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, linear, pause, together
from gdmanim.engine.layout import BODY, TITLE
from gdmanim.engine.marks import Arrows, Dots, Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.typeset import shortened, text
from gdmanim.parts.fit_plot import fit_plot
from gdmanim.parts.flow import fitted_flow, placed
from gdmanim.parts.loop import stage_card
from gdplan.geometry.scatter import Scatter
from gdplan.look import Role
from gdplan.plans.closing import ClosingPlan
from gdplan.plans.one_step import STAGES

LAYERS = (3, 6, 7, 6, 2)


class ClosingCard(LectureScene[ClosingPlan]):
    def construct(self) -> None:
        plan = self.plan
        left, right = self.layout.body.columns(0.59, 0.41, gap=64)
        if isinstance(plan.subject, Scatter):
            plot = fit_plot(left, plan.subject, lambda: plan.params)
            plot.errors.hidden()
            result = plot.equation(plan.result, plan.params)
            data = Part(None, plot, result)
        else:
            upper, lower = left.inset(top=90, bottom=140).rows(1, 1)
            result = fixed(label(text(plan.result, 64, width=left.width - 40, centred=True), lower.centre)).hidden()
            data = Part(
                None,
                fixed(*placed(fitted_flow(plan.subject.pieces, upper.width - 40, upper.height, 64, 0.25), upper)),
                result,
            )
        onward = fixed(
            replace(
                self.layout.heading[0], text=shortened(self.labels["onward"], TITLE, self.layout.stage.width, bold=True)
            )
        ).hidden()
        lap, wave = Dial(), Dial(len(LAYERS))
        network, way_back = self._network(left, wave)
        self.add(onward, data, network.hidden(), way_back.hidden(), self._loop(right, lap))

        self.beat("result", pause(0.5), result.appear(0.8))
        self.beat("loop", pause(0.4), *(move for stage in (1, 2, 3) for move in (pause(0.5), lap.to(stage, 0.4))))
        self.beat(
            "networks",
            together(data.vanish(), self.heading.vanish()),
            together(onward.appear(), network.appear(0.8), lap.to(5, 1.6)),
        )
        self.beat("backpropagation", together(way_back.appear(), lap.to(6, 0.5)), wave.to(0, 3.0, linear))

    def _loop(self, room: Box, lap: Dial) -> Part:
        ring = Box.centred(room.centre, min(room.width - 230, 420), 340)
        cards = [Box.centred(corner, 220, 92) for corner in ring.corners]
        sides = (((1, 0.5), (0, 0.5)), ((0.5, 1), (0.5, 0)), ((0, 0.5), (1, 0.5)), ((0.5, 0), (0.5, 1)))
        ends = np.array(
            [
                [one.padded(12).at(*out), two.padded(12).at(*into)]
                for (one, two), (out, into) in zip(pairwise([*cards, cards[0]]), sides, strict=True)
            ]
        )
        names = (
            stage_card(card, self.labels[name], index, lap, self.look.theme)
            for index, (card, name) in enumerate(zip(cards, STAGES, strict=True))
        )
        return Part(None, fixed(Arrows(ends, Role.MUTED, 4.5, halo=0)), *names)

    def _network(self, room: Box, wave: Dial) -> tuple[Part, Part]:
        """`wave` is the layer that the gradient has reached, on its way back from the output."""
        area = room.inset(60, 20, 60, 130)
        layers = [
            np.array(
                [
                    area.at(index / (len(LAYERS) - 1), 0.5 + (node - (count - 1) / 2) / max(LAYERS))
                    for node in range(count)
                ]
            )
            for index, count in enumerate(LAYERS)
        ]
        links = [np.array([(one, two) for one in before for two in after]) for before, after in pairwise(layers)]

        def draw_wave() -> Iterator[Mark]:
            index, share = divmod(wave(), 1)
            if index < len(links) and wave():
                ends = links[int(index)]
                yield Dots(ends[:, 0] + share * (ends[:, 1] - ends[:, 0]), 4.5, Role.LOSS)

        way = np.array([area.at(1, 1), area.at(0, 1)]) + np.array([0, 30])
        name = label(
            text(self.labels["backpropagation"], BODY + 4), way.mean(axis=0) + np.array([0, 50]), ink=Role.LOSS
        )
        network = Part(
            None,
            fixed(Lines(np.vstack(links), Role.RULE, 1.8, opacity=0.8)),
            Part(draw_wave),
            fixed(Dots(np.vstack(layers), 19, Role.GRID, Role.INK)),
        )
        return network, fixed(Arrows(way, Role.LOSS, 6, halo=0), name)
