"""Several descents in one picture, each with its name."""

from collections.abc import Sequence

import numpy as np

from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Ink, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import shortened, text
from gdmanim.parts.maps.chart import MapChart
from gdmanim.parts.maps.path import MapPath, landmark_marks
from gdmanim.parts.placing import PassingNames
from gdmanim.parts.playhead import Playhead
from gdplan.geometry.route import Route
from gdplan.language.phrases import Phrase

ARROWED_STEPS = 4


class MapRunners(Part):
    """The `winner`'s ball lies on top of any others."""

    def __init__(
        self, chart: MapChart, playheads: Sequence[Playhead], names: Sequence[Phrase], winner: int | None = None
    ) -> None:
        axes, inks = chart.axes, chart.theme.series
        routes = [Route.of(each.trajectory, axes.window) for each in playheads]
        paths = [
            MapPath(axes, route, playhead, np.arange(ARROWED_STEPS + 1), ink, 0.8)
            for route, playhead, ink in zip(routes, playheads, inks, strict=False)
        ]
        ways = [(route.steps[route.inside], axes.pixels(route.points[route.inside])) for route in routes]
        tags = PassingNames(names, playheads, ways, inks, axes.box)
        chart.name_levels(routes, {axes.window: tags.taken})
        balls = [paths[index].ball for index in sorted(range(len(paths)), key=lambda each: each == winner)]
        super().__init__(
            None, landmark_marks(axes, playheads[0].trajectory), *(path.trail for path in paths), *balls, tags
        )


def roster(rows: Sequence[Box], names: Sequence[Phrase], rates: Sequence[Phrase], inks: Sequence[Ink]) -> Part:
    """Each runner's name in its colour, and its rate."""
    marks = []
    for row, name, rate, ink in zip(rows, names, rates, inks, strict=True):
        right = label(text(rate, SMALL), row.at(1, 0.5), 1)
        marks += [label(shortened(name, SMALL, row.width - right.text.width - 20), row.at(0, 0.5), 0, ink=ink), right]
    return fixed(*marks)
