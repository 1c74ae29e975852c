"""The losses of a race, against the rows seen."""

from collections.abc import Mapping, Sequence

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.marks import Lines
from gdmanim.engine.part import Part, fixed
from gdmanim.parts.curves.loss_plot import LossPlot, steps_until
from gdmanim.parts.playhead import Playhead
from gdplan.language.numerals import power_ticks
from gdplan.language.phrases import Phrase
from gdplan.look import Role, Theme
from gdplan.trials.race_result import Work, rows_seen


class WorkPlot(LossPlot):
    """The rows' axis is logarithmic. A loss stays level until its next batch has been seen."""

    def __init__(
        self, playheads: Sequence[Playhead], work: Work, labels: Mapping[str, Phrase], room: Box, theme: Theme
    ) -> None:
        self.work = work
        super().__init__(room, playheads, labels, theme.series)
        low, high = np.log10([work.first, work.last])
        self.axes.windows = [Window.of((low, high + 0.025 * (high - low)), self.axes.window.span(1))]
        self.axes.x_ticks = [power_ticks(max(low, 0), high, max(2, int(self.axes.box.width / 150)))]

    def mark_largest_batch(self) -> Part:
        """An upright line, hidden at first."""
        across, box = self.axes.pixels([np.log10(self.work.largest_batch), 0])[0], self.axes.box
        line = np.array([[across, box.top], [across, box.bottom]])
        return fixed(Lines([line], Role.RATE, 3, dash=(8, 9), tag="largest-batch")).hidden()

    def pixels(self, playhead: Playhead, until: int) -> Array:
        run, steps = playhead.trajectory, steps_until(playhead, until)
        across = np.log10([max(rows_seen(run, step), self.work.first) for step in steps])
        return self.pixels_at(np.repeat(across, 2)[1:], np.repeat(run.losses[steps], 2)[:-1])
