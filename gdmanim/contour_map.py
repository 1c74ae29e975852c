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
from gdmanim.parts.playhead import Playhead
from gdmanim.plot import AnyRun, PlotView, Step, Title, Wording, ink_of, names_of, playheads_of, title_of
from gdplan.geometry.maps.landscape import Landscape
from gdplan.geometry.maps.map_ground import shifts
from gdplan.geometry.route import Route
from gdplan.language.phrases import Phrase
from gdplan.look import Role, Theme
from gdplan.standalone_landscape import DefaultMap


class ContourMap(PlotView[MapChart]):
    """Contours of the loss, with the path of a run, or of several, as far as `step`. `c2p` takes the parameters.

    `levels` is a count or the values, and `window` the two ranges that must be in view. Of more than two
    parameters it shows a `plane`: two of their names, or "path".

    A lesson's plan gives its own `landscape`, which may also stand for the run: the map is then bare. `close_ups` are
    windows to visit. A slice shifts with the playhead that it `follows`, and is exact at the steps in `rests`.
    """

    def __init__(
        self,
        run: AnyRun | Sequence[AnyRun] | Landscape,
        step: Step = 0,
        *,
        levels: int | Sequence[float] | None = None,
        window: Sequence[Sequence[float]] | None = None,
        plane: str | Sequence[str] | None = None,
        x_label: Title = None,
        y_label: Title = None,
        color: ParsableManimColor | None = None,
        names: Sequence[Title] | None = None,
        name_levels: bool = True,
        arrow_weight: float = 1.0,
        landscape: Landscape | None = None,
        close_ups: Sequence[Window | None] = (None,),
        follows: Playhead | None = None,
        rests: Sequence[int] = range(4),
        **wording: Unpack[Wording],
    ) -> None:
        if isinstance(run, Landscape):
            self.playheads, landscape = [], run
        else:
            self.playheads = playheads_of(run, step)
        runs = [each.trajectory for each in self.playheads]
        self.names = names_of(names, self.playheads)
        notes: Sequence[Phrase] = ()
        if landscape is None:
            default = DefaultMap.of(runs, wording.get("labels"), levels=levels, window=window, plane=plane)
            self.playheads = [
                each if seen is each.trajectory else Playhead(seen, each.clock)
                for each, seen in zip(self.playheads, default.runs, strict=True)
            ]
            landscape, notes = default.landscape, default.notes
            wording["labels"] = default.labels
        super().__init__(runs[0] if runs else None, notes, **wording)
        follows = self.playheads[0] if len(self.playheads) == 1 else follows
        self.follows = follows if follows and shifts(follows.trajectory) else None
        self.landscape, self.rests = landscape, rests
        self.y_title = title_of(y_label, self.labels["second"])
        self.titles = title_of(x_label, self.labels["first"]), self.y_title
        self.ink, self.arrow_weight = ink_of(color, Role.INK), arrow_weight
        self.name_levels, self.close_ups = name_levels, close_ups

    def plot(self, room: Box, theme: Theme) -> MapChart:
        chart = MapChart(room, self.landscape, self.titles, theme, self.close_ups, self.follows, self.rests)
        if len(self.playheads) > 1:
            chart.add(MapRunners(chart, self.playheads, self.names, name_levels=self.name_levels))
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
