"""A bar for each weight."""

from collections.abc import Collection
from typing import Unpack

from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.glide import Bearings
from gdmanim.parts.bars import BarChart
from gdmanim.plot import AnyRun, PlotView, Step, Wording, playhead_of
from gdplan.geometry.plots.bars import Bars
from gdplan.look import Theme
from gdplan.standalone import defaults_for


class WeightBars(PlotView[BarChart]):
    """The weights at `step`, each with its next step as an arrow. `c2p` takes a value and a bar's position, from 0.

    A lesson's plan gives its own `bars`, and the parameters that stay bright when the chart's `singling` dims the rest.
    """

    least_size = (6.0, 5.6)

    def __init__(
        self,
        run: AnyRun,
        step: Step = 0,
        *,
        arrows: bool = True,
        singled_out: Collection[int] = (),
        bars: Bars | None = None,
        **wording: Unpack[Wording],
    ) -> None:
        self.playhead, self.arrows, self.singled_out = playhead_of(run, step), arrows, singled_out
        if bars:
            self.bars = bars
            super().__init__(None, **wording)
        else:
            defaults = defaults_for(self.playhead.trajectory)
            defaults.need_linear("WeightBars")
            self.bars = Bars.of(defaults.run, defaults.script)
            super().__init__(self.playhead.trajectory, (*defaults.notes, *self.bars.notes), **wording)

    def plot(self, room: Box, theme: Theme) -> BarChart:
        chart = BarChart(room, self.bars, self.playhead, self.singled_out)
        chart.aimed.value = chart.flipped.value = float(self.arrows)
        return chart

    def bearings(self, content: BarChart, room: Box) -> Bearings:
        return Bearings(room, content.box, content.box)

    def pixels(self, content: BarChart, pairs: ArrayLike) -> Array:
        return content.pixels(pairs)
