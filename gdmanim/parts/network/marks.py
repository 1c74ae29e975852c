"""A layer's wires, a unit's shaded picture, and the dot of its bias."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import cairo
import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.jointed import Carry
from gdmanim.engine.marks import Card, Dots, Ink, Lines, Mark, colour_of, use
from gdplan.look import Role, Theme, mix, ramp_colours
from gdplan.working.network.spotlight import SIGNS

THINNEST = 1.4
SHADES = 256


@dataclass(eq=False)
class Wires(Mark):
    """Each has a strength from −1 to 1. Its sign picks the ink, and its size the width and the brightness."""

    ends: Array  # wires × (source, target) × (x, y)
    strengths: Array
    thickest: float
    inks: tuple[Ink, Ink] = SIGNS

    @property
    def widths(self) -> Array:
        return THINNEST + (self.thickest - THINNEST) * np.abs(self.strengths)

    def bounds(self) -> Box | None:
        return Box.around(self.ends).padded(self.thickest) if len(self.ends) else None

    def carried(self, carry: Carry) -> Mark:
        return replace(self, ends=carry(self.ends))

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        faint = mix(theme[Role.BACKGROUND], theme[Role.RULE], 0.7)
        positive, negative = (colour_of(ink, theme) for ink in self.inks)
        order = np.argsort(np.abs(self.strengths))  # the strong lie on top
        wires = zip(self.ends[order].tolist(), self.strengths[order].tolist(), self.widths[order].tolist(), strict=True)
        for (source, target), strength, width in wires:
            colour = mix(faint, positive if strength > 0 else negative, min(1.3 * abs(strength), 1) ** 0.75)
            use(context, colour, self.opacity)
            context.set_line_width(width)
            context.move_to(*source)
            context.line_to(*target)
            context.stroke()


@dataclass(eq=False)
class Shading(Mark):
    """Levels from 0 to 1, on a grid whose first row and column lie along the box's top and left edges."""

    box: Box
    levels: Array
    ink: Ink
    radius: float
    creases: Sequence[Array] = ()  # lines across it
    crease_width: float = 2.0

    def bounds(self) -> Box | None:
        return self.box

    def carried(self, carry: Carry) -> Mark:
        box = Box.around(carry(self.box.corners))
        radius = self.radius * min(box.width / self.box.width, box.height / self.box.height)
        return replace(self, box=box, radius=radius, creases=[carry(line) for line in self.creases])

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        height, width = self.levels.shape
        pixels = _shades(self.ink, theme).take((self.levels * (SHADES - 1)).astype(np.intp), mode="clip")
        pattern = cairo.SurfacePattern(
            cairo.ImageSurface.create_for_data(np.ascontiguousarray(pixels).data, cairo.FORMAT_RGB24, width, height)
        )
        across, down = (width - 1) / self.box.width, (height - 1) / self.box.height
        pattern.set_matrix(cairo.Matrix(across, 0, 0, down, 0.5 - across * self.box.left, 0.5 - down * self.box.top))
        pattern.set_filter(cairo.FILTER_BILINEAR)
        pattern.set_extend(cairo.EXTEND_PAD)
        context.save()
        Card(self.box, self.ink, radius=self.radius).trace(context)
        context.clip()
        context.set_source(pattern)
        context.paint_with_alpha(self.opacity)
        Lines(self.creases, Role.INK, self.crease_width, opacity=0.85 * self.opacity).paint(context, theme)
        context.restore()


def sign_ink(value: float) -> Ink:
    return Wires.inks[int(value < 0)]


def bias_dot(picture: Box, strength: float, opacity: float = 1.0) -> Dots:
    """On the picture's corner. Its area is the bias's size, as a wire's width is its weight's."""
    radius = min(0.11 * picture.height, 16) * (0.2 + 0.8 * np.sqrt(abs(strength)))
    ink = sign_ink(strength) if strength else Role.MUTED
    corner = picture.at(0, 0) + min(0.04 * picture.height, 6)
    return Dots(corner[None], radius, ink, Role.BACKGROUND, opacity=opacity, tag="bias")


@cache
def _shades(ink: Ink, theme: Theme) -> np.ndarray:
    """As whole pixels, from off to on."""
    ground, on = theme[Role.BACKGROUND], colour_of(ink, theme)
    ramp = [theme.map_ramp[0], mix(theme.map_ramp[2], on, 0.22), mix(ground, on, 0.8)]
    colours = np.column_stack([ramp_colours(ramp, np.linspace(0, 1, SHADES)), np.ones(SHADES)])
    return np.round(255 * colours).astype(np.uint8).view(np.uint32)[:, 0]
