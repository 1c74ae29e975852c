"""The moves of the camera: it turns, changes room, closes in, and rises until the surface is the map."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.part import Part
from gdmanim.surface.lens import Lens
from gdplan.geometry.surface.relief import Relief
from gdplan.geometry.surface.terrain import LIFT
from gdplan.geometry.surface.viewpoint import Viewpoint

LOWEST, CLOSE_RISE = np.radians([5, 7])  # elevations
CLOSEST = 2.1


class Turn(NamedTuple):
    around: float
    up: float
    spread: float


@dataclass
class Aims:
    """Where the camera's moves end. Every layout of one surface has the same."""

    focus: Array = field(default_factory=lambda: np.array([[0, 0, LIFT]]))  # the places that a close-up shows
    map: tuple[Window, Box] | None = None
    stops: list[list[float]] = field(default_factory=lambda: [[0.0] * 4])  # the insets of each room, in turn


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
        self.spread = Dial(1)  # how much wider than usual it may be drawn
        self.glance = Dial()  # a passing turn, which is not framed afresh
        self.insets = [Dial() for _ in room]  # shares of the whole room that stay free, on each side
        self.angles = Dial(self.home.azimuth), Dial(self.home.elevation)
        self.fitted = lru_cache(maxsize=4)(self._fitted)
        self._lens = lru_cache(maxsize=1)(self._make_lens)

    @property
    def room(self) -> Box:
        return self._room_at([inset() for inset in self.insets])

    def _room_at(self, insets: Sequence[float]) -> Box:
        whole, (left, top, right, bottom) = self.whole_room, insets
        return whole.inset(left * whole.width, top * whole.height, right * whole.width, bottom * whole.height)

    @property
    def map(self) -> tuple[Window, Box]:
        return self.aims.map or (self.terrain.window, self.whole_room)

    def head_for(self, room: Box) -> list[tuple[Dial, float]]:
        """Makes it the next stop, and gives each inset's value there."""
        whole = self.whole_room
        shares = np.subtract(room, whole) / (whole.width, whole.height, -whole.width, -whole.height)
        self.aims.stops.append(shares.tolist())
        return list(zip(self.insets, shares.tolist(), strict=True))

    @property
    def lens(self) -> Lens:
        viewpoint = Viewpoint(self.angles[0]() + self.glance(), min(max(self.angles[1](), LOWEST), np.pi / 2))
        return self._lens(self.room, viewpoint, self._turn, self.overhead(), self.closeness())

    @property
    def _turn(self) -> Turn:
        return Turn(self.swing(), self.lift(), self.spread())

    def magnification(self, places: Array, room: Box) -> float:
        """How much closer the camera can go and still hold these places."""
        wide = self._fitted_now(room, self._turn)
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
        inner, viewpoint = room, self.home.turned(turn.around, turn.up)
        for _ in range(3):
            lens = Lens.fitting(viewpoint, self.terrain.outline, inner, turn.spread)
            bare, whole = Box.around(lens(self.terrain.outline)), self._covered(lens)
            margins = np.abs(np.subtract(whole, bare))
            inner = room.inset(*np.minimum(margins, 0.3 * np.tile([room.width, room.height], 2)).tolist())
        return Lens.fitting(viewpoint, self.terrain.outline, inner, turn.spread)

    def _fitted_now(self, room: Box, turn: Turn) -> Lens:
        """A fit is costly, so on the way between two rooms it is blended from theirs."""
        rooms = [self._room_at(insets) for insets in self.aims.stops]
        for first, second in pairwise(rooms):
            way, gone = np.subtract(second, first), np.subtract(room, first)
            share = float(gone @ way / (way @ way or 1))
            if 1e-6 < share < 1 - 1e-6 and np.abs(gone - share * way).max() < 0.01 and turn == Turn(0, 0, 1):
                return self.fitted(first, turn).toward(self.fitted(second, turn), share, np.zeros(3))
        return self.fitted(room, turn)

    def _make_lens(self, room: Box, viewpoint: Viewpoint, turn: Turn, overhead: float, closeness: float) -> Lens:
        lens = replace(self._fitted_now(room, turn), viewpoint=viewpoint.turned(turn.around, turn.up))
        pivot = self.aims.focus.mean(axis=0)
        if viewpoint != self.home:
            lens = lens.kept_in(room, self.terrain.outline)
        if closeness:
            lens = lens.toward(self._close_up(lens, room), closeness, pivot)
        return lens.toward(Lens.of_map(self.terrain, *self.map), overhead, pivot) if overhead else lens
