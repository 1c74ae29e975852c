"""Three axes, seen from above a corner. Lines that are parallel stay so, and a height has one length everywhere."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from gdcore import Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL, TICK
from gdmanim.engine.marks import Label, Lines, Mark, Shapes, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import LINE_PITCH, Text, digits, shortened
from gdmanim.parts.axes import TITLE_ROOM, Ticks, ticks_up, widest
from gdmanim.parts.writing.blocks import name_over
from gdplan.language.numerals import ticks
from gdplan.language.phrases import Phrase
from gdplan.look import Role

DEPTH = 0.36  # the length on screen of a way straight back, where the walls are 1 high
TURNS = np.radians([-35, 35, 55, -55, 125, -125, 145, -145])  # those in which the axes rise rightward come first
TITLE_GAP = 64
WIDEST = 1.75  # of its height
SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])


def as_years(found: Ticks) -> Ticks:
    return {value: content.replace(",", "") for value, content in found.items()}


def turn_to_face(rises: Array) -> float:
    """From where a sheet that climbs these shares of the walls shows its top, rather than its edge."""
    areas = DEPTH + rises[0] * np.sin(TURNS) + rises[1] * np.cos(TURNS)
    return float(TURNS[np.argmax(areas >= min(0.8 * DEPTH, areas.max()))])


def _floor_names(titles: Sequence[Phrase], room: Box) -> list[Text]:
    """The two share the width. A tall room gives a long one a second line."""
    spare = room.width - TITLE_GAP
    wanted = [shortened(title, SMALL, room.width).width + 1 for title in titles]
    widths = [max(spare / 2, spare - other) for other in wanted[::-1]]
    lines = 2 if room.height > 500 else 1
    return [name_over(lines, title, SMALL, width, centred=True) for title, width in zip(titles, widths, strict=True)]


class Cuboid(Part):
    """Fills `room` with a floor, its two back walls, and their labels. `years` says which axes hold years."""

    def __init__(self, room: Box, window: Window, titles: Sequence[Phrase], years: Sequence[bool], turn: float) -> None:
        super().__init__(self._draw)
        self.room, self.window, self.years = room, window, years
        cos, sin = np.cos(turn), np.sin(turn)
        directions = np.array([[cos, -DEPTH * sin], [-sin, -DEPTH * cos], [0, -1]])
        outline = Box.around(np.vstack([SQUARE @ directions[:2] + top * directions[2] for top in (0, 1)]))
        self.names = _floor_names(titles[:2], room)
        inner = room.inset(
            top=TITLE_ROOM - 6, bottom=72 + LINE_PITCH * SMALL * (max(each.lines for each in self.names) - 1)
        )
        heights = self._written(2, ticks_up(window.span(2), 0.85 * inner.height / outline.height))
        inner = inner.inset(left=widest(heights) + 16, right=min(50, 0.08 * room.width))
        self.box = Box(*map(round, Box.centred(inner.centre, min(inner.width, WIDEST * inner.height), inner.height)))
        stretch = np.array([self.box.width / outline.width, self.box.height / outline.height])
        self.directions, self.origin = directions * stretch, self.box.at(0, 0) - stretch * outline[:2]
        floor = SQUARE @ directions[:2]
        self.front, self.leftmost = SQUARE[floor[:, 1].argmax()], SQUARE[floor[:, 0].argmin()]
        self.ticks = [self._ticks_along(0), self._ticks_along(1), heights]
        self.labels: list[Label] = []
        for mark in (mark for axis in (2, 0, 1) for mark in self._numbers(axis, self.ticks[axis])):
            if not any(mark.box.padded(5).overlaps(each.box) for each in self.labels):
                self.labels.append(mark)
        self.labels += self._titles(titles[2])

    def pixels(self, points: ArrayLike) -> Array:
        return self.at(self.window.share(points))

    def at(self, shares: ArrayLike) -> Array:
        return self.origin + np.asarray(shares) @ self.directions

    def nearness(self, shares: Array) -> Array:
        """Of places on the floor: 0 at the back corner, and 1 at the front."""
        down = self.directions[:2, 1]
        return np.asarray((shares - (1 - self.front)) @ down / np.abs(down).sum())

    def _written(self, axis: int, found: Ticks) -> Ticks:
        return as_years({key: found[key] for key in found if not key % 1}) if self.years[axis] else found

    def _share(self, axis: int, value: float) -> float:
        return float((value - self.window.low[axis]) / self.window.size[axis])

    def _foot(self, axis: int, share: float) -> Array:
        """On the edge that carries this axis's numbers."""
        place = np.append(self.leftmost if axis == 2 else self.front, 0)
        place[axis] = share
        return self.at(place)

    def _is_left(self, axis: int) -> bool:
        return bool(self._foot(axis, 0.5)[0] < self._foot(axis, self.front[axis])[0])

    def _numbers(self, axis: int, found: Ticks) -> Iterator[Label]:
        for value, content in found.items():
            foot, number = self._foot(axis, self._share(axis, value)), digits(content, TICK)
            if axis == 2:
                yield label(number, foot - (14, 0), 1, 0.5, Role.MUTED, kind="tick")
            else:
                across = 0.85 if self._is_left(axis) else 0.15
                left = np.clip(foot[0] - across * number.width, self.room.left, self.room.right - number.width)
                yield label(number, (left, foot[1] + 15), 0, 0, Role.MUTED, kind="tick")

    def _ticks_along(self, axis: int) -> Ticks:
        """As many as stand clear of each other."""
        for most in range(6, 1, -1):
            found = self._written(axis, ticks(*self.window.span(axis), most))
            boxes = [mark.box.padded(12, 8) for mark in self._numbers(axis, found)]
            if not any(one.overlaps(other) for one, other in combinations(boxes, 2)):
                break
        return found

    def _titles(self, upright: Phrase) -> list[Label]:
        room, start = self.room, min(mark.box.left for mark in self.labels)
        height = shortened(upright, SMALL, room.width)
        marks = [label(height, (max(room.left, min(start, room.right - height.width)), room.top), 0, 0)]
        order = (0, 1) if self._is_left(0) else (1, 0)
        names = [self.names[axis] for axis in order]
        edge = room.left
        for axis, name, after in zip(order, names, (names[1].width + TITLE_GAP, 0), strict=True):
            middle = self._foot(axis, 0.5)[0] + (-40 if self._is_left(axis) else 40)
            left = max(edge, min(middle - name.width / 2, room.right - after - name.width))
            edge = left + name.width + TITLE_GAP
            # As close under its edge as the numbers allow.
            floor = np.vstack([[self._foot(each, share) for share in np.linspace(0, 1, 30)] for each in (0, 1)])
            over = [mark.box.bottom for mark in self.labels if mark.box.left < edge and mark.box.right > left - 20]
            lowest = max([self._foot(axis, 0.5)[1], *over, *floor[(floor[:, 0] > left) & (floor[:, 0] < edge), 1] + 24])
            marks.append(label(name, (left, lowest + 14), 0, 0))
        return marks

    def _draw(self) -> Iterator[Mark]:
        back = np.append(1 - self.front, 0)
        faces, grid = [], []
        for flat in range(3):
            corners = np.insert(SQUARE, flat, back[flat], axis=1)
            faces.append(self.at(corners[[0, 1, 2, 3, 0]]))
            for axis in {0, 1, 2} - {flat}:
                for value in self.ticks[axis]:
                    ends = corners[[0, 2]]
                    ends[:, axis] = self._share(axis, value)
                    grid.append(self.at(ends))
        for face, shade in zip(faces, (0.16, 0.3, 0.6), strict=True):
            yield Shapes([face], Role.GRID, opacity=shade)
        yield Lines([*grid, *faces], Role.RULE, 1.5, opacity=0.35)
        yield Lines([np.array([self._foot(axis, 0), self._foot(axis, 1)]) for axis in range(3)], Role.RULE, 2.5)
        yield from self.labels
