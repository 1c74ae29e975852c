"""What a step is made of, and how it stands to the contour that it leaves."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from gdcore import Trajectory, Window
from gdcore.landscape.field import Field
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import NUMBER
from gdmanim.engine.marks import Arrows, Label, Lines, Mark
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdmanim.parts.axes import Axes
from gdmanim.parts.placing import along, beside
from gdplan.language.phrases import Phrase
from gdplan.look import Role


class StepParts(Part):
    """The first step in `window`, as a change of each parameter, head to tail."""

    def __init__(self, axes: Axes, window: Window, run: Trajectory, names: Sequence[Phrase]) -> None:
        super().__init__(self._draw, clip=axes.box)
        corners = run.params[0] + (run.at(1) - run.params[0]) * np.array([[0, 0], [1, 0], [1, 1]])
        self.corners = start, corner, end = np.clip(axes.pixels(corners, window), -3000, 5000)
        self.roles = [name[0].role or Role.INK for name in names]
        self.drawn = Dial()  # 1 for the first part, and 2 for both
        outline = along([np.array([start, corner, end, start])])
        sides = ((start + corner) / 2, (0, start[1] - end[1])), ((corner + end) / 2, (end[0] - start[0], 0))
        marks: list[Label] = []
        self.taken = [Box.centred(start, 24, 24), Box.centred(end, 30, 30)]
        for name, (middle, outward) in zip(names, sides, strict=True):
            marks.append(beside(text(name, NUMBER), middle, axes.box, prefer=outward, points=outline, boxes=self.taken))
            self.taken.append(marks[-1].box.padded(10))
        self.taken.append(Box.around(self.corners).padded(6))
        self.names = [fixed(mark).hidden() for mark in marks]
        self.add(*self.names)

    def _draw(self) -> Iterator[Mark]:
        for index, role in enumerate(self.roles):
            tail, tip = self.corners[index : index + 2]
            if (share := min(self.drawn() - index, 1)) > 0:
                yield Arrows(np.array([tail, tail + share * (tip - tail)]), role, 7, tag="component")


class OwnContour(Part):
    """The contour through a step's point. `side` marks its right angle with the way up (1), down (−1) or neither."""

    def __init__(
        self, axes: Axes, run: Trajectory, step: Callable[[], int], field: Callable[[int], Field], side: int
    ) -> None:
        super().__init__(self._draw, clip=axes.box, shown=False)
        self.axes, self.run, self.step, self.field, self.side = axes, run, step, field, side

    def _draw(self) -> Iterator[Mark]:
        step, axes = self.step(), self.axes
        lines = self.field(step).contour(self.run.losses[step])
        yield Lines([axes.pixels(line) for line in lines], Role.LOSS, 4, tag="own-contour")
        gradient = self.side * self.run.gradients[step] * (1, -1)
        across, up = axes.window.size / (axes.box.width, axes.box.height)
        if gradient.any() and abs(across / up - 1) < 0.01:
            way = gradient / np.hypot(*gradient)
            sideways = way[::-1] * (1, -1)
            centre = axes.pixels(self.run.params[step])
            corner = centre + 34 * np.array([way, way + sideways, sideways])
            yield Lines([corner], Role.INK, 3, tag="right-angle")
            yield Lines([np.array([centre, centre + 56 * way])], Role.INK, 3)
