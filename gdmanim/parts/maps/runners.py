"""Several descents in one picture, each with its name."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from gdmanim.engine.marks import Ball, Dots, Ink, Lines, Mark, runs
from gdmanim.engine.part import Part
from gdmanim.parts.axes import Axes
from gdmanim.parts.maps.chart import MapChart
from gdmanim.parts.maps.path import MapPath, landmark_marks
from gdmanim.parts.placing import PassingNames
from gdmanim.parts.playhead import Playhead
from gdplan.geometry.route import Route, height_at
from gdplan.language.phrases import Phrase
from gdplan.look import Role

ARROWED_STEPS = 10


class MapRunners(Part):
    """`lanes` are their paths, with the `winner`'s on top."""

    def __init__(
        self,
        chart: MapChart,
        playheads: Sequence[Playhead],
        names: Sequence[Phrase],
        *,
        winner: int | None = None,
        name_levels: bool = True,
        named_by: float = np.inf,
    ) -> None:
        axes, inks = chart.axes, chart.theme.series
        routes = [Route.of(each.trajectory, axes.window) for each in playheads]
        paths = [
            MapPath(axes, route, playhead, np.arange(ARROWED_STEPS + 1), ink, 0.9)
            for route, playhead, ink in zip(routes, playheads, inks, strict=False)
        ]
        ways = [(route.steps[route.inside], axes.pixels(route.points[route.inside])) for route in routes]
        tags = PassingNames(
            names, playheads, ways, inks, axes.box, lit=[path.shown for path in paths], named_by=named_by
        )
        if name_levels:
            chart.name_levels(routes, {axes.window: tags.taken})
        self.lanes = paths
        on_top = sorted(range(len(paths)), key=lambda each: each == winner)
        super().__init__(
            None,
            landmark_marks(axes, *(each.trajectory for each in playheads)),
            *(paths[each] for each in on_top),
            tags,
        )


class CurveRunners(Part):
    """Balls on a loss curve, each smaller than the last so that none hides another. Each child is one runner."""

    def __init__(self, axes: Axes, playheads: Sequence[Playhead], inks: Sequence[Ink]) -> None:
        self.axes = axes
        radii = np.linspace(11 + 3.5 * len(playheads), 13, len(playheads)).tolist()
        lanes = (partial(self._draw, *each) for each in zip(playheads, inks, radii, strict=False))
        super().__init__(None, *(Part(draw, clip=axes.box.padded(30)) for draw in lanes))

    def _draw(self, playhead: Playhead, ink: Ink, radius: float) -> Iterator[Mark]:
        run, box = playhead.trajectory, self.axes.box
        steps = np.append(np.arange(min(playhead.step, ARROWED_STEPS) + 1), playhead())
        stops = self.axes.pixels(np.column_stack([run.at(steps), height_at(run, steps)]))
        inside = box.holds(stops)
        yield Lines(runs(stops, inside & (steps <= ARROWED_STEPS)), ink, 3, opacity=0.7)
        yield Dots(stops[inside], 6, ink, Role.BACKGROUND)
        if inside[-1]:
            yield Ball(stops[-1], radius, ink, tag="ball")
