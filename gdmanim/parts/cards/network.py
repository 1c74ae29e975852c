"""A network of no particular size, with a gradient that flows back through it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, in_turn, linear, pause, together
from gdmanim.engine.layout import BODY
from gdmanim.engine.marks import Arrows, Dots, Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdplan.language.phrases import Phrase
from gdplan.look import Role

LAYERS = (3, 6, 7, 6, 2)


class NetworkSketch(Part):
    """`signal` is how far a row has come toward the output, and `wave` how far the gradient has yet to go back."""

    def __init__(self, room: Box, way_name: Phrase) -> None:
        super().__init__()
        self.signal, self.wave = Dial(), Dial(1)
        self.lit = [Dial() for _ in LAYERS[1:]]  # a dial each, so that the links rest while the wave moves
        area = room.inset(60, 0, 60, 100)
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
            for reached, ink in ((self.signal(), Role.PREDICTION), (self.wave(), Role.LOSS)):
                if 0 < reached < 1:
                    index, share = divmod(reached * len(links), 1)
                    ends = links[int(index)]
                    yield Dots(ends[:, 0] + share * (ends[:, 1] - ends[:, 0]), 5, ink)

        def layer(ends: Array, lit: Dial) -> Part:
            return Part(lambda: [Lines(ends, Role.LOSS if lit() else Role.RULE, 1.8, opacity=0.6 if lit() else 0.8)])

        way = np.array([area.at(1, 1), area.at(0, 1)]) + np.array([0, 30])
        name = label(text(way_name, BODY + 4), way.mean(axis=0) + np.array([0, 50]), ink=Role.LOSS)
        self.way_back = fixed(Arrows(way, Role.LOSS, 6, halo=0), name).hidden()
        self.add(
            *map(layer, links, self.lit),
            Part(draw_wave),
            fixed(Dots(np.vstack(layers), 19, Role.GRID, Role.INK)),
            self.way_back,
        )

    def flow_back(self, seconds: float) -> Animation:
        """Each layer's links stay lit once the gradient has passed."""
        each = seconds / len(self.lit)
        lighting = (move for lit in self.lit[::-1] for move in (pause(0.9 * each), lit.to(1, 0.1 * each)))
        return together(self.wave.to(0, seconds, linear), in_turn(*lighting))
