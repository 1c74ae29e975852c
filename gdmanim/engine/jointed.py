"""A diagram on its way from one scene to the next: its nodes move, and all that is drawn on them goes along."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol, runtime_checkable

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.marks import Card, Dots, Label, Lines, Mark, Shapes

Joints = list[list[Box]]  # the nodes, in columns
Carry = Callable[[Array], Array]


@runtime_checkable
class Portable(Protocol):
    """A mark of a diagram's own."""

    def carried(self, carry: Carry) -> Mark: ...


def carrier(own: Joints, other: Joints, share: float) -> Carry:
    """Moves points that share of the way. One on a node keeps its place there, and any other follows the nearest."""
    before = np.concatenate(own)
    after = np.concatenate([_spread(theirs, len(ours)) for ours, theirs in zip(own, other, strict=True)])
    moves, low, high = share * (after - before), before[:, :2], before[:, 2:]

    def carry(points: Array) -> Array:
        places = np.asarray(points, dtype=float)[..., None, :]
        nearest = np.clip(places, low, high)
        pulls = moves[:, :2] + (nearest - low) / (high - low) * (moves[:, 2:] - moves[:, :2])
        weights = (np.linalg.norm(places - nearest, axis=-1, keepdims=True) + 0.01) ** -3
        return points + (weights * pulls).sum(axis=-2) / weights.sum(axis=-2)

    return carry


def _spread(column: Sequence[Box], count: int) -> Array:
    """So many boxes along the column: two scenes may draw a different number of its nodes."""
    places = np.linspace(0, len(column) - 1, count)
    return np.column_stack([np.interp(places, range(len(column)), side) for side in np.transpose(column)])


def carried(mark: Mark, carry: Carry, legible: float = 1.0) -> Mark:
    """Text and strokes keep their size. `legible` is how much of its opacity text keeps."""
    if isinstance(mark, Portable):
        return mark.carried(carry)
    match mark:
        case Label():
            origin = mark.origin + carry(mark.box.centre) - mark.box.centre
            return replace(mark, origin=origin, opacity=legible * mark.opacity)
        case Card():
            box = Box.around(carry(mark.box.corners))
            grown = min(box.width, box.height) / max(min(mark.box.width, mark.box.height), 1)
            return replace(mark, box=box, radius=grown * mark.radius)
        case Lines():
            return replace(mark, paths=[carry(path) for path in mark.paths])
        case Shapes():
            return replace(mark, outlines=[carry(outline) for outline in mark.outlines])
        case Dots():
            return replace(mark, centres=carry(mark.centres))
    return mark
