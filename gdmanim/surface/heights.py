"""Numbers for the surface's heights: on a bowl's own level lines, or on a pole beside an open sheet."""

from collections.abc import Iterator

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import TICK
from gdmanim.engine.marks import Label, Lines, Mark, label
from gdmanim.engine.typeset import Text, digits
from gdmanim.parts.placing import offset_beside
from gdmanim.surface.lens import Lens
from gdplan.geometry.landscape import level_names
from gdplan.geometry.terrain import LIFT, Terrain
from gdplan.look import Role


class Heights:
    def __init__(self, terrain: Terrain, levels: Array, title: Text) -> None:
        self.terrain, self.title = terrain, title
        self.rings: list[tuple[Array, str]] = []
        if terrain.is_closed and not terrain.keys:
            named = np.append(terrain.ceiling, levels[terrain.share(levels) < 0.97][::-1])
            for level, name in zip(named, level_names(named), strict=True):
                if lines := terrain.field.contour(level):
                    self.rings.append((terrain.place(np.vstack(lines), terrain.height(level)), name))
        self.ticks = {} if self.rings else terrain.loss_ticks()

    def pole(self, right: Array) -> Array:
        """Its foot and its top, at the floor's leftmost corner; none for a bowl. `right` is the viewer's."""
        foot = np.append(-np.sign(right[:2]) * self.terrain.sides / 2, 0)
        return np.empty((0, 3)) if self.rings else np.array([foot, foot + np.array([0, 0, LIFT + self.terrain.tall])])

    def marks(self, lens: Lens, room: Box) -> Iterator[Mark]:
        top, numbers = self._on_rings(lens) if self.rings else self._on_pole(lens)
        # The name says whether the heights are compressed, so it stays in a close-up too.
        ink = self.title.ink
        inner = room.padded(-ink.width / 2 - 12, -ink.height / 2 - 12)
        yield Label(self.title, np.clip(top - (0, 46), inner[:2], inner[2:]) - ink.centre, tag="height-name")
        yield from numbers

    def _on_rings(self, lens: Lens) -> tuple[Array, list[Mark]]:
        """Down the wall on the side of the floor's near corner, where no axis runs close by."""
        rim, (right, _, near) = lens(self.rings[0][0]), lens.viewpoint.axes[:, :2]
        side = 1 if np.sign(near) * self.terrain.sides @ right >= 0 else -1
        outward = np.array([0.8 * side, 0.6])
        marks: list[Mark] = []
        for index, (places, name) in enumerate(self.rings):
            pixels, number = lens(places), digits(name, TICK)
            way = outward if index else np.array([side, 0.0])
            foot = pixels[(pixels @ way).argmax()]
            if places[0, 2] > LIFT + 0.2 * self.terrain.tall:
                marks.append(Label(number, foot + offset_beside(number, way, 16), Role.LOSS, "tick", tag="height-tick"))
        tip = rim[(side * rim[:, 0]).argmax()]
        return tip + np.array([side * (self.title.ink.width / 2 + 6), 0]), marks

    def _on_pole(self, lens: Lens) -> tuple[Array, list[Mark]]:
        pole = self.pole(lens.viewpoint.axes[0])
        marks: list[Mark] = [Lines([lens(pole)], Role.RULE, 2.5)]
        for loss, name in self.ticks.items():
            place = lens(pole[0] + (0, 0, self.terrain.height(loss)))
            marks.append(Lines([np.array([place, place - (8, 0)])], Role.RULE, 2.5))
            marks.append(label(digits(name, TICK), place - (16, 0), 1, ink=Role.LOSS, kind="tick", tag="height-tick"))
        return lens(pole[1]), marks
