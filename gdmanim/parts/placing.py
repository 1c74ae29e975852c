"""Finding room for a label beside the thing that it names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat

import numpy as np

from gdcore.arrays import Array, distances_along
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Ink, Label, Lines, Mark
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import Text, shortened
from gdmanim.parts.playhead import Playhead
from gdplan.language.phrases import Phrase
from gdplan.look import Role

LEAST_APART = 12
_ANGLES = np.radians(np.arange(0, 360, 22.5))
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def along(paths: Iterable[Array], spacing: float = 10) -> Array:
    """Points along the paths, close enough together that no label fits between them."""
    pieces = [np.empty((0, 2))]
    for path in paths:
        path = np.clip(path, -3000, 5000)
        travelled = distances_along(path)
        stops = np.linspace(0, travelled[-1], min(int(travelled[-1] / spacing) + 2, 4000))
        pieces.append(np.column_stack([np.interp(stops, travelled, column) for column in path.T]))
    return np.vstack(pieces)


def offset_beside(text: Text, direction: Array, distance: float) -> Array:
    """From a point to the origin of text whose nearest edge is `distance` away in that direction."""
    ink = text.ink
    half = np.array([ink.width, ink.height]) / 2
    return distance * direction + half * np.clip(1.5 * direction, -1, 1) - ink.centre


def beside(
    text: Text,
    anchor: Array,
    bounds: Box,
    *,
    distance: float = 30,
    prefer: Sequence[float] | Array = (0, -1),
    points: Array | None = None,
    boxes: Sequence[Box] = (),
    ink: Ink = Role.INK,
    plate: bool = True,
    led: bool = False,
) -> Label:
    """Inside `bounds`, clear of the `boxes`, over as few `points` as may be, and on the preferred side.

    If it is `led` to by a line from the anchor, that line too keeps clear of the boxes.
    """
    wanted = np.asarray(prefer) / (np.linalg.norm(prefer) or 1.0)
    inner = bounds.padded(-14)

    def candidate(direction: Array, reach: float) -> tuple[float, Array]:
        origin = anchor + offset_beside(text, direction, reach * distance)
        box = text.ink.moved(*origin)
        push = np.maximum(np.subtract(inner[:2], box[:2]), 0) + np.minimum(np.subtract(inner[2:], box[2:]), 0)
        box = box.moved(*push).padded(14, 11)
        covered = 0 if points is None else int(box.holds(points).sum())
        clashes = sum(map(box.overlaps, boxes)) + bool(box.padded(6).holds(anchor))
        crossed = 0
        if led:
            way = np.linspace(anchor, np.clip(anchor, box[:2], box[2:]), 12)
            crossed = sum(bool(each.holds(way).any()) for each in boxes if not each.holds(anchor))
        cost = 1000 * clashes + 200 * crossed + 8 * min(covered, 3) + 0.2 * covered + 0.02 * np.abs(push).sum()
        return float(cost + 2 * reach - direction @ wanted), origin + push

    choices = (candidate(direction, reach) for reach in (1, 2, 3.5, 6, 9) for direction in _DIRECTIONS)
    return Label(text, min(choices, key=lambda choice: choice[0])[1], ink, plate=plate)


def leader(mark: Label, anchor: Array) -> Lines:
    """A thin line from a label to what it names."""
    box = mark.box.padded(9)
    return Lines([np.array([anchor, np.clip(anchor, box[:2], box[2:])])], mark.ink, 1.5)


def name_paths(
    names: Sequence[Phrase],
    paths: Sequence[Array],
    inks: Sequence[Ink],
    room: Box,
    taken: Sequence[Box] = (),
    stretches: Sequence[Array] = (),
) -> list[tuple[Lines, Label]]:
    """A leader and a label for each path, where it stands furthest from the others: within its stretch, if given."""

    def in_view(path: Array) -> Array:
        dense = along([path] if len(path) else [], 8)
        inside = dense[room.padded(1).holds(dense)]
        return inside if len(inside) else room.centre[None]

    points = list(map(in_view, paths))
    boxes = list(taken)
    named: list[tuple[Lines, Label]] = []
    for index, (name, own, ink) in enumerate(zip(names, map(in_view, stretches or paths), inks, strict=False)):
        others = np.vstack([room.corners[:1], *points[:index], *points[index + 1 :]])
        spots, apart = _apart(own, others)
        for box in boxes:  # a leader cannot begin under another name
            apart[box.holds(spots)] = 0
        anchor = spots[np.argmax(apart >= min(0.9 * apart.max(), 120))]
        words = shortened(tuple(replace(span, role=None) for span in name), SMALL, 0.6 * room.width)
        busy = np.vstack([*points, along((line.paths[0] for line, _ in named), 4)])
        mark = beside(words, anchor, room, distance=24, prefer=(1, -1), points=busy, boxes=boxes, ink=ink, led=True)
        boxes.append(mark.box.padded(8))
        named.append((leader(mark, anchor), mark))
    return named


def _apart(own: Array, others: Array) -> tuple[Array, Array]:
    """Some of a path's points, and how far each is from the others."""
    spots = own[:: len(own) // 200 + 1]
    return spots, np.linalg.norm(spots[:, None] - others[:: len(others) // 600 + 1], axis=2).min(axis=1)


def _early_way(ways: Sequence[tuple[Array, Array]], index: int, last: float) -> tuple[Array, Array]:
    """Up to the `last` step; but all of it, if so far it has run along another's, where a name would mislead."""
    steps, pixels = ways[index]
    early = steps <= last
    if early.all() or not early.any():
        return steps, pixels
    others = [each for place, (_, each) in enumerate(ways) if place != index and len(each)]
    is_hidden = others and _apart(pixels[early], along(others, 8))[1].max() < LEAST_APART
    return (steps, pixels) if is_hidden else (steps[early], pixels[early])


class PassingNames(Part):
    """Each name appears beside its path as its runner passes. A way is the steps in view, and their pixels.

    Each dims with its dial in `lit`, and appears by the step `named_by` if its path stands clear by then.
    """

    def __init__(
        self,
        names: Sequence[Phrase],
        playheads: Sequence[Playhead],
        ways: Sequence[tuple[Array, Array]],
        inks: Sequence[Ink],
        room: Box,
        taken: Sequence[Box] = (),
        lit: Sequence[Dial] = (),
        named_by: float = np.inf,
    ) -> None:
        early = [_early_way(ways, index, named_by) for index in range(len(ways))]
        paths, stretches = ([pixels for _, pixels in each] for each in (ways, early))
        named = name_paths(names, paths, inks, room, taken, stretches)
        super().__init__(None, *map(self._name, named, playheads, early, lit or repeat(Dial(1))))
        self.taken = [name.box.padded(10) for _, name in named]

    def _name(self, marks: tuple[Lines, Label], playhead: Playhead, way: tuple[Array, Array], lit: Dial) -> Part:
        (line, name), (steps, pixels) = marks, way
        passes = steps[np.linalg.norm(pixels - line.paths[0][0], axis=1).argmin()] if len(steps) else 0

        def draw() -> Iterator[Mark]:
            come = phase(playhead(), 0.85 * passes - 0.01, passes)
            yield from (mark.dimmed(come * lit()) for mark in (replace(line, width=2.5), name))

        return Part(draw)
