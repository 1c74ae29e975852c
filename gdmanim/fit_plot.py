"""The data, with the fit through it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Unpack, cast

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.parts.rows.plot import RowsPlot, fit_plot, with_fit_in_view
from gdmanim.plot import Descent, PlotView, Step, Title, Wording, playhead_of, title_of
from gdplan.geometry.scatter import Scatter
from gdplan.look import Theme
from gdplan.standalone import defaults_for


class FitPlot(PlotView[RowsPlot]):
    """The rows, the fit at `step`, and its errors. `c2p` takes the data's own units.

    A lesson's plan gives its own `Scatter` for the run; `step` is then a function that returns the parameters.
    """

    def __init__(
        self,
        run: Descent | Scatter,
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
            scatter = with_fit_in_view(run, self.params())
            super().__init__(None, **wording)
        else:
            playhead = playhead_of(run, cast(Step, step))
            defaults = defaults_for(playhead.trajectory)
            defaults.need_data("FitPlot")
            self.params = lambda: playhead.params
            scatter = with_fit_in_view(defaults.scatter, playhead.trajectory.params[0])
            super().__init__(playhead.trajectory, defaults.row_notes, **wording)
        titles = title_of(x_label, scatter.x_title), title_of(y_label, scatter.y_title)
        self.scatter = replace(scatter, x_title=titles[0], y_title=titles[1])
        self.errors, self.ruler = errors, isinstance(run, Scatter)

    def plot(self, room: Box, theme: Theme) -> RowsPlot:
        plot = fit_plot(room, self.scatter, self.params, ruler=self.ruler)
        if not self.errors:
            plot.errors.hidden()
        return plot
