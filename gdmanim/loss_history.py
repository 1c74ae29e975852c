"""The loss against the step."""

from collections.abc import Sequence
from typing import Unpack

from manim import ParsableManimColor

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.parts.curves.loss_plot import LossPlot
from gdmanim.plot import AnyRun, PlotView, Step, Title, Wording, ink_of, names_of, playheads_of
from gdplan.look import Role, Theme


class LossHistory(PlotView[LossPlot]):
    """The loss of a run, or of several, as far as `step`. `c2p` takes a step and a loss, on any scale.

    A lone run on a fit with validation rows shows their loss too.
    """

    least_size = (2.4, 1.6)
    deepens = False

    def __init__(
        self,
        run: AnyRun | Sequence[AnyRun],
        step: Step = 0,
        *,
        color: ParsableManimColor | None = None,
        names: Sequence[Title] | None = None,
        **wording: Unpack[Wording],
    ) -> None:
        self.playheads = playheads_of(run, step)
        super().__init__(self.playheads[0].trajectory, **wording)
        self.ink, self.names = ink_of(color, Role.LOSS), names_of(names, self.playheads)

    def plot(self, room: Box, theme: Theme) -> LossPlot:
        inks = theme.series if len(self.playheads) > 1 else [self.ink]
        plot = LossPlot(room, self.playheads, self.labels, inks, deepens=self.deepens)
        if self.names:
            plot.add(plot.names_in_passing(self.names))
        return plot

    def pixels(self, content: LossPlot, pairs: Array) -> Array:
        return content.pixels_at(pairs[..., 0], pairs[..., 1])
