"""Steps that are taken apart into arrows, head to tail."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, in_turn, linear, pause, phase
from gdmanim.engine.marks import Arrows, Label, Mark
from gdmanim.engine.part import Part


class HeadToTail(Part):
    """Each of the `stops` is reached by two arrows. They run through its three `corners`, in its `names`' inks."""

    def __init__(
        self, clip: Box, step: Dial, stops: Sequence[int], corners: Sequence[Array], names: Sequence[Sequence[Label]]
    ) -> None:
        super().__init__(self._draw, clip=clip)
        self.step, self.stops, self.corners, self.names = step, stops, corners, names
        self.drawn = Dial()  # counts the arrows

    def play(self) -> Animation:
        moves = (
            (self.drawn.to(2 * index + 2, 1.6, linear), pause(0.5), self.step.to(stop, 0.7))
            for index, stop in enumerate(self.stops)
        )
        return in_turn(*(move for each in moves for move in each))

    def _draw(self) -> Iterator[Mark]:
        if not self.drawn():
            return
        stop = int(np.ceil(self.drawn() / 2)) - 1
        for index, name in enumerate(self.names[stop]):
            tail, tip = self.corners[stop][index : index + 2]
            if grown := phase(self.drawn() - 2 * stop, index, index + 0.8):
                yield Arrows(np.array([tail, tail + grown * (tip - tail)]), name.ink, 7, tag="memory")
                yield replace(name, opacity=grown)
