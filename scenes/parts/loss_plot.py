"""Loss against step, for one descent or several."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdplan.look import Role
from gdplan.numerals import power_ticks
from gdplan.phrases import Phrase
from gdplan.route import drawn_steps
from scenes.engine.box import Box
from scenes.engine.layout import SMALL
from scenes.engine.marks import Dots, Ink, Lines, Mark
from scenes.engine.part import Part, fixed
from scenes.engine.typeset import text
from scenes.parts.axes import TICK_ROOM, TITLE_ROOM, Axes, ticks_up, widest
from scenes.parts.placing import along, beside, leader
from scenes.parts.playhead import Playhead

LOG_SCALE_FROM = 25  # the ratio of the highest loss to the lowest


class LossPlot(Part):
    """The loss axis is logarithmic where a linear one would flatten the curves. It ends at `ceiling`."""

    def __init__(
        self,
        room: Box,
        playheads: Sequence[Playhead],
        labels: Mapping[str, Phrase],
        gutter: float = 0,
        inks: Sequence[Ink] = (Role.LOSS,),
        ceiling: float = np.inf,
    ) -> None:
        super().__init__()
        self.playheads, self.inks = playheads, inks
        losses = np.concatenate([playhead.trajectory.losses for playhead in playheads])
        lowest, top = float(losses.min()), min(float(losses.max()), ceiling)
        self.least = max(lowest, 1e-12 * top)
        self.is_log = lowest >= 0 and self.least > 0 and top / self.least > LOG_SCALE_FROM
        height = room.height - TICK_ROOM - TITLE_ROOM
        if self.is_log:
            low, high = np.log10([self.least, top])
            span = (low - 0.1 * (high - low), high + 0.08 * (high - low))
            found = power_ticks(*span, int(np.clip(height / 40, 3, 6)))
        else:
            size = top - min(lowest, 0.0) or 1.0
            span = (min(lowest - 0.05 * size, 0.0), min(lowest, 0.0) + 1.08 * size)
            found = ticks_up(span, height)
        last = max(*(playhead.trajectory.steps for playhead in playheads), 1)
        self.axes = Axes(
            room,
            [Window.of((-0.025 * last, 1.025 * last), span)],
            labels["step"] if height > 300 else (),
            labels["history_log" if self.is_log else "history"],
            y_ticks=[found],
            whole_x=True,
            gutter=max(gutter, widest(found) + 16),
        )
        self.curves = [self._curve(*pair) for pair in zip(playheads, inks, strict=False)]
        self.add(self.axes, *self.curves)

    def pixels(self, playhead: Playhead, until: int) -> Array:
        steps = drawn_steps(playhead.trajectory.steps, 300).astype(int)
        steps = np.append(steps[steps < until], until)
        losses = playhead.trajectory.losses[steps]
        heights = np.log10(np.maximum(losses, self.least)) if self.is_log else losses
        return self.axes.pixels(np.column_stack([steps, heights]))

    def name_curves(self, names: Sequence[Phrase]) -> list[Part]:
        """A hidden label beside each curve, where it stands furthest from the others."""
        box = self.axes.box
        curves = [along([self.pixels(each, each.trajectory.steps)], 8) for each in self.playheads]
        curves = [curve[box.padded(1).holds(curve)] for curve in curves]
        taken: list[Box] = []
        tags = []
        for index, (name, curve, ink) in enumerate(zip(names, curves, self.inks, strict=False)):
            others = np.vstack([box.corners[:1], *curves[:index], *curves[index + 1 :]])
            anchor = curve[np.linalg.norm(curve[:, None] - others[::3], axis=2).min(axis=1).argmax()]
            plain_name = tuple(replace(span, role=None) for span in name)
            mark = beside(
                text(plain_name, SMALL),
                anchor,
                box,
                distance=20,
                prefer=(1, -1),
                points=np.vstack(curves),
                boxes=taken,
                ink=ink,
            )
            taken.append(mark.box.padded(8))
            tags.append(fixed(leader(mark, anchor), mark).hidden())
        self.add(*tags)
        return tags

    def _curve(self, playhead: Playhead, ink: Ink) -> Part:
        def draw() -> Iterator[Mark]:
            curve = self.pixels(playhead, playhead.step)
            yield Lines([curve], ink, 4, tag="loss-curve")
            yield Dots(curve[-1], 7, ink, Role.BACKGROUND)

        return Part(draw, clip=self.axes.box.padded(8))
