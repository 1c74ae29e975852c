"""The moves of the camera: it turns, changes room, closes in, and rises until the surface is the map."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.part import Part
from gdmanim.surface.lens import Lens
from gdplan.geometry.relief import Relief
from gdplan.geometry.terrain import LIFT
from gdplan.geometry.viewpoint import Viewpoint

LOWEST, CLOSE_RISE = np.radians([5, 7])  # elevations
CLOSEST = 2.1
Turn = tuple[float, float]  # around, and up


@dataclass
class Aims:
    """Where the camera's moves end. Every layout of one surface has the same."""

    focus: Array = field(default_factory=lambda: np.array([[0, 0, LIFT]]))  # the places that a close-up shows
    map: tuple[Window, Box] | None = None


class Rig(Part):
    """`overhead` is 0 for the surface, and 1 for the map.

    `covered` tells how much of the picture the surface takes with its labels, through a given lens.
    """

    def __init__(self, relief: Relief, room: Box, aims: Aims, covered: Callable[[Lens], Box]) -> None:
        super().__init__()
        self.terrain, self.home, self.aims = relief.terrain, relief.viewpoint, aims
        self.whole_room, self._covered = room, covered
        self.overhead, self.closeness = Dial(), Dial()
        self.swing, self.lift = Dial(), Dial()  # turns from home, which unlike `angles` are framed afresh
        self.insets = [Dial() for _ in room]  # shares of the whole room that stay free, on each side
        self.angles = Dial(self.home.azimuth), Dial(self.home.elevation)
        self.fitted = lru_cache(maxsize=2)(self._fitted)
        self._lens = lru_cache(maxsize=1)(self._make_lens)

    @property
    def room(self) -> Box:
        whole, (left, top, right, bottom) = self.whole_room, (inset() for inset in self.insets)
        return whole.inset(left * whole.width, top * whole.height, right * whole.width, bottom * whole.height)

    @property
    def map(self) -> tuple[Window, Box]:
        return self.aims.map or (self.terrain.window, self.whole_room)

    def insets_for(self, room: Box) -> list[tuple[Dial, float]]:
        whole = self.whole_room
        shares = np.subtract(room, whole) / (whole.width, whole.height, -whole.width, -whole.height)
        return list(zip(self.insets, shares.tolist(), strict=True))

    @property
    def lens(self) -> Lens:
        viewpoint = Viewpoint(self.angles[0](), min(max(self.angles[1](), LOWEST), np.pi / 2))
        return self._lens(self.room, viewpoint, self._turn, self.overhead(), self.closeness())

    @property
    def _turn(self) -> Turn:
        return self.swing(), self.lift()

    def magnification(self, places: Array, room: Box) -> float:
        """How much closer the camera can go and still hold these places."""
        wide = self.fitted(room, self._turn)
        seen = Box.around(replace(wide, viewpoint=wide.viewpoint.turned(0, CLOSE_RISE))(places))
        return float(np.clip(0.6 * min(room.width / max(seen.width, 1), room.height / max(seen.height, 1)), 1, CLOSEST))

    def _close_up(self, wide: Lens, room: Box) -> Lens:
        focus, higher = self.aims.focus, wide.viewpoint.turned(0, CLOSE_RISE)
        lens = replace(wide, viewpoint=higher, scale=wide.scale * self.magnification(focus, room))
        seen = Box.around(lens(focus))
        # Low in the picture, since the path comes down from above.
        middle = room.at(0.58, min(0.64, 0.84 - seen.height / room.height / 2))
        return replace(lens, origin=lens.origin + middle - seen.centre)

    def _fitted(self, room: Box, turn: Turn) -> Lens:
        """As large as leaves room for the labels."""
        inner, viewpoint = room, self.home.turned(*turn)
        for _ in range(3):
            lens = Lens.fitting(viewpoint, self.terrain.outline, inner)
            bare, whole = Box.around(lens(self.terrain.outline)), self._covered(lens)
            margins = np.abs(np.subtract(whole, bare))
            inner = room.inset(*np.minimum(margins, 0.3 * np.tile([room.width, room.height], 2)).tolist())
        return Lens.fitting(viewpoint, self.terrain.outline, inner)

    def _make_lens(self, room: Box, viewpoint: Viewpoint, turn: Turn, overhead: float, closeness: float) -> Lens:
        lens, pivot = replace(self.fitted(room, turn), viewpoint=viewpoint.turned(*turn)), self.aims.focus.mean(axis=0)
        if viewpoint != self.home:
            lens = lens.kept_in(room, self.terrain.outline)
        if closeness:
            lens = lens.toward(self._close_up(lens, room), closeness, pivot)
        return lens.toward(Lens.of_map(self.terrain, *self.map), overhead, pivot) if overhead else lens
