"""How a rule with a velocity makes a step: what it carries and what is new, head to tail."""

from collections.abc import Iterator, Sequence

import numpy as np
from manim import Animation

from gdcore import Window
from gdcore.arrays import Array
from gdmanim.engine.dial import Dial, in_turn, linear, pause, phase
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Arrows, Label, Mark
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import text
from gdmanim.parts.axes import Axes
from gdmanim.parts.placing import along, beside
from gdmanim.parts.playhead import Playhead
from gdplan.language.phrases import Phrase
from gdplan.look import Role

ROLES = (Role.RATE, Role.PREDICTION)


class MemorySteps(Part):
    def __init__(
        self, axes: Axes, window: Window, playhead: Playhead, stops: Sequence[int], names: Sequence[Phrase]
    ) -> None:
        super().__init__(self._draw, clip=axes.box)
        self.playhead, self.stops, self.drawn = playhead, stops, Dial()
        trajectory = playhead.trajectory
        self.corners = [
            axes.pixels(
                [
                    trajectory.params[stop - 1],
                    trajectory.params[stop - 1] - trajectory.rates[stop - 1] * trajectory.update_at(stop - 1).carried,
                    trajectory.params[stop],
                ],
                window,
            )
            for stop in stops
        ]
        trail = axes.pixels(trajectory.params[: max(stops, default=0) + 1], window)
        self.names = [self._names(corners, names, trail, axes) for corners in self.corners]
        self.taken = [mark.box.padded(10) for marks in self.names for mark in marks]

    def play(self) -> Animation:
        moves = (
            (self.drawn.to(2 * index + 2, 1.6, linear), pause(0.5), self.playhead.to(stop, 0.7))
            for index, stop in enumerate(self.stops)
        )
        return in_turn(*(move for each in moves for move in each))

    def _names(self, corners: Array, names: Sequence[Phrase], trail: Array, axes: Axes) -> list[Label]:
        busy = along([corners, trail])
        marks: list[Label] = []
        side = np.diff(corners[[0, 2]], axis=0)[0, ::-1] * (1, -1)
        for index, (name, role) in enumerate(zip(names, ROLES, strict=True)):
            middle, taken = corners[index : index + 2].mean(axis=0), [mark.box.padded(10) for mark in marks]
            marks.append(
                beside(
                    text(name, SMALL),
                    middle,
                    axes.box,
                    prefer=side * (1 - 2 * index),
                    points=busy,
                    boxes=taken,
                    ink=role,
                )
            )
        return marks

    def _draw(self) -> Iterator[Mark]:
        if not self.drawn():
            return
        step = int(np.ceil(self.drawn() / 2)) - 1
        for index, (role, name) in enumerate(zip(ROLES, self.names[step], strict=True)):
            tail, tip = self.corners[step][index : index + 2]
            if grown := phase(self.drawn() - 2 * step, index, index + 0.8):
                yield Arrows(np.array([tail, tail + grown * (tip - tail)]), role, 7, tag="memory")
                yield Label(name.text, name.origin, role, plate=True, opacity=grown)
