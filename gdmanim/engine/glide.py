"""The picture between two layouts: its geometry moves, its text and strokes keep their size, and the rest dissolves."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cairo
import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import phase
from gdmanim.engine.markers import Markers
from gdmanim.engine.marks import Arrows, Ball, Card, Dots, Label, Lines, Mark, Shapes
from gdmanim.engine.painting import Affine, Canvas, Layer, Picture, Sprite, flattened, painted, whole_pixels
from gdmanim.engine.part import Part, visible_parts

_PLACES = {Lines: "paths", Shapes: "outlines", Dots: "centres", Markers: "centres", Ball: "centre", Arrows: "ends"}
MOVABLE = (*_PLACES, Label, Card)
DISSOLVE = 0.3, 0.7  # of the way


class Bearings(NamedTuple):
    """What two layouts of one picture have in common, in the pixels of one of them."""

    room: Box
    plot: Box  # what lies around it, such as ticks and titles, keeps its distance from its edges
    anchor: Box  # where one and the same piece of the subject lies

    def toward(self, other: "Bearings", share: float) -> "Bearings":
        room, plot, anchor = (own.toward(its, share) for own, its in zip(self, other, strict=True))
        # Between a wide plot and a tall one, the corners are in neither: close in until one of them fills it.
        middle = np.tile(plot.centre, 2)
        reaches = [Affine.onto(each.anchor, anchor.corners).around(each.plot) - middle for each in (self, other)]
        zoom = max(1.0, min(np.abs((plot - middle) / reach).max() for reach in reaches))
        return Bearings(room, plot, Box(*(middle + zoom * (anchor - middle)).tolist()))


class Warp:
    """Carries one layout's marks to where they belong on the way to another."""

    def __init__(self, before: Bearings, after: Bearings) -> None:
        self.before, self.after = np.reshape(before.plot, (2, 2)), np.reshape(after.plot, (2, 2))
        self.subject = Affine.onto(before.anchor, after.anchor.corners)
        self.plot = Affine.onto(before.plot, after.plot.corners)
        self.covered = self.subject.around(before.plot)

    def fills(self, plot: Box) -> bool:
        return self.covered.padded(1).contains(plot)

    def anywhere(self, points: Array) -> Array:
        (low, high), moves = self.before, self.after - self.before
        within = np.clip(self.subject(points), *self.after)
        return np.where(
            points <= low + 0.5, points + moves[0], np.where(points >= high - 0.5, points + moves[1], within)
        )

    def picture(self, content: Part, canvas: Canvas) -> Picture:
        picture = Picture([], [])
        for part, opacity in visible_parts(content):
            marks, clip, own = part.marks, part.clip, canvas
            if all(type(mark) in MOVABLE for mark in marks):
                marks = [moved for mark in marks if (moved := self._moved(mark, clipped=clip is not None))]
                clip = clip and Box.around(self.anywhere(clip.corners)).within(self.subject.around(clip))
            else:
                own = canvas._replace(matrix=self.subject.then(canvas.matrix))
            picture.layers.append(Layer(marks, clip, own.matrix, opacity))
            if sprite := painted(marks, clip, own):
                picture.sprites.append((sprite, opacity))
        return picture

    def _moved(self, mark: Mark, *, clipped: bool) -> Mark | None:
        carry = self.subject if clipped else self.anywhere
        if isinstance(mark, Label):
            return self._moved_label(mark)
        if isinstance(mark, Card):
            box = mark.box.moved(*(self.subject(mark.box.centre) - mark.box.centre))
            return replace(mark, box=box) if Box.around(self.after).padded(8).contains(box) else None
        name = _PLACES[type(mark)]
        places = getattr(mark, name)
        moved = carry(places) if isinstance(places, np.ndarray) else [carry(path) for path in places]
        return replace(mark, **{name: moved})  # type: ignore[arg-type]

    def _moved_label(self, mark: Label) -> Label | None:
        (low, high), moves, centre = self.before, self.after - self.before, mark.box.centre
        first, last = (centre, centre) if mark.kind == "tick" else np.reshape(mark.box, (2, 2))
        below, above = first < low - 1, last > high + 1
        is_title = mark.kind != "tick" and (below | above).any()
        place = (self.plot if is_title else self.subject)(centre)
        inside = ~(below | above)
        reach = np.array([mark.box.width, mark.box.height]) / 2 if inside.all() else -2
        if (inside & ((place - reach < self.after[0]) | (place + reach > self.after[1]))).any():
            return None  # what it names has left the plot
        return replace(mark, origin=mark.origin + np.where(below, moves[0], np.where(above, moves[1], place - centre)))


def between(contents: Sequence[Part], bearings: Sequence[Bearings], canvas: Canvas, share: float) -> Picture:
    """The canvas takes the pixels of the bearings at that share."""
    now, weight = bearings[0].toward(bearings[1], share), phase(share, *DISSOLVE)
    warps = [Warp(each, now) for each in bearings]
    if weight in (0, 1) and warps[side := round(weight)].fills(now.plot):
        return warps[side].picture(contents[side], canvas)
    pictures = [warp.picture(content, canvas) for warp, content in zip(warps, contents, strict=True)]
    sheets = [flattened(picture.sprites) for picture in pictures]
    mixed = Sprite.blank(Box.union(sheet.box for sheet in sheets))
    context = mixed.context()
    context.set_operator(cairo.OPERATOR_ADD)  # what both show stays at full strength
    for sheet, strength in zip(sheets, (1 - weight, weight), strict=True):
        sheet.paint(context, strength)
    # Where the plot has opened past one layout's window, the other shows alone.
    context.set_operator(cairo.OPERATOR_SOURCE)
    context.set_fill_rule(cairo.FILL_RULE_EVEN_ODD)
    for warp, other in zip(warps, sheets[::-1], strict=True):
        if not warp.fills(now.plot):
            for box in (now.plot, warp.covered.padded(-2).within(now.plot)):
                box = whole_pixels(canvas.matrix.around(box))
                context.rectangle(box.left, box.top, box.width, box.height)
            context.set_source_surface(other.pixels, other.box.left, other.box.top)
            context.fill()
    return Picture([(mixed, 1.0)], pictures[round(weight)].layers)
