"""The batches' arrows at one point, and how they average to the true one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import BODY
from gdmanim.engine.marks import Arrows, Dots, Ink, Label, Lines, Mark
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import text
from gdmanim.parts.batches.ground import Chart
from gdmanim.parts.placing import along, beside
from gdplan.geometry.maps.batch_ground import CHAIN, FAN, MOST_ARROWS, Fan
from gdplan.language.phrases import Phrase
from gdplan.look import Role

TRUE = Role.INK
ON_THE_MOVE = 8  # arrows at once, as they line up


class ArrowFan(Part):
    """The true arrow is `grown`; `dealt` counts the batches' arrows; `chained` lays them head to tail.

    The `names` are those of the true arrow, of the first batch's, and of the chain.
    """

    def __init__(self, chart: Chart, fan: Fan, ink: Ink, names: Sequence[Phrase] = ()) -> None:
        super().__init__(self._draw, clip=chart.axes.box)
        self.axes, self.fan, self.ink = chart.axes, fan, ink
        self.grown, self.dealt, self.chained = Dial(), Dial(), Dial()
        self.chain = fan.chain
        self.names = self._named(FAN, names[0], names[1]) + self._named(CHAIN, names[0], names[2]) if names else []

    def _named(self, view: int, true_name: Phrase, other_name: Phrase) -> list[Label]:
        """On opposite sides of the two."""
        axes, fan = self.axes, self.fan
        tail, *tips = axes.pixels([fan.point, *fan.tips[:2]], axes.windows[view])
        busy = along([axes.pixels(self.chain, axes.windows[view]), np.array([tips[0], tail, tips[view == FAN]])])
        side = (tips[0] - tail)[::-1] * (1, -1)
        side = side * np.copysign(1, side @ (tips[0] - tips[1]))
        spots = tips[0], tips[1] if view == FAN else (tail + tips[0]) / 2
        marks: list[Label] = []
        for name, spot, way, ink in zip((true_name, other_name), spots, (side, -side), (TRUE, self.ink), strict=True):
            taken = [mark.box.padded(10) for mark in marks]
            words = text(name, BODY, bold=True)
            marks.append(beside(words, spot, axes.box, distance=36, prefer=way, points=busy, boxes=taken, ink=ink))
        return marks

    def _draw(self) -> Iterator[Mark]:
        fan, dealt, chained, grown = self.fan, self.dealt(), self.chained(), self.grown()
        ends = self.axes.pixels([fan.point, fan.point + grown * fan.true])
        true = Arrows(ends, TRUE, 12, halo=2.5, opacity=1 - 0.3 * phase(chained, 0, 0.2), tag="true-way")
        estimates = list(self._estimates(dealt, chained)) if dealt else []
        # The chain must be seen to end on the true arrow's tip.
        yield from [true, *estimates] if chained else [*estimates, true]
        yield Dots(ends[0], 9, Role.INK, Role.BACKGROUND, opacity=phase(grown + dealt, 0, 0.2))
        alone, done = 1 - phase(dealt, 1, 2), phase(chained, 0.85, 1)
        opacities = phase(grown, 0.7, 1) * alone, phase(dealt, 0.7, 1) * alone, done, done
        yield from (replace(name, opacity=each) for name, each in zip(self.names, opacities, strict=False))

    def _estimates(self, dealt: float, chained: float) -> Iterator[Mark]:
        fan, count = self.fan, min(int(np.ceil(dealt)), MOST_ARROWS)
        order = np.arange(count)[:, None]
        moved = np.clip((chained * (count - 1 + ON_THE_MOVE) - order) / ON_THE_MOVE, 0, 1)
        moved = moved * moved * (3 - 2 * moved)
        tips = fan.point + np.clip(dealt - order, 0, 1) * fan.ways[:count]
        tails = fan.point + moved * (self.chain[:count] - fan.point)
        ends = self.axes.pixels(np.stack([tails, tips + moved * (self.chain[1 : count + 1] - tips)], axis=1))
        if len(fan.ways) > MOST_ARROWS:
            yield Lines(
                [self.axes.pixels(self.chain[count:])], self.ink, 6, opacity=phase(chained, 0.8, 1), tag="chain"
            )
        crowded = phase(dealt, 1, 6)
        yield Arrows(ends, self.ink, 10 - 5.5 * crowded + 2.5 * chained, tag="batch-ways")
        if 1 < dealt < min(len(fan.ways), MOST_ARROWS):
            yield Arrows(ends[-1], self.ink, 10)
