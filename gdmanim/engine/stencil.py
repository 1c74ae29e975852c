"""Text is filled once into a stencil, since most labels stay the same while their part is painted again and again."""

import math
from functools import lru_cache

import cairo

from gdmanim.engine.typeset import Text
from gdplan.look import Role

PLACINGS = 4  # within a pixel, each way
LARGEST = 200  # output pixels to the em, beyond which a stencil would be too large to keep


def fill_text(context: cairo.Context, text: Text, role: Role | None) -> None:
    """Its glyphs of that role, at the context's origin, with the context's source."""
    matrix = context.get_matrix()
    linear = matrix.xx, matrix.yx, matrix.xy, matrix.yy
    if text.size * max(map(abs, linear)) > LARGEST:
        context.append_path(text.paths[role])
        context.fill()
        return
    (x, right), (y, down) = (divmod(round(PLACINGS * each), PLACINGS) for each in (matrix.x0, matrix.y0))
    stencil, left, top = _stencil(text, role, linear, right, down)
    context.identity_matrix()
    context.mask_surface(stencil, x + left, y + top)
    context.set_matrix(matrix)


@lru_cache(maxsize=512)
def _stencil(
    text: Text, role: Role | None, linear: tuple[float, float, float, float], right: int, down: int
) -> tuple[cairo.ImageSurface, int, int]:
    """With the place of its corner, in output pixels from the origin's."""
    matrix = cairo.Matrix(*linear, right / PLACINGS, down / PLACINGS)
    xs, ys = zip(*(matrix.transform_point(*corner) for corner in text.ink.corners.tolist()), strict=True)
    left, top = math.floor(min(xs)), math.floor(min(ys))
    stencil = cairo.ImageSurface(cairo.FORMAT_A8, math.ceil(max(xs)) - left, math.ceil(max(ys)) - top)
    context = cairo.Context(stencil)
    context.translate(-left, -top)
    context.transform(matrix)
    context.append_path(text.paths[role])
    context.fill()
    return stencil, left, top
