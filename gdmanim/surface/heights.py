"""Numbers for the surface's heights: on a bowl's own level lines, or on a pole beside an open sheet."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import TICK
from gdmanim.engine.marks import Label, Lines, Mark, label
from gdmanim.engine.typeset import Text, digits
from gdmanim.parts.placing import offset_beside
from gdmanim.surface.lens import Lens
from gdplan.geometry.maps.landscape import level_names
from gdplan.geometry.surface.relief import Relief
from gdplan.geometry.surface.terrain import LIFT, Terrain
from gdplan.look import Role


def _named(levels: Array, terrain: Terrain) -> Array:
    """Those clear of the bottom and the rim. Of many, every other one: the rounder half."""
    shares = terrain.share(levels)
    clear = levels[(shares > 0.2) & (shares < 0.88)]
    if len(clear) <= 3:
        return clear
    return min(clear[::2], clear[1::2], key=lambda half: np.mean([len(f"{each:e}".replace("0", "")) for each in half]))


class Heights:
    def __init__(self, relief: Relief, title: Text) -> None:
        terrain, levels, (right, _, near) = relief.terrain, relief.levels, relief.viewpoint.axes[:, :2]
        # That of the floor's near corner, where no axis runs close by. A compressed scale's name must stay in view,
        # so it keeps to the left, away from a lecture's cards.
        self.side = 1 if np.sign(near) * terrain.sides @ right >= 0 and not terrain.knee else -1
        self.terrain, self.title = terrain, title
        self.levels = np.append(terrain.ceiling, _named(levels, terrain)[::-1])
        self.ticks = {} if terrain.is_closed else terrain.loss_ticks()
        self._rings = lru_cache(maxsize=1)(self._rings_of)

    def marks(self, lens: Lens, room: Box, ground: Terrain) -> Iterator[Mark]:
        top, numbers = self._on_rings(lens, ground) if self.terrain.is_closed else self._on_pole(lens)
        ink = self.title.ink
        inner = room.padded(-ink.width / 2 - 12, -ink.height / 2 - 12)
        middle = np.clip(top - (0, 32 + ink.height / 2), inner[:2], inner[2:])
        if self.terrain.is_closed and abs(middle[0] - top[0]) > 8:  # pushed in by the room's edge, it goes over the rim
            outline = lens(ground.outline)
            under = outline[np.abs(outline[:, 0] - middle[0]) < ink.width / 2, 1]
            middle[1] = max(np.min(under - ink.height / 2 - 14, initial=middle[1]), inner.top)
        yield Label(self.title, middle - ink.centre, tag="height-name")
        yield from numbers

    def _rings_of(self, ground: Terrain) -> list[tuple[Array, str]]:
        return [
            (ground.place(np.vstack(lines), ground.height(level)), name)
            for level, name in zip(self.levels, level_names(self.levels), strict=True)
            if (lines := ground.field.contour(level))
        ]

    def _on_rings(self, lens: Lens, ground: Terrain) -> tuple[Array, list[Mark]]:
        """Down the wall on one side, each number just outside the silhouette."""
        side, outline = self.side, lens(ground.outline)
        marks: list[Mark] = []
        for index, (places, name) in enumerate(self._rings(ground)):
            pixels, number = lens(places), digits(name, TICK)
            way = np.array([0.8 * side, 0.6] if index else [side, 0.0])
            foot = pixels[(pixels @ way).argmax()]
            mark = Label(number, foot + offset_beside(number, way, 16), Role.LOSS, "tick", tag="height-tick")
            box = mark.box
            level_with = outline[(box.top - 6 < outline[:, 1]) & (outline[:, 1] < box.bottom), 0]
            overhang = np.max(side * (level_with - box.at((1 - side) / 2, 0)[0]) + 10, initial=0)
            if overhang < 36:
                marks.append(replace(mark, origin=mark.origin + np.array([side * overhang, 0])))
        tip = outline[(side * outline[:, 0]).argmax()]
        return tip + np.array([side * (self.title.ink.width / 2 + 6), 0]), marks

    def _on_pole(self, lens: Lens) -> tuple[Array, list[Mark]]:
        """At the floor's leftmost corner."""
        foot = np.append(-np.sign(lens.viewpoint.axes[0, :2]) * self.terrain.sides / 2, 0)
        pole = np.array([foot, foot + np.array([0, 0, LIFT + self.terrain.tall])])
        marks: list[Mark] = [Lines([lens(pole)], Role.RULE, 2.5)]
        for loss, name in self.ticks.items():
            place = lens(pole[0] + (0, 0, self.terrain.height(loss)))
            marks.append(Lines([np.array([place, place - (8, 0)])], Role.RULE, 2.5))
            marks.append(label(digits(name, TICK), place - (16, 0), 1, ink=Role.LOSS, kind="tick", tag="height-tick"))
        # To the left of the pole, where the surface cannot cover it.
        return lens(pole[1]) - (self.title.ink.width / 2 - 14, 0), marks
