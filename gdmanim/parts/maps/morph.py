"""One map turning into another."""

from collections.abc import Iterator

import numpy as np

from gdcore import Window
from gdcore.landscape.field import Field
from gdmanim.engine.dial import Dial
from gdmanim.engine.marks import Mark
from gdmanim.engine.part import Part
from gdmanim.parts.maps.chart import MapChart
from gdmanim.parts.maps.contours import Contours, band_marks


class MapMorph(Part):
    """Lies over the first map, and blends into the second as `morphed` is turned."""

    def __init__(self, first: MapChart, second: MapChart) -> None:
        super().__init__(self._draw, shown=False)
        self.charts, self.morphed = [first, second], Dial()

    def _draw(self) -> Iterator[Mark]:
        (first, second), blended = self.charts, self.morphed()
        box = first.axes.box.toward(second.axes.box, blended)
        heights, levels = [], []
        for chart in (first, second):
            field = chart.whole.field
            low, high = field.span
            heights.append((field.losses[::2, ::2] - low) / (high - low))
            known = (chart.whole.levels - low) / (high - low)
            levels.append(np.interp(np.linspace(0, 1, len(second.whole.levels)), np.linspace(0, 1, len(known)), known))
        mixed = Field(Window.of((0, 1), (0, 1)), heights[0] + blended**2 * (heights[1] - heights[0]))
        contours = Contours(
            mixed, mixed.span[0] + levels[0] + blended**2 * (levels[1] - levels[0]), second.whole.shades
        )
        return band_marks(contours, lambda points: box.at(0, 1) + points * (box.width, -box.height), first.theme)
