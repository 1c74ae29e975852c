"""Rows that are told apart by class: each class has a shape and a colour."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil, cos, sin, tau
from typing import NamedTuple

import cairo
import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.marks import FAR, Mark, use
from gdmanim.engine.painting import Affine
from gdmanim.engine.stencil import PLACINGS
from gdplan.look import Colour, Role, Theme
from gdplan.row_colours import class_role

#: The corners, the turn of the first from straight up, and their distances in turn: all look about as heavy.
SHAPES = (
    (16, 0.0, (1.0,)),
    (3, 0.0, (1.42,)),
    (4, 0.125, (1.25,)),
    (4, 0.0, (1.3,)),
    (3, 0.5, (1.42,)),
    (10, 0.0, (1.5, 0.7)),
    (8, 0.125, (1.55, 0.6)),
)


class Form(NamedTuple):
    shape: int
    radius: float
    hollow: bool
    ink: Colour
    ground: Colour


@lru_cache(maxsize=1024)
def _stamp(form: Form, scale: float, right: int, down: int) -> cairo.ImageSurface:
    """One marker in output pixels, that many placings from the middle of a square."""
    half = ceil(scale * _reach(form.radius)) + 1
    stamp = cairo.ImageSurface(cairo.FORMAT_ARGB32, 2 * half, 2 * half)
    context = cairo.Context(stamp)
    context.translate(half + right / PLACINGS, half + down / PLACINGS)
    context.scale(scale, scale)
    context.set_line_width(max(1.6, form.radius / 3))
    context.set_line_join(cairo.LINE_JOIN_ROUND)
    corners, turn, reaches = SHAPES[form.shape]
    for corner in range(corners):
        angle, reach = tau * (turn + corner / corners), form.radius * reaches[corner % len(reaches)]
        context.line_to(reach * sin(angle), -reach * cos(angle))
    context.close_path()
    under, over = (context.fill_preserve, context.stroke) if form.hollow else (context.stroke_preserve, context.fill)
    use(context, form.ground)
    under()
    use(context, form.ink)
    over()
    return stamp


def _reach(radius: float) -> float:
    return 1.6 * radius + 3


@dataclass(eq=False)
class Markers(Mark):
    centres: Array
    classes: Array
    radius: float
    hollow: bool = False

    def bounds(self) -> Box | None:
        return Box.around(self.centres).padded(_reach(self.radius)) if len(self.centres) else None

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        """Each is a copy of a small picture, which is several times quicker than tracing hundreds of outlines."""
        matrix = Affine.of(context.get_matrix())
        places = np.round(PLACINGS * matrix(np.clip(self.centres, -FAR, FAR).reshape(-1, 2))).astype(int)
        pixels, offsets = np.divmod(places, PLACINGS)
        stamps: dict[tuple[int, int, int], cairo.ImageSurface] = {}
        context.save()
        context.identity_matrix()
        for (x, y), (right, down), value in zip(pixels.tolist(), offsets.tolist(), map(int, self.classes), strict=True):
            if (stamp := stamps.get((value, right, down))) is None:
                inks = theme[class_role(value)], theme[Role.BACKGROUND]
                form = Form(value % len(SHAPES), self.radius, self.hollow, *inks)
                stamp = stamps[value, right, down] = _stamp(form, matrix.magnification, right, down)
            half = stamp.get_width() // 2
            context.set_source_surface(stamp, x - half, y - half)
            context.paint_with_alpha(self.opacity)
        context.restore()
