"""The loss over two parameters, seen from above."""

from collections.abc import Sequence
from typing import Unpack

import numpy as np
from manim import ParsableManimColor

from gdcore import Window
from gdmanim.engine.box import Box
from gdmanim.parts.maps.chart import MapChart
from gdmanim.parts.maps.path import MapPath, landmark_marks
from gdmanim.parts.maps.runners import MapRunners
from gdmanim.plot import Descent, PlotView, Step, Title, Wording, ink_of, names_of, playheads_of, title_of
from gdplan.geometry.landscape import Landscape
from gdplan.geometry.route import Route
from gdplan.look import Role, Theme
from gdplan.standalone import defaults_for


class ContourMap(PlotView[MapChart]):
    """Contours of the loss, with the path of a run, or of several, as far as `step`. `c2p` takes the parameters.

    `levels` is a count or the values, and `window` the two ranges that must be in view. A lesson's plan gives
    its own `landscape`, which may also stand for the run: the map is then bare. `close_ups` are windows to visit.
    """

    def __init__(
        self,
        run: Descent | Sequence[Descent] | Landscape,
        step: Step = 0,
        *,
        levels: int | Sequence[float] | None = None,
        window: Sequence[Sequence[float]] | None = None,
        x_label: Title = None,
        y_label: Title = None,
        color: ParsableManimColor | None = None,
        names: Sequence[Title] | None = None,
        name_levels: bool = True,
        arrow_weight: float = 1.0,
        landscape: Landscape | None = None,
        close_ups: Sequence[Window | None] = (None,),
        **wording: Unpack[Wording],
    ) -> None:
        if isinstance(run, Landscape):
            self.playheads, landscape = [], run
        else:
            self.playheads = playheads_of(run, step)
        runs = [each.trajectory for each in self.playheads]
        self.landscape = landscape or defaults_for(runs[0]).landscape_with(*runs[1:], levels=levels, window=window)
        notes = () if landscape else defaults_for(runs[0]).map_notes(self.landscape)
        super().__init__(runs[0] if runs else None, notes, **wording)
        self.y_title = title_of(y_label, self.labels["second"])
        self.titles = title_of(x_label, self.labels["first"]), self.y_title
        self.ink, self.arrow_weight = ink_of(color, Role.INK), arrow_weight
        self.names, self.name_levels, self.close_ups = names_of(names, self.playheads), name_levels, close_ups

    def plot(self, room: Box, theme: Theme) -> MapChart:
        chart = MapChart(room, self.landscape, self.titles, theme, self.close_ups)
        if len(self.playheads) > 1:
            chart.add(MapRunners(chart, self.playheads, self.names))
        elif self.playheads:
            axes, (playhead,) = chart.axes, self.playheads
            route = Route.of(playhead.trajectory, axes.windows[0])
            steps = np.arange(playhead.trajectory.steps + 1)
            chart.add(
                landmark_marks(axes, playhead.trajectory),
                MapPath(axes, route, playhead, steps, self.ink, self.arrow_weight),
            )
            if self.name_levels:
                chart.name_levels([route])
        return chart
