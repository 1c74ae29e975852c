"""From points to a surface to level cuts: what turns the surface into the contour map."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.dial import Dial, phase, smooth
from gdmanim.engine.marks import Ball, Dots, Lines, Mark, Shapes, runs
from gdmanim.engine.part import Part
from gdmanim.surface.shading import tint_of
from gdmanim.surface.stage import Stage3D
from gdplan.look import Role, ramp_colours

GRID_DOTS = 21  # along each side


class Samples(Part):
    """A grid of points on the floor, which `coloured` tints by their loss, and which rise with the surface."""

    def __init__(self, stage: Stage3D) -> None:
        super().__init__(self._draw)
        self.stage, self.coloured = stage, Dial()
        terrain = stage.terrain
        places = terrain.on_ground(terrain.window.grid(2 * GRID_DOTS + 1)[1::2, 1::2].reshape(-1, 2))
        self._places = places[np.isfinite(places[:, 2])]
        self._shares = terrain.share_under(self._places)
        self._colours = ramp_colours(stage.theme.surface_ramp, tint_of(terrain, self._shares)).tolist()

    def _draw(self) -> Iterator[Mark]:
        stage, turns = self.stage, np.linspace(0, 0.8, len(self._places))
        pixels, rim = stage.pixels(self._places), Role.RULE if stage.theme.is_light else None
        # What lies above the rim fades as the rest rises.
        beyond = 1 - phase(stage.risen(), 0, 0.12)
        for index in np.argsort(self._places @ stage.lens.viewpoint.axes[2]).tolist():
            lit = phase(self.coloured(), turns[index], turns[index] + 0.2)
            ink = tuple(self._colours[index]) if lit else Role.RULE
            radius, opacity = (3 + 7 * lit, 1.0) if self._shares[index] <= 1 else (3 + 3 * lit, beyond * (1 - lit / 2))
            yield Dots(pixels[index], radius, ink, rim, opacity=opacity)


class Water(Part):
    """A level cut, as water that `filled` raises to that level."""

    def __init__(self, stage: Stage3D, level: float) -> None:
        super().__init__(self._draw, shown=False)
        self.stage, self.level, self.filled = stage, level, Dial()

    def _draw(self) -> Iterator[Mark]:
        stage, terrain = self.stage, self.stage.terrain
        level = float(terrain.loss_at((0.02 + 0.98 * self.filled()) * terrain.share(self.level)))
        rings = [stage.pixels(stage.on_surface(ring, level)) for ring in terrain.field.region_below(level)]
        yield Shapes(rings, Role.LOSS, holes=True, opacity=0.34)
        for line in terrain.field.contour(level):
            yield from stage.line_marks(stage.on_surface(line, level), Role.LOSS, 5, tag="cut")


class Cuts(Part):
    """A line at each level. They appear with `made` and fall to the floor with `dropped`, lowest first.

    The cut at `own` stands out, and carries a ball at `point`.
    """

    def __init__(self, stage: Stage3D, levels: Sequence[float], own: float, point: Array) -> None:
        super().__init__(self._draw)
        terrain = stage.terrain
        self.stage, self.own, self.made, self.dropped = stage, own, Dial(), Dial()
        self.levels = sorted({own, *(level for level in levels if terrain.base < level < terrain.ceiling)})
        self._lines = [
            [stage.on_surface(line, level) for line in terrain.field.contour(level)] for level in self.levels
        ]
        self._ball = stage.on_surface(point, own)
        self.add(Part(self._draw_ball))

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

    def _draw_ball(self) -> Iterator[Mark]:
        yield Ball(self.stage.pixels(self._ball * self._height(self.own)), 15)
