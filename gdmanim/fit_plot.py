"""The data, with the fit through it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Unpack, cast

from gdcore import Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.glide import Bearings
from gdmanim.parts.rows.kinds import fit_plot
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.plot import AnyRun, PlotView, Step, Title, Wording, playhead_of, title_of
from gdplan.geometry.plots.scatter import Scatter
from gdplan.look import Theme
from gdplan.standalone import defaults_for


class FitPlot(PlotView[RowsPlot]):
    """The rows, the fit at `step`, and its errors. `c2p` takes the data's own units, one for each axis.

    A lesson's plan gives its own `Scatter` for the run; `step` is then a function that returns the parameters.
    """

    def __init__(
        self,
        run: AnyRun | Scatter,
        step: Step | Callable[[], Array] = 0,
        *,
        errors: bool = True,
        x_label: Title = None,
        y_label: Title = None,
        **wording: Unpack[Wording],
    ) -> None:
        self.params: Callable[[], Array]
        if isinstance(run, Scatter):
            self.params = cast(Callable[[], Array], step)
            scatter = run.with_fit_in_view(self.params())
            super().__init__(None, **wording)
        else:
            playhead = playhead_of(run, cast(Step, step))
            defaults = defaults_for(playhead.trajectory)
            defaults.need_data("FitPlot")
            self.params = lambda: playhead.params
            scatter = defaults.scatter.with_fit_in_view(playhead.trajectory.params[0])
            super().__init__(playhead.trajectory, defaults.row_notes, **wording)
        titles = title_of(x_label, scatter.x_title), title_of(y_label, scatter.y_title)
        self.scatter = replace(scatter, x_title=titles[0], y_title=titles[1])
        self.dimensions = len(scatter.window.low)
        self.errors, self.ruler = errors, isinstance(run, Scatter)

    def plot(self, room: Box, theme: Theme) -> RowsPlot:
        plot = fit_plot(room, self.scatter, self.params, ruler=self.ruler)
        if not self.errors:
            plot.errors.hidden()
        return plot

    def bearings(self, content: RowsPlot, room: Box) -> Bearings:
        return Bearings(room, content.axes.box, content.axes.box)

    def standing(self) -> tuple[object, Box, Window] | None:
        if self.scatter.kind == "plane":
            return (type(self).__name__, "plane"), self.content.axes.box, Window.of((0, 1), (0, 1))
        return super().standing()
