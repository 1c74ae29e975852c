"""Rows that are told apart by class: each class has a shape and a colour."""

from dataclasses import dataclass
from functools import lru_cache
from math import tau

import cairo
import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.marks import FAR, Mark, use
from gdplan.look import Role, Theme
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


@lru_cache(maxsize=64)
def _outline(shape: int, radius: float) -> cairo.Path:
    corners, turn, reaches = SHAPES[shape]
    angles = tau * (turn + np.arange(corners) / corners)
    points = radius * np.resize(reaches, corners)[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])
    context = cairo.Context(cairo.ImageSurface(cairo.FORMAT_A8, 1, 1))
    for point in points.tolist():
        context.line_to(*point)
    context.close_path()
    return context.copy_path()


@dataclass(eq=False)
class Markers(Mark):
    centres: Array
    classes: Array
    radius: float
    hollow: bool = False

    def bounds(self) -> Box | None:
        return Box.around(self.centres).padded(1.6 * self.radius + 3) if len(self.centres) else None

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        ground = theme[Role.BACKGROUND]
        context.set_line_width(max(1.6, self.radius / 3))
        for (x, y), value in zip(np.clip(self.centres, -FAR, FAR).tolist(), map(int, self.classes), strict=True):
            ink = theme[class_role(value)]
            context.translate(x, y)
            context.append_path(_outline(value % len(SHAPES), self.radius))
            context.translate(-x, -y)
            if self.hollow:
                use(context, ground, self.opacity)
                context.fill_preserve()
                use(context, ink, self.opacity)
                context.stroke()
            else:
                use(context, ground, self.opacity)
                context.stroke_preserve()
                use(context, ink, self.opacity)
                context.fill()
