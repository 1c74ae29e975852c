"""Points, water and level cuts: what turns the surface into the contour map."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdcore import Problem
from gdcore.arrays import Array
from gdmanim.engine.dial import Dial, phase, smooth
from gdmanim.engine.marks import Ball, Dots, Lines, Mark, Shapes, runs
from gdmanim.engine.part import Part
from gdmanim.surface.stage import FAINT, Stage3D
from gdplan.geometry.plots.chart import part_way
from gdplan.look import Role

GRID_DOTS = 21  # along each side
WATER = (0.45, 0.75, 1.0)


class Samples(Part):
    """A grid of points on the surface."""

    def __init__(self, stage: Stage3D) -> None:
        super().__init__(self._draw, shown=False)
        self.stage, terrain = stage, stage.terrain
        places = terrain.on_ground(terrain.window.grid(2 * GRID_DOTS + 1)[1::2, 1::2].reshape(-1, 2))
        self._places = places[terrain.share_under(places) <= 1]

    def _draw(self) -> Iterator[Mark]:
        stage, places = self.stage, self._places
        facing = np.array([stage.terrain.normal_under(place) @ (stage.lens.eye - place) > 0 for place in places], bool)
        plain = facing & ~stage.terrain.hides(places, stage.lens.eye)
        yield Dots(stage.pixels(places[plain]), 5, Role.INK, opacity=0.9)
        yield Dots(stage.pixels(places[~plain]), 4, Role.INK, opacity=FAINT)


class Walker:
    """A point that goes along `points` of a landscape with `walked`."""

    def __init__(self, points: Array, landscape: Problem) -> None:
        self.points, self.landscape, self.walked = points, landscape, Dial()

    def params(self) -> Array:
        return part_way(self.points, self.walked() * (len(self.points) - 1))

    def fit(self) -> Array:
        """All of the model's parameters there."""
        return self.landscape.point(self.params())

    def ball(self, stage: Stage3D, loss: float) -> Part:
        return Part(lambda: [Ball(stage.pixels(stage.on_surface(self.params(), loss)), 19, tag="ball")], shown=False)


class Water(Part):
    """A level cut, as water that `filled` raises to that level."""

    def __init__(self, stage: Stage3D, level: float) -> None:
        super().__init__(self._draw, shown=False)
        self.stage, self.level, self.filled = stage, level, Dial()

    def _draw(self) -> Iterator[Mark]:
        stage, terrain = self.stage, self.stage.terrain
        level = float(terrain.loss_at((0.02 + 0.98 * self.filled()) * terrain.share(self.level)))
        rings = [stage.pixels(stage.on_surface(ring, level)) for ring in terrain.field.region_below(level)]
        yield Shapes(rings, WATER, holes=True, opacity=0.55)
        for line in terrain.field.contour(level):
            yield from stage.line_marks(stage.on_surface(line, level), Role.LOSS, 5, tag="cut")


class Cuts(Part):
    """A line at each level. They appear with `made` and fall to the floor with `dropped`, lowest first.

    The cut at `own` stands out.
    """

    def __init__(self, stage: Stage3D, levels: Sequence[float], own: float) -> None:
        super().__init__(self._draw)
        terrain = stage.terrain
        self.stage, self.own, self.made, self.dropped = stage, own, Dial(), Dial()
        self.levels = sorted({own, *(level for level in levels if terrain.base < level < terrain.ceiling)})
        self._lines = [
            [stage.on_surface(line, level) for line in terrain.field.contour(level)] for level in self.levels
        ]

    def _height(self, level: float) -> Array:
        turn = 0.55 * self.levels.index(level) / len(self.levels)
        return np.array([1, 1, 1 - smooth(phase(self.dropped(), turn, turn + 0.45))])

    def _draw(self) -> Iterator[Mark]:
        stage = self.stage
        for index, (level, lines) in enumerate(zip(self.levels, self._lines, strict=True)):
            turn = 0.7 * index / len(self.levels)
            opacity = float(self.made() > 0) if level == self.own else 0.9 * phase(self.made(), turn, turn + 0.3)
            ink, width = (Role.LOSS, 5) if level == self.own else (Role.INK, 3)
            for places in lines if opacity else ():
                if self.dropped():
                    pixels = stage.pixels(places * self._height(level))
                    yield Lines(runs(pixels, stage.limits.holds(pixels)), ink, width, opacity=opacity, tag="cut")
                else:
                    yield from stage.line_marks(places, ink, width, opacity, "cut")
