"""How a rule with a velocity makes a step: what it carries and what is new, head to tail."""

from collections.abc import Sequence

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Label
from gdmanim.engine.typeset import text
from gdmanim.parts.axes import Axes
from gdmanim.parts.maps.head_to_tail import HeadToTail
from gdmanim.parts.placing import along, beside
from gdmanim.parts.playhead import Playhead
from gdplan.language.phrases import Phrase
from gdplan.look import Role

ROLES = (Role.RATE, Role.PREDICTION)


class MemorySteps(HeadToTail):
    def __init__(
        self, axes: Axes, window: Window, playhead: Playhead, stops: Sequence[int], names: Sequence[Phrase]
    ) -> None:
        trajectory = playhead.trajectory
        corners = [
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
        placed = [self._names(each, names, trail, axes) for each in corners]
        super().__init__(axes.box, playhead, stops, corners, placed)
        self.taken = [mark.box.padded(10) for marks in self.names for mark in marks]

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
