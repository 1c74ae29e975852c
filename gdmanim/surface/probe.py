"""A ball that tries places on the surface."""

from collections.abc import Iterator

import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdmanim.engine.dial import Dial, in_turn, pause
from gdmanim.engine.marks import Dots, Lines, Mark
from gdmanim.engine.part import Part
from gdmanim.parts.derived import derived
from gdmanim.surface.path import path_on
from gdmanim.surface.stage import Stage3D
from gdplan.geometry.plots.chart import part_way
from gdplan.look import Role


class Probe(Part):
    """The ball before its descent, which walks between `stops` over its place on the floor.

    `lifted` takes it from the ground to the path's own start, which may lie above.
    """

    def __init__(self, stage: Stage3D, stops: Array) -> None:
        super().__init__(self._draw, shown=False)
        self.stage, self.stops, self.reached, self.lifted = stage, stops, Dial(), Dial()

    def among(self, values: Array) -> Array:
        """From a row for each stop, the row for where it has got to."""
        return part_way(values, self.reached())

    def tour(self, seconds: float = 1.0) -> Animation:
        stops = range(1, len(self.stops))
        return in_turn(*(move for stop in stops for move in (pause(0.2), self.reached.to(stop, seconds))))

    def _draw(self) -> Iterator[Mark]:
        stage, path = self.stage, path_on(self.stage)
        if not path.route.inside[0]:
            return
        place = np.nan_to_num(stage.ground.on_ground(self.among(self.stops)))
        ends = stage.pixels(np.array([place * (1, 1, 0), place]))
        yield Lines([ends], Role.INK, 3, dash=(1, 10), opacity=0.8)
        yield Dots(ends[0], 6, Role.INK, opacity=0.8)
        yield from path.ball_marks(place + self.lifted() * (path.places[0] - place), bool(derived(stage.swept, bool)))
